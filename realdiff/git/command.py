"""Runs git on one of the user's repositories, with everything that it writes sent to a private folder."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from realdiff.errors import RefusalError, ToolError
from realdiff.files import write_atomically, write_error
from realdiff.git.environment import without_git_variables
from realdiff.scheduler.processes import capture

_SETTINGS = (
    "checkout.thresholdForParallelism=2000",
    "checkout.workers=0",
    "core.fsmonitor=false",
    "core.ignoreStat=false",
    "core.safecrlf=false",
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "core.untrackedCache=false",
    "gc.auto=0",
    "index.sparse=false",
    "maintenance.auto=false",
    "submodule.recurse=false",
)


@dataclass(frozen=True)
class Git:
    root: Path
    git_dir: Path
    common_dir: Path
    """Differs from `git_dir` in a linked worktree."""
    private: Path
    config: Mapping[str, str]

    @classmethod
    async def open(cls, root: Path, scratch: Path, git_dir: Path | None = None) -> "Git":
        """Opens the work tree at `root`, or the `git_dir` of a submodule that is not checked out."""
        place = ("--git-dir", str(git_dir), "--work-tree", str(root)) if git_dir else ()
        found = await _run(*place, "rev-parse", "--absolute-git-dir", "--git-common-dir", cwd=root)
        if found.returncode:
            raise _cannot_open(root, complaint(found))
        own, common = os.fsdecode(found.stdout).removesuffix("\n").rsplit("\n", 1)
        listing = os.fsdecode((await _run(*place, "config", "--list", "-z", cwd=root)).stdout)
        settings = (entry.partition("\n") for entry in listing.split("\0") if entry)
        config = {key: value if has_value else "true" for key, has_value, value in settings}
        try:
            scratch.mkdir(parents=True, exist_ok=True)
            private = Path(tempfile.mkdtemp(prefix="git-", dir=scratch))
        except OSError as error:
            raise write_error(scratch, error) from error
        git = cls(root, Path(own), (root / common).resolve(), private, config)
        write_atomically(git.objects / "info" / "alternates", os.fsencode(f"{git.common_dir / 'objects'}\n"))
        return git

    @property
    def objects(self) -> Path:
        """Holds new objects, and reaches the user's through its alternates."""
        return self.private / "objects"

    @property
    def is_shallow(self) -> bool:
        return (self.common_dir / "shallow").exists()

    async def attempt(
        self, *arguments: str, index: Path | None = None, work_tree: Path | None = None, stdin: bytes = b""
    ) -> subprocess.CompletedProcess[bytes]:
        settings = [*_SETTINGS, f"core.hooksPath={self.private / 'hooks'}"]
        env = {
            "GIT_DIR": str(self.git_dir),
            "GIT_WORK_TREE": str(work_tree or self.root),
            "GIT_INDEX_FILE": str(index or self.private / "index"),
            "GIT_OBJECT_DIRECTORY": str(self.objects),
        }
        if "lfs.storage" not in self.config and ":" not in str(self.common_dir):
            # LFS then stores its files privately too, and finds the user's beside the alternate objects.
            settings.append(f"lfs.storage={self.private / 'lfs'}")
            env["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = str(self.common_dir / "objects")
        options = [word for setting in settings for word in ("-c", setting)]
        return await _run(*options, *arguments, cwd=work_tree or self.root, env=env, stdin=stdin)

    async def output(
        self, *arguments: str, index: Path | None = None, work_tree: Path | None = None, stdin: bytes = b""
    ) -> bytes:
        result = await self.attempt(*arguments, index=index, work_tree=work_tree, stdin=stdin)
        if result.returncode:
            raise self.failure(arguments[0], result)
        return result.stdout

    def failure(self, subcommand: str, result: subprocess.CompletedProcess[bytes]) -> ToolError:
        return ToolError(
            f"git {subcommand} failed for {self.root}:\n{complaint(result)}",
            f"Check the free space under {self.private.parent}, and the repository with `git fsck`.",
        )


async def list_working_files(root: Path) -> list[str]:
    """The tracked files, and the untracked ones that are not ignored. Takes no lock."""
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    result = await _run("-c", "core.fsmonitor=false", *listing, cwd=root)
    if result.returncode:
        raise _cannot_open(root, complaint(result))
    return split_paths(result.stdout)


def split_paths(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def join_paths(paths: list[str]) -> bytes:
    return os.fsencode("".join(f"{path}\0" for path in paths))


def complaint(result: subprocess.CompletedProcess[bytes]) -> str:
    lines = result.stderr.decode(errors="replace").strip().splitlines()
    return "\n".join(lines[-10:]) or f"exit status {result.returncode}"


async def _run(
    *arguments: str, cwd: Path, env: Mapping[str, str] | None = None, stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    inherited = {
        name: value
        for name, value in without_git_variables(os.environ).items()
        if not (name.startswith("GIT_") and name.endswith("_PATHSPECS"))
    }
    quiet = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
    result = await capture(("git", *arguments), cwd=cwd, env={**inherited, **quiet, **(env or {})}, stdin=stdin)
    if result.returncode in (126, 127) and result.stderr.startswith(b"cannot run git:"):
        raise ToolError("The git command cannot be run.", "Install git, and put it on PATH.")
    return result


def _cannot_open(root: Path, message: str) -> RefusalError:
    if "safe.directory" in message:
        return RefusalError(
            f"{root} belongs to another user, so git will not read it (dubious ownership).",
            f"If you trust it, run: git config --global --add safe.directory {shlex.quote(str(root))}",
        )
    return RefusalError(f"git cannot read {root}:\n{message}", "Check that `git status` works there.")
