"""Installs this checkout into .venv, with the standard library alone."""

import importlib.util
import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"


def installed_python(extras: str = "") -> Path:
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything has checked the version.
        sys.exit(f"realdiff needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    python = VENV / "bin/python"
    wanted = sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / f"installed{extras}"
    if python.exists() and stamp.exists() and stamp.read_text() == wanted:
        return python
    print(f"Installing realdiff{extras} into {VENV}", file=sys.stderr)
    if not python.exists():
        _run(sys.executable, "-m", "venv", VENV)
    if not (VENV / "bin/pip").exists():
        _run(python, "-m", "ensurepip", "--default-pip")
    _run(python, "-m", "pip", "install", "--quiet", "--editable", f".{extras}")
    stamp.write_text(wanted)
    return python


def ensure_installed() -> None:
    """Starts the calling script again in .venv, unless its interpreter has realdiff."""
    if importlib.util.find_spec("realdiff") is None:
        python = installed_python()
        os.execv(python, [python, *sys.argv])


def _run(*command: str | Path) -> None:
    if subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
