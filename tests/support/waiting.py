"""A suite that stalls until its test lets it go, so that a run can be caught in flight."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.project import Project

_STALLING_TEST = """
    import os, pathlib, signal, subprocess, sys, time

    def test_stalls():
        gate = pathlib.Path({gate!r})
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"], start_new_session=True)
        for pid in (os.getpid(), child.pid):
            (gate / f"{{pid}}.pid").touch()
        deadline = time.monotonic() + 120
        while not (gate / "open").exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        child.kill()
"""


def wait_until(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.05)


class Gate:
    """Its test runs last, ignores SIGTERM, and starts a detached child."""

    def __init__(self, project: Project) -> None:
        self._folder = project.folder / "gate"
        self._folder.mkdir()
        self.files = {"tests/test_zz_stalls.py": _STALLING_TEST.format(gate=str(self._folder))}

    def wait_for_a_test(self) -> None:
        wait_until(lambda: len(self._pids()) >= 2)

    def open(self) -> None:
        (self._folder / "open").touch()

    def survivors(self) -> list[int]:
        alive = []
        for pid in self._pids():
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                    alive.append(pid)
        return alive

    def _pids(self) -> list[int]:
        return [int(path.stem) for path in self._folder.glob("*.pid")]


def leftovers(project: Project) -> list[Path]:
    return [path for path in project.temporary.rglob("*") if path.is_file()]
