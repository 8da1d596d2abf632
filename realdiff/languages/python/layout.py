"""Tells a Python repository's tests from its product."""

import re
from collections.abc import Sequence
from functools import cached_property

from realdiff.languages.detection import Project
from realdiff.languages.detection.paths import ancestors, parent
from realdiff.languages.namespaces import dotted, is_excluded

_TEST_FILE = re.compile(r"(?:^|/)(?:test[_-][^/]*|[^/]*_tests?|tests?)\.py$")
_TEST_FOLDERS = frozenset(["tests", "test", "testing", "unittests", "unit_tests", "spec", "specs"])
_PROJECT_FILE = re.compile(
    r"(?:^|/)(?:pyproject\.toml|setup\.cfg|tox\.ini|\.?pytest\.(?:ini|toml)|[^/]*\.lock|Pipfile|\.python-version"
    r"|(?:[^/]*(?:requirements|constraints)[^/]*|requirements/[^/]+)\.(?:txt|in))$"
)


def holds_tests(path: str) -> bool:
    return bool(_TEST_FILE.search(path))


def is_project_file(path: str) -> bool:
    return bool(_PROJECT_FILE.search(path))


class Layout:
    def __init__(self, project: Project, files: Sequence[str]) -> None:
        self._project = project
        self.sources = [file for file in files if file.endswith(".py")]

    @cached_property
    def _test_folders(self) -> set[str]:
        # A package may ship a `test` or `testing` folder as part of its product; that one holds no tests.
        above_tests = {folder for file in self.sources if holds_tests(file) for folder in ancestors(file)}
        named = {folder for folder in above_tests if folder.rpartition("/")[2] in _TEST_FOLDERS}
        top = "" if self._project.workdir == "." else f"{self._project.workdir}/"
        return {*named, f"{top}tests", f"{top}test", *self._project.test_projects} - {".", self._project.workdir}

    def is_test(self, path: str) -> bool:
        if holds_tests(path) or path.rpartition("/")[2] == "conftest.py" or path in self._test_folders:
            return True
        return not self._test_folders.isdisjoint(ancestors(path))

    def is_excluded(self, path: str) -> bool:
        return is_excluded(self._project, path, self._module_names)

    def _module_names(self, path: str) -> list[str]:
        inside = [path.removeprefix(f"{root}/") for root in self._project.source_roots if root in ancestors(path)]
        return [dotted(each).removesuffix(".__init__") for each in inside]

    def modules(self, edited: Sequence[str]) -> frozenset[str]:
        """The import names that must resolve to the checkout."""
        names = {name for file in self.sources if not self.is_test(file) for name in self._module_names(file)}
        packages = {parent(file) for file in self.sources if file.rpartition("/")[2] == "__init__.py"}
        for file in edited:
            top = file
            while parent(top) in packages and parent(top) != ".":
                top = parent(top)
            # An edited package under a root that detection missed must not be taken from an installed copy.
            if top != file and not {"vendor", "_vendor", "vendored", "third_party"} & {*top.split("/")}:
                names.add(dotted(file.removeprefix(f"{parent(top)}/")).removesuffix(".__init__"))
        return frozenset(names)
