"""Makes one checkout ready: installs what its packages need, and works out what is to be run in it."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import anyio

from realdiff.languages.detection import Project
from realdiff.languages.node.installation import Installation, install
from realdiff.languages.node.linking import installed_versions, link_dependencies
from realdiff.languages.node.packages import MANIFEST, Packages
from realdiff.languages.node.recipe import recipe_for
from realdiff.languages.node.scripts import Step


@dataclass
class PreparedSide:
    packages: Packages
    steps: list[Step] = field(default_factory=list)
    installations: list[Installation] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)

    @property
    def tree(self) -> Path:
        return self.packages.tree

    @property
    def tests(self) -> list[Step]:
        return [step for step in self.steps if step.kind == "test"]


@dataclass(frozen=True)
class Preparer:
    project: Project
    repo: Path
    files: Sequence[str]
    runtime: str
    env: Mapping[str, str]

    async def prepare(self, tree: Path, tests: Sequence[str], log: Path) -> PreparedSide:
        """`tests` are the source files of the tests."""
        manifests = [path for path in self.files if posixpath.basename(path) == MANIFEST]
        manifests = [path for path in manifests if "node_modules/" not in path]
        side = PreparedSide(Packages(tree, self.project.workdir, manifests))
        served = await self._install(side, side.packages, log)
        side.steps = recipe_for(self.project, side.packages, tests)
        # A script may go into a package that is no workspace.
        for folder in (step.package.folder for step in side.steps if step.kind in ("build", "types", "test")):
            if folder not in served:
                served |= await self._install(side, Packages(tree, folder, manifests), log)
        return side

    async def _install(self, side: PreparedSide, packages: Packages, log: Path) -> set[str]:
        """Gives the folders that it has served."""
        installed = await install(packages, self.files, self.repo, self.runtime, self.env, log)
        await anyio.to_thread.run_sync(link_dependencies, packages, installed.folder if installed else None)
        if installed:
            side.installations.append(installed)
            side.versions |= installed_versions(packages, installed.folder)
        return {package.folder for package in packages.all}
