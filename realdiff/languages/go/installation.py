"""The Go toolchain that a side selects, and what realdiff lays over it."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import anyio

from realdiff.errors import BuildError, ToolError
from realdiff.files import write_atomically
from realdiff.languages.go.standard_library import HOOKS, hooked_files
from realdiff.languages.toolchain import TRACERS, tracer_digest
from realdiff.scheduler.processes import capture
from realdiff.workspace.store import cached

_ASKED = ("GOROOT", "GOVERSION", "GOFLAGS", "GOMODCACHE", "GOCACHE", "GOWORK", "CGO_ENABLED", "GOEXPERIMENT")
_NOT_FOUND = 127
_LONG_AGO = 1_000_000_000


@dataclass(frozen=True)
class Installation:
    identity: str
    goroot: Path
    """Ours, in which the stand-in takes the place of the go command."""
    build_cache: str
    module_cache: str
    variables: dict[str, str]
    """Added to the environment, they put our stand-in for the go command first on the PATH."""
    overlay: dict[str, str]
    """The standard library's files, each with the one that takes its place."""


async def find_installation(tree: Path, cwd: Path, env: Mapping[str, str]) -> Installation:
    settings = await _settings(cwd, env)
    goroot, version = Path(settings["GOROOT"]), settings["GOVERSION"]
    identity = sha256(ascii([tracer_digest("go"), HOOKS, version, goroot]).encode()).hexdigest()[:24]

    async def fill(folder: Path) -> None:
        await anyio.to_thread.run_sync(_fill, folder, goroot, version)

    folder = await cached(f"go-{identity}", fill)
    own_root, hooked = folder / "goroot", folder / "hooked"
    variables = {
        "PATH": f"{own_root / 'bin'}{os.pathsep}{env.get('PATH', os.defpath)}",
        "GOROOT": str(own_root),
        "GOTOOLCHAIN": "local",
    }
    if flags := settings["GOFLAGS"].split():
        # An empty value would leave the one from `go env -w` in force.
        variables["GOFLAGS"] = " ".join(flag for flag in flags if not flag.lstrip("-").startswith("cover")) or " "
    if any(flag.lstrip("-") in ("trimpath", "trimpath=true") for flag in flags):
        variables["REALDIFF_GO_TRIMMED"] = "1"
    # A workspace above the checkout would bring in the user's own copy of the code.
    if settings["GOWORK"] and not Path(settings["GOWORK"]).is_relative_to(tree):
        variables["GOWORK"] = "off"
    return Installation(
        identity=" ".join([identity, *(settings[name] for name in ("GOFLAGS", "CGO_ENABLED", "GOEXPERIMENT"))]),
        goroot=own_root,
        build_cache=settings["GOCACHE"],
        module_cache=settings["GOMODCACHE"],
        variables=variables,
        overlay={str(own_root / "src" / file.relative_to(hooked)): str(file) for file in hooked.rglob("*.go")},
    )


async def _settings(cwd: Path, env: Mapping[str, str]) -> dict[str, str]:
    """Asking also fetches the toolchain that go.mod demands, where GOTOOLCHAIN allows."""
    done = await capture(["go", "env", "-json", *_ASKED], cwd=cwd, env={**env, "PWD": str(cwd)})
    if done.returncode == _NOT_FOUND:
        raise ToolError("This is a Go project, and there is no `go` on the PATH.", "Install Go: https://go.dev/dl/")
    if done.returncode:
        words = done.stderr.decode(errors="replace").strip()
        raise BuildError(f"`go env` failed in a fresh checkout:\n{words}", "Check go.mod, go.work and GOTOOLCHAIN.")
    settings: dict[str, str] = dict.fromkeys(_ASKED, "") | json.loads(done.stdout)
    return settings


def _fill(folder: Path, goroot: Path, version: str) -> None:
    for file, content in hooked_files(goroot, version):
        (folder / "hooked" / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / "hooked" / file).write_bytes(content)
        # The go command does not index a file under two seconds old, and older releases then overlook its package.
        os.utime(folder / "hooked" / file, (_LONG_AGO, _LONG_AGO))
    # The go command refuses an overlay in the module cache, which is where it keeps the toolchains that it fetches.
    # It also puts GOROOT/bin first on the PATH of what it runs.
    programs = folder / "goroot/bin"
    programs.mkdir(parents=True)
    for entry in goroot.iterdir():
        if entry.name != "bin":
            (programs.parent / entry.name).symlink_to(entry)
    for program in (goroot / "bin").iterdir():
        (programs / ("real-go" if program.name == "go" else program.name)).symlink_to(program)
    for script in (TRACERS / "go/bin").iterdir():
        write_atomically(programs / script.name, script.read_bytes())
        (programs / script.name).chmod(0o755)
