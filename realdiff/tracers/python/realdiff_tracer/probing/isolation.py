"""Does each piece of work in a child process, under limits of time and memory, and notes how it ended."""

import json
import os
import resource
import shutil
import signal
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import PurePath
from typing import Any, NoReturn

Note = dict[str, Any]
_NOTED = 70
_MOST_TIMEOUTS = 2
_WAITING_FACTOR = 2
_LARGEST_FILE = 64 << 20
_PRIVATE = {".git", "__pycache__"}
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
    """The working folder of a call. Links let it read the project's files by their relative paths.

    Git's files and the edited source are left out, or an input such as "." would find the edit itself.
    """

    def __init__(self, folder: str, project: str, edited: Iterable[str]) -> None:
        self.folder, self._project = folder, project
        hidden = {os.path.relpath(file, project) for file in edited}
        holders = {str(parent) for file in hidden for parent in PurePath(file).parents if ".." not in parent.parts}
        self._names = {
            holder: {name for name in os.listdir(f"{project}/{holder}") if str(PurePath(holder, name)) not in hidden}
            - _PRIVATE
            for holder in {".", *holders}
            if os.path.isdir(f"{project}/{holder}")
        }

    def enter_clean(self) -> None:
        self._restore(".")
        os.chdir(self.folder)

    def leads_to_bytecode(self, folder: str) -> bool:
        """Which files have been compiled differs between the sides, and is nobody's behavior."""
        is_inside = os.path.abspath(folder).startswith(f"{os.path.realpath(self.folder)}/")
        return is_inside and os.path.isdir(f"{folder}/__pycache__")

    def _restore(self, holder: str) -> None:
        folder, wanted = f"{self.folder}/{holder}", self._names[holder]
        os.makedirs(folder, exist_ok=True)
        present = set(os.listdir(folder))
        for path in (f"{folder}/{name}" for name in present - wanted):
            if os.path.isdir(path) and not os.path.islink(path):
                shutil.rmtree(path, ignore_errors=True)
            else:
                os.unlink(path)
        for name in wanted:
            inner = name if holder == "." else f"{holder}/{name}"
            if inner in self._names:
                self._restore(inner)
            elif name not in present:
                os.symlink(f"{self._project}/{inner}", f"{folder}/{name}")
