"""The dependencies that a checkout declares, as meaning: equal declarations give equal environments."""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from realdiff.errors import BuildError
from realdiff.languages.detection import Project
from realdiff.languages.detection.paths import Read, is_inside_repository, join, parent, read_text
from realdiff.languages.detection.python_layout import workspace_members
from realdiff.languages.detection.python_manifest import (
    Document,
    Manifest,
    local_requirement,
    path_dependencies,
    read_manifest,
)
from realdiff.languages.python.environments.distributions import canonical_name
from realdiff.languages.python.environments.groups import (
    dependency_sets,
    is_tool,
    requirement_files,
    runner_requirements,
    sets_for_tests,
)
from realdiff.languages.python.environments.locks import locked_versions
from realdiff.languages.python.environments.poetry import git_address
from realdiff.languages.python.environments.requirements import (
    Markers,
    Requirement,
    allows,
    parse_requirement,
    without_comment,
)

# Stands for the checkout in addresses, which uv expands, so that equal files are equal wherever they are.
TREE_VARIABLE = "REALDIFF_TREE"
_ARCHIVES = (".whl", ".tar.gz", ".zip")
_OPTION = re.compile(r"(--[a-z-]+|-[a-z])[ =]*(.*)")
_INDEX_OPTIONS = {"-i": "--index-url", "--index-url": "--index-url", "--extra-index-url": "--extra-index-url"}


@dataclass(frozen=True)
class Declarations:
    wanted: tuple[Requirement, ...]
    constraints: tuple[Requirement, ...]
    overrides: tuple[Requirement, ...]
    options: tuple[str, ...]  # where packages come from, as lines of a requirements file
    archives: tuple[str, ...]  # digests of the package files that the repository holds
    essential: tuple[Requirement, ...] = field(compare=False)  # the test runner and the runtime dependencies
    local_projects: dict[str, str] = field(compare=False)  # name -> folder; these run from the checkout
    tree: Path = field(compare=False)


def reader_for(tree: Path) -> Read:
    def read(path: str) -> bytes | None:
        try:
            return (tree / path).read_bytes()
        except (OSError, ValueError):
            return None

    return read


def read_declarations(tree: Path, project: Project, markers: Markers, *, with_lock: bool = True) -> Declarations:
    """Raises BuildError for a file that cannot be parsed."""
    return _Collector(tree, project, markers).collect(with_lock)


