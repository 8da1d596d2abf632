"""The packages of one checkout: the project's own, and the workspaces that it is installed with."""

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from realdiff.errors import BuildError
from realdiff.languages.detection.paths import ancestors

MANIFEST = "package.json"
LOCKS = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}
DEPENDENCY_KINDS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")


@dataclass(frozen=True)
class Package:
    folder: str
    """Relative to the repository's root."""
    manifest: dict[str, Any]

    def table(self, key: str) -> dict[str, Any]:
        found = self.manifest.get(key)
        return found if isinstance(found, dict) else {}

    @property
    def name(self) -> str:
        return str(self.manifest.get("name", ""))

    @property
    def scripts(self) -> dict[str, str]:
        return {name: text for name, text in self.table("scripts").items() if isinstance(text, str)}

    @property
    def dependencies(self) -> dict[str, str]:
        return {name: str(version) for kind in DEPENDENCY_KINDS for name, version in self.table(kind).items()}

    @property
    def programs(self) -> dict[str, str]:
        single = self.manifest.get("bin")
        return {self.name.rpartition("/")[2]: single} if isinstance(single, str) else self.table("bin")

    @property
    def entry_points(self) -> list[str]:
        return [posixpath.normpath(path) for path in _strings([self.manifest.get(key) for key in ("main", "exports")])]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


class Packages:
    def __init__(self, tree: Path, workdir: str, manifests: list[str]) -> None:
        """`manifests` are the tracked ones of either side."""
        self.tree = tree
        self._folders = [posixpath.dirname(path) or "." for path in manifests if (tree / path).is_file()]
        roots = (folder for folder in ancestors(f"{workdir}/{MANIFEST}") if workdir in self._workspaces_of(folder))
        self.root = self.at(next(roots, workdir))
        """Where dependencies are installed."""

    def at(self, folder: str) -> Package:
        file = self.tree / folder / MANIFEST
        try:
            manifest = json.loads(file.read_text(encoding="utf-8-sig")) if file.is_file() else {}
        except ValueError as error:
            raise BuildError(f"{posixpath.join(folder, MANIFEST)} is not valid JSON: {error}.", "Correct it.") from None
        return Package(folder, manifest if isinstance(manifest, dict) else {})

    def _workspaces_of(self, root: str) -> list[str]:
        declared = self.at(root).manifest.get("workspaces")
        if (file := self.tree / root / "pnpm-workspace.yaml").is_file():
            try:
                declared = yaml.safe_load(file.read_text(encoding="utf-8-sig"))
            except yaml.YAMLError as error:
                raise BuildError(f"{file.name} is not valid YAML: {error}", "Correct it.") from None
        patterns = list(_strings(declared.get("packages") if isinstance(declared, dict) else declared))

        def matches(folder: str, negated: bool) -> bool:
            chosen = (each.removeprefix("!") for each in patterns if each.startswith("!") == negated)
            return any(glob_matches(posixpath.normpath(posixpath.join(root, each)), folder) for each in chosen)

        return [each for each in self._folders if each != root and matches(each, False) and not matches(each, True)]

    @cached_property
    def workspaces(self) -> list[Package]:
        """Each after those that it depends on."""
        found = list(map(self.at, self._workspaces_of(self.root.folder)))
        by_name, ordered, seen = {each.name: each for each in found}, [], set()

        def visit(package: Package) -> None:
            if package.folder not in seen:
                seen.add(package.folder)
                for name in sorted(package.dependencies.keys() & by_name.keys()):
                    visit(by_name[name])
                ordered.append(package)

        for package in found:
            visit(package)
        return ordered

    @property
    def all(self) -> list[Package]:
        return [self.root, *self.workspaces]

    @cached_property
    def lock(self) -> str | None:
        present = [name for name in LOCKS if (self.tree / self.root.folder / name).is_file()]
        declared = str(self.root.manifest.get("packageManager", "")).partition("@")[0]
        return next((name for name in present if LOCKS[name] == declared), next(iter(present), None))


def glob_matches(pattern: str, text: str) -> bool:
    pieces = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}
    translated = "".join(pieces.get(piece) or re.escape(piece) for piece in re.split(r"(\*\*/|\*\*|\*)", pattern))
    return re.fullmatch(translated, text) is not None
