"""What one short run of a Python executable tells about it."""

import ast
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import anyio

from realdiff.languages.python.environments.distributions import Distribution, installed_in
from realdiff.scheduler.processes import capture

_PATIENCE_SECONDS = 30
_REPLY_MARK = "realdiff-probe:"

# Written for any Python, however old, and with no import that start-up has not made already.
_PROBE = f"""
import os, sys
system = os.uname()
print("\\n{_REPLY_MARK}" + repr((
    sys.executable, tuple(sys.version_info[:3]), sys.prefix, getattr(sys, "base_prefix", sys.prefix),
    [folder for folder in sys.path if folder],
    getattr(getattr(sys, "implementation", None), "name", "cpython"), sys.platform, tuple(system),
)).encode("ascii", "backslashreplace").decode("ascii"))
"""


class ProbeError(Exception):
    """The executable is no working Python."""


@dataclass(frozen=True)
class Interpreter:
    executable: Path
    version: tuple[int, int, int]
    usable: bool  # its own environment can run the tests as it is
    note: str | None
    identity: str
    virtual_env: Path | None = None
    packages: Mapping[str, Distribution] = field(default_factory=dict, repr=False)
    markers: Mapping[str, str] = field(default_factory=dict, repr=False)
    explicit: bool = False  # named by REALDIFF_PYTHON

    @property
    def version_text(self) -> str:
        return ".".join(map(str, self.version))


async def probe(executable: str | Path, cwd: Path, env: Mapping[str, str]) -> Interpreter:
    with anyio.move_on_after(_PATIENCE_SECONDS) as deadline:
        done = await capture([str(executable), "-B", "-c", _PROBE], cwd=cwd, env=env)
    if deadline.cancelled_caught:
        raise ProbeError(f"it gave no answer in {_PATIENCE_SECONDS} seconds")
    _, answered, reply = done.stdout.decode(errors="replace").rpartition(f"\n{_REPLY_MARK}")
    try:
        facts = ast.literal_eval(reply.partition("\n")[0] if answered else "")
        path, version, prefix, base_prefix, search_path, implementation, platform, system = facts
    except (SyntaxError, ValueError):
        said = done.stderr.decode(errors="replace").strip().splitlines()
        raise ProbeError(said[0][:200] if said else "it did not answer as Python does") from None
    packages = installed_in(search_path)
    return Interpreter(
        executable=Path(path or executable),
        version=version,
        usable=False,
        note=None,
        identity=identity_of(version, packages),
        virtual_env=Path(prefix) if prefix != base_prefix else None,
        packages=packages,
        markers=_markers(version, implementation, platform, system),
    )


def identity_of(version: tuple[int, ...], packages: Mapping[str, Distribution]) -> str:
    return digest(version, sorted((name, package.version) for name, package in packages.items()))


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def _markers(version: tuple[int, ...], implementation: str, platform: str, system: tuple[str, ...]) -> dict[str, str]:
    full_version = ".".join(map(str, version))
    return {
        "implementation_name": implementation,
        "implementation_version": full_version,
        "platform_machine": system[4],
        "platform_python_implementation": {"cpython": "CPython", "pypy": "PyPy"}.get(implementation, implementation),
        "platform_system": system[0],
        "python_full_version": full_version,
        "python_version": full_version.rpartition(".")[0],
        "sys_platform": platform,
    }
