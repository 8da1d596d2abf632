"""Builds a project's wheel from a throwaway copy, and takes from it only what the checkout lacks."""

import os
import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

import anyio

from realdiff.languages.python.environments.installer import run_uv, scratch_folder
from realdiff.languages.python.environments.metadata import parse_entry_points, write_scripts

_VERSION_OVERRIDES = (
    "SETUPTOOLS_SCM_PRETEND_VERSION",
    "PDM_BUILD_SCM_VERSION",
    "POETRY_DYNAMIC_VERSIONING_BYPASS",
    "UV_DYNAMIC_VERSIONING_BYPASS",
    "PBR_VERSION",
)
_REMEDY = "Fix the build, or build in your checkout and list the generated files under `copy_files:` in the config."


async def build_and_overlay(
    tree: Path,
    folder: str,
    roots: list[Path],
    site: Path,
    python: Path,
    version: str,
    env: Mapping[str, str],
    log: Path,
) -> None:
    with scratch_folder() as scratch:
        await anyio.to_thread.run_sync(_copy, tree, scratch / "source")
        arguments = (
            "build",
            "--wheel",
            "--python",
            python,
            "--out-dir",
            scratch / "built",
            scratch / "source" / folder,
        )
        variables = dict.fromkeys(_VERSION_OVERRIDES, version) | dict(env)
        await run_uv(arguments, variables, log, "The package could not be built:", _REMEDY)
        for wheel in (scratch / "built").glob("*.whl"):
            await anyio.to_thread.run_sync(_overlay, wheel, tree, roots, site, python)


def _copy(tree: Path, target: Path) -> None:
    # Without .git, a build can neither change the user's repository nor derive a version from the side's commit.
    shutil.copytree(tree, target, symlinks=True, ignore=shutil.ignore_patterns(".git"))


def _overlay(wheel: Path, tree: Path, roots: list[Path], site: Path, python: Path) -> None:
    sources = {name for _, _, names in os.walk(tree) for name in names if name.endswith(".py")}
    with zipfile.ZipFile(wheel) as archive:
        for entry in archive.infolist():
            path = PurePosixPath(entry.filename)
            if entry.is_dir() or path.is_absolute() or ".." in path.parts:
                continue
            target = _destination(path, roots, site, sources)
            if target is None or os.path.lexists(target):
                continue
            content = archive.read(entry)
            is_script = target.parent == site / "bin"
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content.replace(b"#!python", b"#!/usr/bin/env python", 1) if is_script else content)
            if is_script or entry.external_attr >> 16 & 0o111:
                target.chmod(0o755)
            if path.name == "entry_points.txt" and path.parent.suffix == ".dist-info":
                write_scripts(site, parse_entry_points(content.decode(errors="replace")), python)


def _destination(path: PurePosixPath, roots: list[Path], site: Path, sources: set[str]) -> Path | None:
    top = path.parts[0]
    if top.endswith(".dist-info"):
        return site / path
    if top.endswith(".data"):
        return site / "bin" / path.name if path.parts[1] == "scripts" else None
    holders = [root for root in roots if (root / top / "__init__.py").exists()]
    holders += [root for root in roots if (root / top).exists()]
    if not holders and path.name in sources:
        return None  # source that the build renamed: running a copy would hide its edits
    target = (holders or roots)[0] / path
    # A module compiled from Python (mypyc, Cython) would take the place of source that can be traced.
    compiled_from_python = path.suffix == ".so" and target.with_name(f"{path.name.partition('.')[0]}.py").exists()
    return None if compiled_from_python else target
