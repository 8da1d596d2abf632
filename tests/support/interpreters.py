"""Finds the Pythons that can be traced, and keeps environments on them from one test run to the next."""

import fcntl
import functools
import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

from uv import find_uv_bin

from realdiff.languages.python.environments.choice import _installed_pythons
from tests.support.tools import missing

ENVIRONMENTS = Path(__file__).parents[2] / ".test_cache"
_ASK = "import sys; sys.monitoring; print('%d.%d' % sys.version_info[:2], sys.executable)"


@functools.cache
def traceable_pythons() -> dict[str, Path]:
    """One executable for each minor version, oldest first. REALDIFF_TEST_PYTHONS lists more, as PATH does."""
    named = filter(None, os.environ.get("REALDIFF_TEST_PYTHONS", "").split(os.pathsep))
    found: dict[str, Path] = {}
    for python in [*named, sys.executable, *_installed_pythons(os.environ)]:
        asked = subprocess.run([python, "-c", _ASK], capture_output=True, text=True)
        if asked.returncode == 0:
            version, executable = asked.stdout.strip().split(" ", 1)
            found.setdefault(version, Path(executable).resolve())
    return dict(sorted(found.items()))


def traceable_python(version: str | None = None) -> Path:
    pythons = traceable_pythons()
    if not pythons:
        missing("Python 3.12 or newer")
    return pythons[version or next(iter(pythons))]


def environment_with(*packages: str, version: str | None = None) -> Path:
    """The interpreter of an environment that has pytest and `packages`."""
    python = traceable_python(version)
    folder = ENVIRONMENTS / sha256(repr((python, packages)).encode()).hexdigest()[:12]
    ENVIRONMENTS.mkdir(exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "ready").exists():
            uv = find_uv_bin()
            subprocess.run([uv, "venv", "-q", "--clear", "--python", python, folder], check=True)
            install = [uv, "pip", "install", "-q", "--compile-bytecode", "--python", folder, "pytest", *packages]
            subprocess.run(install, check=True)
            (folder / "ready").touch()
    return folder / "bin/python"
