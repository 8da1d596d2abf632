"""Does each piece of work in a child process, under limits of time and memory, and notes how it ended."""

import json
import os
import resource
import shutil
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

Note = dict[str, Any]
_NOTED = 70
_MOST_TIMEOUTS = 2
_WAITING_FACTOR = 2
_LARGEST_FILE = 64 << 20
_TIMERS = {signal.ITIMER_PROF: signal.SIGPROF, signal.ITIMER_REAL: signal.SIGALRM}


class Notes:
    """One line for each piece of work, in order."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._open, self._write, self._close, self._exit = os.open, os.write, os.close, os._exit

    def add(self, note: Note) -> None:
        descriptor = self._open(self._path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        self._write(descriptor, json.dumps(note).encode() + b"\n")
        self._close(descriptor)

    def add_last(self, note: Note) -> NoReturn:
        self.add(note)
        self._exit(_NOTED)

    def count(self) -> int:
        with suppress(FileNotFoundError), open(self._path, "rb") as lines:
            return sum(1 for _ in lines)
        return 0


def work_through(
    items: list[Any], handle: Callable[[Any], Note], prepare: Callable[[], None], notes: Notes, request: dict[str, Any]
) -> None:
    """The items share a child until one of them ends it, or get one each if the request says `apart`."""
    timeouts = 0
    while (done := notes.count()) < len(items) and timeouts < _MOST_TIMEOUTS:
        if not (child := os.fork()):
            try:
                _limit_resources(request["memory"])
                prepare()
                for item in items[done : done + 1 if request["apart"] else None]:
                    _start_timers(request["seconds"])
                    note = handle(item)
                    _start_timers(0)
                    notes.add(note)
                os._exit(_NOTED)
            except BaseException:
                traceback.print_exc(file=os.fdopen(2, "w", buffering=1))
            finally:
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if -status in _TIMERS.values():
            timeouts += 1
            notes.add({"stopped": "time"})
        elif status != _NOTED or notes.count() == done:
            notes.add({"stopped": "crash", "detail": f"signal {-status}" if status < 0 else f"status {status}"})


def _start_timers(seconds: float) -> None:
    """Their signals kill the process, which native loops and `except BaseException` cannot prevent."""
    for timer, number in _TIMERS.items():
        if seconds:
            signal.signal(number, signal.SIG_DFL)
        signal.setitimer(timer, seconds * (_WAITING_FACTOR if timer == signal.ITIMER_REAL else 1))


def _limit_resources(memory: int) -> None:
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: _LARGEST_FILE}
    with suppress(OSError), open("/proc/self/statm") as sizes:
        limits[resource.RLIMIT_AS] = int(sizes.read().split()[0]) * resource.getpagesize() + memory
    for which, limit in limits.items():
        with suppress(ValueError, OSError):  # The limit is lower already.
            resource.setrlimit(which, (limit, resource.getrlimit(which)[1]))


class Scratch:
    """The working folder of a call. Links let it read the project's files by their relative paths."""

    def __init__(self, folder: str, project: str) -> None:
        self.folder, self._project = folder, project
        self._names = set(os.listdir(project))

    def enter_clean(self) -> None:
        os.makedirs(self.folder, exist_ok=True)
        os.chdir(self.folder)
        present = set(os.listdir())
        for name in present - self._names:
            if os.path.isdir(name) and not os.path.islink(name):
                shutil.rmtree(name, ignore_errors=True)
            else:
                os.unlink(name)
        for name in self._names - present:
            os.symlink(f"{self._project}/{name}", name)
