"""Gives a checkout its node_modules: links to the installed packages, and to its own workspaces.

The folders are the checkout's own, so what a tool keeps in them never reaches the shared installation.
"""

import json
import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from realdiff.languages.node.installation import local_dependencies
from realdiff.languages.node.packages import MANIFEST, Packages

MODULES = "node_modules"


def _entries(modules: Path) -> Iterator[str]:
    """The names of its packages and programs."""
    for entry in os.scandir(modules) if modules.is_dir() else ():
        if entry.name.startswith("@") or entry.name == ".bin":
            yield from (f"{entry.name}/{name}" for name in os.listdir(entry))
        elif not entry.name.startswith("."):
            yield entry.name


def _link(path: Path, target: Path, is_inside: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):  # It is tracked, or a workspace's.
        path.symlink_to(os.path.relpath(target, path.parent) if is_inside else target)


def link_dependencies(packages: Packages, installed: Path | None) -> None:
    tree = packages.tree
    top = tree / packages.root.folder / MODULES
    if installed:
        for package in packages.all:
            _link_installed(tree, installed.resolve(), Path(package.folder, MODULES))
    # Some managers copy what is depended on by path.
    for folder, name in local_dependencies(packages).items():
        if (tree / folder / MANIFEST).is_file() and (top / name).is_symlink():
            (top / name).unlink()
            _link(top / name, tree / folder, is_inside=True)
    for package in packages.workspaces:
        if package.name:
            _link(top / package.name, tree / package.folder, is_inside=True)
        for name, program in package.programs.items():
            _link(top / ".bin" / os.path.basename(name), tree / package.folder / program, is_inside=True)


def _link_installed(tree: Path, installed: Path, modules: Path) -> None:
    for name in _entries(installed / modules):
        path, target = tree / modules / name, (installed / modules / name).resolve()
        if target.is_relative_to(installed) and MODULES not in target.relative_to(installed).parts:
            # A link to a workspace leads to its manifest alone. Each side must run its own source.
            _link(path, tree / target.relative_to(installed), is_inside=True)
        elif target.parent.name == ".bin":
            _forward(path, target)
        else:
            _link(path, target, is_inside=False)


def _forward(path: Path, script: Path) -> None:
    """pnpm's programs are shell scripts that find their package from the path that they were started by."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\nexec {shlex.quote(str(script))} "$@"\n')
    path.chmod(0o755)


def installed_versions(packages: Packages, installed: Path) -> dict[str, str]:
    """Of the packages that the project names itself."""
    versions = {}
    for package in packages.all:
        for name in package.dependencies.keys() - {each.name for each in packages.workspaces}:
            for folder in (packages.root.folder, package.folder):
                with suppress(OSError, ValueError, KeyError):
                    versions[name] = json.loads((installed / folder / MODULES / name / MANIFEST).read_bytes())[
                        "version"
                    ]
    return versions
