"""The repository under comparison, and the stages that make each side ready to run."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import anyio

from realdiff.config import Config
from realdiff.edits.analysis import Sources
from realdiff.errors import BuildError, RefusalError
from realdiff.git.environment import for_subject
from realdiff.git.repository import Repository
from realdiff.git.request import Request, Revisions
from realdiff.languages.detection import Project, detect
from realdiff.languages.toolchain import Dependencies, Toolchain, toolchain_for
from realdiff.scheduler.processes import run_process, tail
from realdiff.sides import SIDES, Side
from realdiff.workspace.runs import Workspace
from realdiff.workspace.trees import TreePool


@dataclass
class Subject:
    repository: Repository
    revisions: Revisions
    config: Config
    toolchain: Toolchain
    workspace: Workspace
    pool: TreePool
    sides: Sequence[Side] = SIDES
    dependencies: Dependencies = field(default_factory=Dependencies)
    generates_files: bool = False

    @property
    def project(self) -> Project:
        return self.toolchain.project

    def sha(self, side: Side) -> str:
        return self.revisions.merge_base_sha if side == "base" else self.revisions.change_sha

    @property
    def committed(self) -> Sources:
        async def read(side: Side, path: str) -> bytes | None:
            return await self.repository.read(self.sha(side), path)

        return Sources(read, self.mentions)

    @property
    def built(self) -> Sources:
        async def read(side: Side, path: str) -> bytes | None:
            file = anyio.Path(self.pool.template(side) / path)
            return await file.read_bytes() if await file.is_file() else None

        return Sources(read, self.mentions)

    async def mentions(self, words: Sequence[str], patterns: Sequence[str]) -> set[str]:
        return await self.repository.mentions(self.sha("change"), words, patterns)

    async def check_out(self, side: Side) -> None:
        await self.repository.checkout(self.sha(side), self.pool.template(side))
        await anyio.to_thread.run_sync(self._copy_ignored_files, self.pool.template(side))

    def _copy_ignored_files(self, tree: Path) -> None:
        for pattern in self.config.copy_files:
            literal = self.repository.root / pattern
            found = [literal] if literal.exists() else list(self.repository.root.glob(pattern))
            if not found:
                raise RefusalError(
                    f"`copy_files` names {pattern}, which is not in the checkout.", "Create it, or remove it there."
                )
            for source in found:
                for file in source.rglob("*") if source.is_dir() else [source]:
                    target = tree / file.relative_to(self.repository.root)
                    # A tracked file must stay as its own side has it.
                    if file.is_file() and not os.path.lexists(target):
                        target.parent.mkdir(parents=True, exist_ok=True)
                        shutil.copy2(file, target)

    async def prepare_environments(self) -> str:
        trees = {side: self.pool.template(side if side in self.sides else "base") for side in SIDES}
        self.dependencies = await self.toolchain.prepare(trees, self.workspace.traces)
        return ", ".join(self.dependencies.descriptions[:3])

    async def build(self, side: Side) -> None:
        if self.project.build:
            await self.run_command(self.project.build, side, "The build")
        log = self.workspace.traces / f"build-{side}.log"
        self.generates_files |= await self.toolchain.build(side, self.pool.template(side), log)
        await self.pool.align_times(side)

    async def run_command(self, command: str, side: Side, label: str) -> None:
        tree = self.pool.template(side)
        log = self.workspace.traces / f"command-{side}-{os.urandom(3).hex()}.log"
        temporary = tree.with_name("tmp")
        temporary.mkdir(exist_ok=True)
        variables = self.toolchain.variables(side, tree, None) | {"REALDIFF_SIDE": side, "TMPDIR": str(temporary)}
        status = await run_process(["/bin/sh", "-c", command], cwd=tree / self.project.workdir, env=variables, log=log)
        if status:
            raise BuildError(
                f"{label} failed on the {side} with status {status}: {command}\n{tail(log)}",
                "Make the command work in a fresh checkout. `copy_files` brings in ignored files that it needs.",
            )
        self.generates_files = True


async def detect_project(repository: Repository, sha: str, config: Config) -> tuple[Project, list[str]]:
    files = await repository.list_files(sha)

    def read(path: str) -> bytes | None:
        return anyio.from_thread.run(repository.read, sha, path)

    return await anyio.to_thread.run_sync(detect, files, read, config), files


async def open_subject(root: Path, request: Request, config: Config, workspace: Workspace) -> Subject:
    repository = Repository(root, workspace.folder / "git")
    revisions = await repository.resolve(request)
    project, files = await detect_project(repository, revisions.change_sha, config)
    both = sorted({*files, *await repository.list_files(revisions.merge_base_sha)})
    toolchain = toolchain_for(project, root, both, for_subject(os.environ))
    return Subject(repository, revisions, config, toolchain, workspace, TreePool(workspace.trees))
