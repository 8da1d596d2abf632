"""Which of a project's groups, extras and requirements files its tests need."""

import re
from dataclasses import dataclass
from pathlib import Path

from realdiff.languages.detection.paths import join
from realdiff.languages.detection.python_manifest import Document, Manifest
from realdiff.languages.python.environments.distributions import canonical_name
from realdiff.languages.python.environments.poetry import poetry_requirements
from realdiff.languages.python.environments.requirements import Markers, Requirement, parse_requirement, without_comment

_TEST_NAMES = ("test", "tests", "testing")
_DEVELOPMENT_NAMES = ("dev", "develop", "development", "local")
_MAIN_NAMES = ("", "base", "common", "main", "default", "prod", "production", "runtime")
_TOOLS = re.compile(
    r"ruff|black|isort|mypy|(based)?pyright|ty|pylint.*|flake8.*|bandit|codespell|pre-commit.*|prek|tox.*|nox.*|twine"
    r"|hatch|towncrier|bump.*version|commitizen|types-.*|.*-stubs|.*sphinx.*|mkdocs.*|furo|myst-parser"
)
_RUNNERS = {
    "pytest": r"(^|[\s/])py\.?test(\s|$)",
    "coverage": r"(^|[\s/])coverage run\b",
}
_PYTEST_PLUGINS = {
    "pytest-cov": r"(^|\s)--cov\b",
    "pytest-xdist": r"(^|\s)(-n ?(\d|auto|logical)|--numprocesses)",
    "pytest-timeout": r"(^|\s)--timeout\b",
}


@dataclass(frozen=True)
class DependencySets:
    runtime: list[Requirement]
    runtime_files: list[str]
    extras: dict[str, list[Requirement]]
    groups: dict[str, list[Requirement]]


@dataclass(frozen=True)
class RequirementFiles:
    main: list[str]
    testing: list[str]


def dependency_sets(manifest: Manifest, markers: Markers) -> DependencySets:
    pyproject, setup = manifest.pyproject, manifest.setup
    poetry = Document(pyproject.get("tool", "poetry"))

    def parsed(lines: list[str]) -> list[Requirement]:
        texts = filter(None, map(without_comment, lines))
        return [need for text in texts if not text.startswith("file:") and (need := parse_requirement(text, markers))]

    def from_poetry(*keys: str, optional: bool = False) -> list[Requirement]:
        return list(poetry_requirements(Document(poetry.get(*keys)), markers, optional=optional))

    runtime = parsed(pyproject.strings("project", "dependencies") + setup.strings("install_requires"))
    listed = setup.text("install_requires")
    files = pyproject.strings("tool", "setuptools", "dynamic", "dependencies", "file")
    files += re.findall(r"[^\s,]+", listed.removeprefix("file:")) if listed.startswith("file:") else []

    extras: dict[str, list[Requirement]] = {}
    for table in (Document(pyproject.get("project", "optional-dependencies")), Document(setup.get("extras_require"))):
        extras |= {canonical_name(name): parsed(table.strings(name)) for name in table.table()}
    for name in poetry.table("extras"):
        members = set(map(canonical_name, poetry.strings("extras", name)))
        optional = from_poetry("dependencies", optional=True)
        extras.setdefault(canonical_name(name), [need for need in optional if need.name in members])

    standard = Document({canonical_name(name): items for name, items in pyproject.table("dependency-groups").items()})
    named = [(name, parsed(_group_lines(standard, name, set()))) for name in standard.table()]
    named += [(name, from_poetry("group", name, "dependencies")) for name in poetry.table("group")]
    pdm = Document(pyproject.get("tool", "pdm", "dev-dependencies"))
    named += [(name, parsed([line for line in pdm.strings(name) if line[0] != "-"])) for name in pdm.table()]
    for hatch_name, name in (("default", "dev"), ("test", "test"), ("hatch-test", "test")):
        hatch = Document(pyproject.get("tool", "hatch", "envs", hatch_name))
        named.append((name, parsed(hatch.strings("dependencies") + hatch.strings("extra-dependencies"))))
    named.append(("dev", from_poetry("dev-dependencies") + parsed(pyproject.strings("tool", "uv", "dev-dependencies"))))
    named.append(("test", parsed(setup.strings("tests_require"))))
    groups: dict[str, list[Requirement]] = {}
    for name, needs in named:
        groups.setdefault(canonical_name(name), []).extend(needs)
    return DependencySets(runtime or from_poetry("dependencies"), files, extras, groups)


def sets_for_tests(sets: DependencySets) -> list[Requirement]:
    """The test groups and extras; also the development ones, if that is where the tests' needs are."""

    def under(names: tuple[str, ...]) -> list[Requirement]:
        return [need for name in names for table in (sets.groups, sets.extras) for need in table.get(name, [])]

    testing = under(_TEST_NAMES)
    development = [need for need in under(_DEVELOPMENT_NAMES) if not _TOOLS.fullmatch(need.name)]
    if not testing or any(need.name.startswith("pytest") and need not in testing for need in development):
        return testing + development
    return testing


def requirement_files(tree: Path, folder: str) -> RequirementFiles:
    by_purpose: dict[str, list[str]] = {}
    for pattern in ("*requirements*", "requirements/*", "tests/requirements*", "test/requirements*"):
        for file in sorted((tree / folder).glob(pattern)):
            # A compiled .txt stands for the .in beside it.
            if file.suffix == ".txt" or (file.suffix == ".in" and not file.with_suffix(".txt").exists()):
                path = file.relative_to(tree / folder).as_posix()
                by_purpose.setdefault(_purpose(path), []).append(join(folder, path))

    def first_of(names: tuple[str, ...]) -> list[str]:
        return next((by_purpose[name] for name in names if name in by_purpose), [])

    return RequirementFiles(first_of(_MAIN_NAMES), first_of(_TEST_NAMES + _DEVELOPMENT_NAMES))


def is_tool(need: Requirement, requirements_file: str) -> bool:
    """Whether this is a linter or docs tool in a development list, which no test needs."""
    return bool(_TOOLS.fullmatch(need.name)) and _purpose(requirements_file).rpartition("-")[2] in _DEVELOPMENT_NAMES


def runner_requirements(test_command: str, manifest: Manifest) -> list[Requirement]:
    names = [name for name, pattern in _RUNNERS.items() if re.search(pattern, test_command)]
    if "pytest" in names:
        options = " ".join([test_command, *Document(manifest.pytest_settings).strings("addopts")])
        names += [name for name, pattern in _PYTEST_PLUGINS.items() if re.search(pattern, options)]
    elif "manage.py" in test_command:
        names.append("django")
    return [Requirement(name) for name in names]


def _purpose(path: str) -> str:
    """`dev` for requirements-dev.txt, dev-requirements.txt and requirements/dev.txt."""
    return "-".join(word for word in re.split(r"[-_./]", path.lower())[:-1] if word != "requirements")


def _group_lines(groups: Document, name: str, seen: set[str]) -> list[str]:
    seen.add(name)
    lines = groups.strings(name)
    for entry in groups.tables(name):
        if (included := canonical_name(entry.text("include-group"))) not in seen:
            lines += _group_lines(groups, included, seen)
    return lines
