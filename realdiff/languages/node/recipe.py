"""All the steps of one side: what installing would have built, the configured build, and the test command."""

import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from realdiff.languages.detection import Project
from realdiff.languages.detection.paths import ancestors
from realdiff.languages.node.packages import Package, Packages
from realdiff.languages.node.scripts import Step, steps_of
from realdiff.scheduler.processes import run_process

_ON_INSTALL = ("postinstall", "prepare")


def recipe_for(project: Project, packages: Packages, tests: Sequence[str]) -> list[Step]:
    """`tests` are the source files of the tests."""
    asked = [
        *steps_of(project.build or "", project.workdir, packages, runs_tests=False),
        *steps_of(project.test, project.workdir, packages, runs_tests=True),
    ]
    built = {step.package.folder for step in asked if step.kind == "build"}
    implied = [
        replace(step, is_optional=True)
        for package in [*packages.workspaces, packages.root]
        if not project.build and not built & {package.folder, packages.root.folder}
        for script in _implied_scripts(package, packages, tests)
        for step in steps_of(f"npm run {script}", package.folder, packages, runs_tests=False)
        if step.kind == "build"
    ]
    return [*implied, *asked]


def _implied_scripts(package: Package, packages: Packages, tests: Sequence[str]) -> list[str]:
    """Those that make files which the tests seem to need, though the test command does not run them."""
    generators = [name for name in _ON_INSTALL if re.search("generate|codegen|sync", package.scripts.get(name, ""))]
    home = packages.tree / package.folder
    missing = {
        path.partition("/")[0] for path in package.entry_points if not any(home.glob(f"{path.partition('/')[0]}*"))
    }
    builder = next((name for name in ("build", "compile", "prepare") if name in package.scripts), None)
    if not (missing and builder):
        return generators
    if any(package.name in other.dependencies for other in packages.all):
        return [*generators, builder]
    modules = [r"\.\.(?:/\.\.)*/?['\"]", *(rf"[./]*{re.escape(each)}\b" for each in missing)]
    modules += [rf"{re.escape(package.name)}['\"/]"] if package.name else []
    imports = re.compile(rf"(?:from|require|import)\s*\(?['\"](?:{'|'.join(modules)})".encode())
    own = (packages.tree / path for path in tests if package.folder in ancestors(path))
    return (
        [*generators, builder]
        if any(file.is_file() and imports.search(file.read_bytes()) for file in own)
        else generators
    )


async def run_step(step: Step, tree: Path, variables: Mapping[str, str], log: Path) -> int:
    """With what a package manager gives to a script."""
    folder = Path(os.path.normpath(tree / step.folder))
    programs = [str(tree / each / "node_modules/.bin") for each in ancestors(posixpath.join(step.folder, "_"))]
    first, _, rest = variables.get("PATH", os.defpath).partition(os.pathsep)
    own = {
        "PATH": os.pathsep.join([first, *programs, rest]),
        "PWD": str(folder),
        "INIT_CWD": str(folder),
        "npm_lifecycle_event": step.script,
        "npm_package_json": str(tree / step.package.folder / "package.json"),
        **{f"npm_package_{key}": str(step.package.manifest.get(key, "")) for key in ("name", "version")},
        **{f"npm_package_config_{key}": str(value) for key, value in step.package.table("config").items()},
    }
    return await run_process(["/bin/sh", "-c", step.command], cwd=folder, env={**variables, **own}, log=log)
