"""Finds the Node that the user's own shell would run."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from realdiff.errors import RefusalError, ToolError
from realdiff.scheduler.processes import capture

_OLDEST = 18
_QUESTION = "JSON.stringify([process.execPath, process.versions.node, process.platform, process.arch])"


@dataclass(frozen=True)
class Runtime:
    executable: str
    version: str
    """With the platform, which installed packages depend on too."""

    @property
    def limits_concurrency(self) -> bool:
        """Whether it has --test-concurrency."""
        release = tuple(map(int, self.version.split(".")[:2]))
        return release >= (20, 10) or (18, 19) <= release < (19, 0)


async def find_runtime(folder: Path, repo: Path, env: Mapping[str, str]) -> Runtime:
    # A version manager chooses by the folder.
    done = await capture(["node", "-p", _QUESTION], cwd=folder if folder.is_dir() else repo, env=env)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()[-500:]
        raise ToolError(f"Node could not be started: {said}", f"Install Node {_OLDEST} or newer, and put it on PATH.")
    executable, version, *platform = json.loads(done.stdout.splitlines()[-1])
    if int(version.partition(".")[0]) < _OLDEST:
        raise RefusalError(f"{executable} is Node {version}.", f"Put Node {_OLDEST} or newer first on PATH.")
    return Runtime(executable, " ".join([version, *platform]))
