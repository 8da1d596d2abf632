"""Stops generated inputs from acting on the world. It sees what goes through Python, and is no sandbox."""

import _thread
import fcntl
import functools
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any, NoReturn

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# For each event, the positions of the paths that it alters, each with that of the folder that it is relative to.
_ALTERS: dict[str, tuple[tuple[int, int | None], ...]] = {
    "os.chflags": ((0, None),),
    "os.chmod": ((0, 2),),
    "os.chown": ((0, 3),),
    "os.link": ((0, 2), (1, 3)),
    "os.mkdir": ((0, 2),),
    "os.remove": ((0, 1),),
    "os.removexattr": ((0, None),),
    "os.rename": ((0, 2), (1, 3)),
    "os.rmdir": ((0, 1),),
    "os.setxattr": ((0, None),),
    "os.symlink": ((1, 2),),
    "os.truncate": ((0, None),),
    "os.utime": ((0, 3),),
    "shutil.rmtree": ((0, 1),),
    "dbm.open": ((0, None),),
}
_FORBIDDEN = {
    **dict.fromkeys(["os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn"], "starts a process"),
    **dict.fromkeys(["os.system", "subprocess.Popen", "webbrowser.open"], "starts a process"),
    **dict.fromkeys(["os.kill", "os.killpg"], "signals a process"),
    **dict.fromkeys(["socket.__new__", "socket.bind", "socket.connect", "socket.sendto"], "opens a socket"),
    **dict.fromkeys(["socket.getaddrinfo", "socket.gethostbyaddr", "socket.gethostbyname"], "opens a socket"),
    **dict.fromkeys(["socket.getnameinfo", "syslog.syslog"], "opens a socket"),
}
_LISTING = ("os.listdir", "os.scandir")
_WATCHED = frozenset([*_ALTERS, *_FORBIDDEN, *_LISTING, "open", "sqlite3.connect"])
# These drivers connect in native code, which raises no audit event.
_NATIVE_CLIENTS = frozenset(
    "psycopg psycopg2 MySQLdb pyodbc oracledb cx_Oracle pymssql grpc zmq pycurl confluent_kafka ldap".split()
)
_CONNECTING = frozenset("connect Connect Connection insecure_channel secure_channel initialize".split())


class Guard:
    def __init__(self, is_product: Callable[[str], bool], stop: Callable[[str], NoReturn]) -> None:
        """`stop` ends the process, as an exception could be caught and the effect tried in another way."""
        self._is_product, self._stop = is_product, stop
        self.is_armed = False
        self.folders: tuple[str, ...] = ()
        """Where writing is allowed."""
        self.on_write: Callable[[str], None] = lambda path: None
        self.on_listing: Callable[[str], None] = lambda folder: None
        self._forbids = True

    def install(self, forbids: bool) -> None:
        self._forbids = forbids
        sys.addaudithook(lambda event, arguments: self._audit(event, arguments) if event in _WATCHED else None)
        # These raise no event, or one that leaves out the folder.
        self._precede(os, "open", self._before_open)
        for name in ("mkfifo", "mknod"):
            self._precede(os, name, lambda path, *_, dir_fd=None, **named: self._write(path, dir_fd))
        self._precede(__import__("_posixsubprocess"), "fork_exec", lambda *_: self._forbid("starts a process"))

    @contextmanager
    def armed(self) -> Iterator[None]:
        self.is_armed = True
        try:
            yield
        finally:
            # A thread that the call left behind may act at any time.
            self.is_armed = _thread._count() > 0

    def _precede(self, module: Any, name: str, check: Callable[..., object]) -> None:
        original = getattr(module, name)

        @functools.wraps(original)
        def checked(*arguments: Any, **named: Any) -> Any:
            check(*arguments, **named)
            return original(*arguments, **named)

        setattr(module, name, checked)
        if original in os.supports_dir_fd:
            os.supports_dir_fd.add(checked)

    def _before_open(self, path: Any, flags: int, mode: int = 0, *, dir_fd: int | None = None) -> None:
        if dir_fd is not None and flags & _WRITING:
            self._write(path, dir_fd)

    def notice_call(self, frame: FrameType) -> None:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package in _NATIVE_CLIENTS and frame.f_code.co_name in _CONNECTING:
            self._forbid("opens a socket")

    def cut_inherited(self) -> None:
        """A log file or a connection that was opened on import would take writes with no event."""
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in map(int, os.listdir("/dev/fd") if self._forbids else ()):
            with suppress(OSError):
                is_writable = fcntl.fcntl(descriptor, fcntl.F_GETFL) & (os.O_WRONLY | os.O_RDWR)
                if descriptor > 2 and is_writable and not stat.S_ISFIFO(os.fstat(descriptor).st_mode):
                    os.dup2(nowhere, descriptor)
        os.close(nowhere)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.is_armed:
            return
        if event == "open":
            if arguments[2] & _WRITING and not isinstance(arguments[0], int):
                self.on_write(self._write(arguments[0], None))
        elif event in _LISTING:
            if not (isinstance(arguments[0], int) or self._is_part_of_loading()):
                self.on_listing(os.fsdecode(arguments[0] or "."))
        elif event == "sqlite3.connect":
            name = os.fsdecode(arguments[0]).removeprefix("file:")
            if name and ":memory:" not in name and "mode=memory" not in name and "mode=ro" not in name:
                self._write(name.partition("?")[0], None)
        elif event in _ALTERS:
            for path, folder in _ALTERS[event]:
                self._write(arguments[path], None if folder is None else arguments[folder])
        # An event loop wakes itself through a pair of sockets that lead nowhere else.
        elif not any(frame.f_code.co_name == "socketpair" for frame in _frames()):
            self._forbid(_FORBIDDEN[event])

    def _write(self, name: Any, folder: int | None) -> str:
        path = f"/dev/fd/{name}" if isinstance(name, int) else os.fsdecode(name)
        if folder is not None and folder >= 0:
            path = os.path.join(f"/dev/fd/{folder}", path)
        path = os.path.realpath(path)
        if path != os.devnull and not f"{path}/".startswith(self.folders):
            self._forbid(f"writes to {path}")
        return path

    def _forbid(self, effect: str) -> None:
        if self.is_armed and self._forbids and not self._is_part_of_loading():
            self._stop(effect)

    def _is_part_of_loading(self) -> bool:
        """What a dependency does as it is imported, or the import system itself, owes nothing to the input."""
        for frame in _frames():
            if self._is_product(frame.f_code.co_filename):
                return False
            if frame.f_code.co_filename.startswith("<frozen importlib"):
                return True
        return False


def _frames() -> list[FrameType]:
    frames = [sys._getframe(1)]
    while frames[-1].f_back:
        frames.append(frames[-1].f_back)
    return frames
