"""Finds where each test is written, which tells whether the change edited it."""

import posixpath
from collections.abc import Mapping

from realdiff.languages.rust.doctests import Doctest
from realdiff.languages.rust.outliner import EXAMPLE
from realdiff.languages.rust.suite import Case
from realdiff.languages.syntax.outlining import Source


class Locator:
    def __init__(self, sources: Mapping[str, Source]) -> None:
        """`sources` has the tests' part of each file."""
        self._members = {file: {each.name: each for each in source.members} for file, source in sources.items()}

    def locate(self, case: Case) -> None:
        """Follows the test's path from its crate's root. A macro may have added to it, as in `name::case_1`."""
        path = [part.removeprefix("r#") for part in case.id.removeprefix(f"{case.file}::").split("::")]
        root, folder = case.file, posixpath.dirname(case.file)
        inner = path
        for count in range(1, len(path)):
            module = posixpath.join(folder, *path[:count])
            if file := next((each for each in (f"{module}.rs", f"{module}/mod.rs") if each in self._members), None):
                case.file, inner = file, path[count:]
        names = [".".join(inner[:count]) for count in range(len(inner), 0, -1)]
        case.definition = next((name for name in names if name in self._members.get(case.file, ())), "")
        if not case.definition:
            self._locate_by_name(case, path, posixpath.dirname(posixpath.dirname(root)))

    def _locate_by_name(self, case: Case, path: list[str], package: str) -> None:
        """For a module that `#[path]` put elsewhere."""
        names = [".".join(path[start:]) for start in range(1, len(path))]
        nearby = [(file, members) for file, members in self._members.items() if file.startswith(package)]
        found = [(file, name) for file, members in nearby for name in names if name in members]
        if len(found) == 1:
            case.file, case.definition = found[0]

    def locate_example(self, doctest: Doctest) -> None:
        for name, each in self._members.get(doctest.case.file, {}).items():
            if EXAMPLE in name and each.line <= doctest.line <= each.nodes[-1].end_point[0] + 1:
                doctest.case.definition = name