class _Collector:
    def __init__(self, tree: Path, project: Project, markers: Markers) -> None:
        self.tree, self.project, self.markers, self.read = tree, project, markers, reader_for(tree)
        self.runtime: set[Requirement] = set()
        self.testing: set[Requirement] = set()
        self.constraints: set[Requirement] = set()
        self.options: list[str] = []
        self.archives: set[str] = set()
        self.manifests: dict[str, Manifest] = {}
        self.paths: dict[str, str] = {}  # dependencies that the repository itself holds, by name
        self.visited: set[tuple[str, str]] = set()

    def collect(self, with_lock: bool) -> Declarations:
        workdir = self.project.workdir
        members = workspace_members(workdir, self.read, self._projects_matching)
        manifest, root = self._manifest(workdir), self._manifest(members[0] if members else workdir)
        for member in members:
            self._manifest(member)
        self._add_project(workdir, (), self.runtime)
        self._add_test_needs(manifest)
        for member in members if root is manifest else ():
            self._add_project(member, (), self.testing)
        own_names = {name for name, path in self.paths.items() if not path.endswith(_ARCHIVES)}
        runner = {need for need in runner_requirements(self.project.test, manifest) if need.name not in own_names}
        declared_names = {need.name for need in self.runtime | self.testing}
        wanted = self.runtime | self.testing | {need for need in runner if need.name not in declared_names}
        uv = Document(root.pyproject.get("tool", "uv"))
        self.constraints.update(self._parsed(uv.strings("constraint-dependencies")))
        self._add_indexes(root)
        pins = locked_versions(root.folder, self.read, wanted, self.markers) if with_lock else []
        pins = [pin for pin in pins if pin.name not in self.paths and not _is_stale(pin, wanted)]
        used = {folder for kind, folder in self.visited if kind == "project"}
        return Declarations(
            wanted=tuple(sorted(_from_sources(wanted, pins, uv))),
            constraints=tuple(sorted(self.constraints | {pin for pin in pins if not pin.address})),
            overrides=tuple(sorted(self._parsed(uv.strings("override-dependencies")))),
            options=tuple(dict.fromkeys(self.options)),
            archives=tuple(sorted(self.archives)),
            essential=tuple(sorted(self.runtime | runner)),
            local_projects={name: path for name, path in self.paths.items() if path in used},
            tree=self.tree,
        )

    def _projects_matching(self, pattern: str) -> list[str]:
        found = self.tree.glob(join(pattern, "pyproject.toml"))
        return sorted(path.parent.relative_to(self.tree).as_posix() for path in found)

    def _manifest(self, folder: str) -> Manifest:
        if folder not in self.manifests:
            manifest = self.manifests[folder] = read_manifest(folder, self.read)
            if manifest.problem:
                raise BuildError(manifest.problem, "Correct that line.")
            named = path_dependencies(manifest) | ({manifest.name: folder} if manifest.name else {})
            self.paths = {canonical_name(name): path for name, path in named.items()} | self.paths
        return self.manifests[folder]

    def _first_visit(self, kind: str, name: str) -> bool:
        known = (kind, name) in self.visited
        self.visited.add((kind, name))
        return not known

    def _parsed(self, lines: Iterable[str]) -> list[Requirement]:
        return [need for line in lines if (need := parse_requirement(line, self.markers))]

    def _add_project(self, folder: str, extras: Iterable[str], into: set[Requirement]) -> None:
        """A project of the repository is never installed: only what it needs is."""
        sets = dependency_sets(self._manifest(folder), self.markers)
        if self._first_visit("project", folder):
            self._add(sets.runtime, into)
            for path in sets.runtime_files:
                self._add_file(join(folder, path), into)
        for extra in map(canonical_name, extras):
            if self._first_visit(f"extra {extra}", folder):
                self._add(sets.extras.get(extra, []), into)

    def _add_test_needs(self, manifest: Manifest) -> None:
        sets = dependency_sets(manifest, self.markers)
        # Beside declared dependencies, a requirements.txt describes a development set-up.
        main_list_holds = self.testing if sets.runtime else self.runtime
        files = requirement_files(self.tree, manifest.folder)
        for path in files.main:
            self._add_file(path, main_list_holds)
        for path in files.testing:
            self._add_file(path, self.testing)
        chosen = sets_for_tests(sets)
        self._add(chosen, self.testing)
        if not chosen and not files.testing:
            self._add_tox_needs(manifest)

    def _add_tox_needs(self, manifest: Manifest) -> None:
        lines = [line.replace("{toxinidir}", ".") for line in manifest.tox.strings("testenv", "deps")]
        unconditional = [line for line in lines if "{" not in line and not re.match(r"[\w!,. -]+:(?!//)", line)]
        self._add_lines(unconditional, join(manifest.folder, "tox.ini"), self.testing)
        self._add_project(manifest.folder, manifest.tox.strings("testenv", "extras"), self.testing)

    def _add(self, requirements: Iterable[Requirement], into: set[Requirement]) -> None:
        for need in requirements:
            path = self.paths.get(need.name)
            if path is None:
                into.add(need)
            elif path.endswith(_ARCHIVES):
                into.add(replace(need, address=self._archive_address(path)))
            else:
                self._add_project(path, need.extras, into)

    def _add_file(self, path: str, into: set[Requirement]) -> None:
        if self._first_visit("constraints" if into is self.constraints else "file", path):
            self._add_lines(read_text(self.read, path).replace("\\\n", " ").splitlines(), path, into)

    def _add_lines(self, lines: list[str], origin: str, into: set[Requirement]) -> None:
        for line in filter(None, map(without_comment, lines)):
            line = re.split(r"\s+--(?:hash|config-settings|global-option)\b", line)[0]
            if local := local_requirement(f"./{line}" if re.fullmatch(r"[\w/.+-]+\.whl", line) else line):
                self._add_path(join(self.project.workdir, local[0]), local[1], into)
            elif option := _OPTION.fullmatch(line):
                self._add_option(option[1], option[2].strip("\"'"), origin, into)
            elif into is self.constraints:
                into.update(self._parsed([line]))
            else:
                self._add([need for need in self._parsed([line]) if not is_tool(need, origin)], into)

    def _add_path(self, path: str, extras: list[str], into: set[Requirement]) -> None:
        if path.endswith(_ARCHIVES):
            into.add(Requirement("", address=self._archive_address(path)))
        elif is_inside_repository(path):
            self._add_project(path, extras, into)

    def _add_option(self, option: str, value: str, origin: str, into: set[Requirement]) -> None:
        path = join(parent(origin), value)
        if option in ("-r", "--requirement", "-c", "--constraint"):
            target = into if option in ("-r", "--requirement") else self.constraints
            if "://" in value:
                self.options.append(f"{option} {value}")
            else:
                self._add_file(path, target)
        elif option in ("-e", "--editable"):
            self._add(self._parsed([value]), into)
        elif option in ("-f", "--find-links"):
            is_local = "://" not in value and not os.path.isabs(value)
            self.options.append(f"--find-links {self._archive_address(path) if is_local else value}")
        elif option in (*_INDEX_OPTIONS, "--no-index", "--no-binary", "--only-binary"):
            self.options.append(f"{_INDEX_OPTIONS.get(option, option)} {value}".strip())

    def _archive_address(self, path: str) -> str:
        place = self.tree / path
        for file in sorted(place.iterdir()) if place.is_dir() else [place]:
            if file.name.endswith(_ARCHIVES) and file.is_file():
                self.archives.add(hashlib.sha256(file.read_bytes()).hexdigest())
        return f"${{{TREE_VARIABLE}}}/{path}"

    def _add_indexes(self, manifest: Manifest) -> None:
        tool = Document(manifest.pyproject.get("tool"))
        for index in [*tool.tables("uv", "index"), *tool.tables("poetry", "source")]:
            # An explicit index serves only the packages that name it, so it must not come before the usual one.
            explicit = index.get("explicit") or index.text("priority") in ("explicit", "supplemental")
            if index.text("url") and not explicit:
                self.options.append(
                    f"{'--index-url' if index.get('default') else '--extra-index-url'} {index.text('url')}"
                )


def _is_stale(pin: Requirement, wanted: set[Requirement]) -> bool:
    """Whether the lock was not updated after the requirement changed."""
    version = pin.versions.removeprefix("==")
    return any(need.name == pin.name and not allows(need.versions, version) for need in wanted)


def _from_sources(wanted: set[Requirement], pins: list[Requirement], uv: Document) -> set[Requirement]:
    """`wanted`, with the addresses that the lock or [tool.uv.sources] gives."""
    addresses = {}
    for name in uv.table("sources"):
        source = Document(uv.get("sources", name))
        revision = source.text("rev") or source.text("tag") or source.text("branch")
        git = source.text("git") and git_address(source.text("git"), revision, source.text("subdirectory"))
        addresses[canonical_name(name)] = git or source.text("url")
    addresses |= {pin.name: pin.address for pin in pins if pin.address}
    placed = {replace(need, address=addresses.get(need.name) or need.address) for need in wanted}
    return placed | {pin for pin in pins if pin.address}
