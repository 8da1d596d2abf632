"""Watches the process touch the world: files read and written, programs started, data sent, lines logged."""

import os
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from .calls import Call
from .effects import AUDITED, io_method, written_sql
from .nodes import identity
from .scope import HARNESS
from .tracing import Tracing

_WRITING = os.O_WRONLY | os.O_RDWR
_LISTINGS = frozenset(["os.listdir", "os.scandir"])
_WATCHED = frozenset([*AUDITED, *_LISTINGS, "open", "sqlite3.connect"])
_PATH_TYPES = ("PosixPath", "Path", "PurePosixPath")


class World:
    def __init__(self, tracing: Tracing, guard: Callable[[Exception], None]) -> None:
        self.tracing, self.guard = tracing, guard
        self.plan, self.scope, self.stack, self.recorder = tracing.plan, tracing.scope, tracing.stack, tracing.recorder
        self.absolute, self.getframe, self.decode = os.path.abspath, sys._getframe, os.fsdecode
        self.watches_reads = bool(self.plan.files or self.plan.test_data or self.plan.reach or self.plan.shards > 1)
        self.on_shared_file: Callable[[str], None] = lambda file: None
        # A connection has one trace callback, and the subject's own comes first.
        self.may_trace_sqlite = True
        self.opened: set[str] = set()
        self.muted: dict[int, list[Call]] = {}

    def audit_hook(self) -> Callable[[str, tuple[Any, ...]], None]:
        watched, handle = _WATCHED, self._audit

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in watched:
                handle(event, arguments)

        return hook

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not (self.tracing.open_seeds or self.watches_reads):
            return
        try:
            frame = self.getframe(2)
            if frame.f_globals.get("__package__") == __package__:
                return
            if event in AUDITED:
                if not frame.f_code.co_filename.startswith("<frozen importlib"):
                    self._act(frame, [event, *(arguments[position] for position in AUDITED[event])])
            elif path := self._path(arguments[0]):
                if event == "open" and arguments[2] & _WRITING:
                    self._write(frame, path, appending=not arguments[2] & os.O_TRUNC)
                else:
                    self._read(frame, path, listing=event in _LISTINGS)
        except Exception as error:
            self.guard(error)

    def _path(self, name: Any) -> str | None:
        if type(name) in (str, bytes) or type(name).__name__ in _PATH_TYPES:
            try:
                return self.absolute(self.decode(name))
            except OSError:
                return None
        return None

    def _read(self, frame: FrameType, path: str, listing: bool) -> None:
        file = self.scope.relative(path) if self.watches_reads else None
        if file is None or frame.f_code.co_filename.startswith("<frozen importlib"):
            return
        self.opened.add(file + "/" if listing else file)
        if listing:
            causes = tuple(name for name in self.plan.files if name.rpartition("/")[0] == file)
        else:
            causes = (file,) if file in self.plan.files else ()
        if file in self.plan.test_data:
            self.recorder.summary.test_data = True
        if causes and (callers := list(self.stack.callers(frame))):
            self.tracing.reach(iter(callers), causes, nearest=True)
            if callers[0][0].owner is HARNESS:
                self.recorder.summary.test_data = True

    def _collectors(self, frame: FrameType) -> list[Call]:
        return self.stack.collectors(frame) if self.tracing.open_seeds and not self.muted else []

    def _write(self, frame: FrameType, path: str, appending: bool) -> None:
        if "__pycache__" not in path:
            file = self.scope.relative(path)
            if file and not file.startswith(".") and "/." not in file and next(self.stack.callers(frame), None):
                self.on_shared_file(file)
            for call in self._collectors(frame):
                if call.effects is not None and path not in call.effects.files:
                    call.effects.files[path] = self.recorder.files.size(path) if appending else 0

    def _act(self, frame: FrameType, action: list[Any]) -> None:
        for call in self._collectors(frame):
            if call.effects is not None:
                call.effects.act(action)

    def called(self, frame: FrameType, function: Any, first_argument: Any) -> None:
        found = io_method(function, first_argument, self._is_standard_stream)
        if found is None:
            return
        method, receiver = found
        code = self.scope.codes[identity(frame.f_code)]
        if type(receiver).__module__ == "sqlite3" and self.may_trace_sqlite:
            getattr(receiver, "connection", receiver).set_trace_callback(self._sqlite_statement)
        elif code.role:
            # How an edited member splits its writes is its own affair.
            for call in self._collectors(frame):
                if call.effects is not None and [method] not in call.effects.actions:
                    call.effects.act([method])
        elif self._collectors(frame):
            variables = {} if "locals" in code.names else frame.f_locals
            names = [name for name in code.parameters()[0] if name != "self" and name in variables]
            self._act(frame, [method, *(variables[name] for name in names)])

    def _sqlite_statement(self, statement: str) -> None:
        if self.tracing.open_seeds and (sql := written_sql(statement)):
            self._act(self.getframe(1), ["sql", sql])

    def sent_to_database(self, frame: FrameType, statement: Any, parameters: Any) -> None:
        if self.tracing.open_seeds and (sql := written_sql(statement)):
            self._act(frame, ["sql", sql, parameters])

    def _is_standard_stream(self, stream: Any) -> bool:
        return stream is sys.stdout or stream is sys.stderr

    def mute(self, frame: FrameType) -> None:
        """A log record or a warning is on its way out, which is no output."""
        if calls := self._collectors(frame):
            self.muted[identity(frame)] = calls
            for call in calls:
                if call.effects is not None:
                    call.effects.pause(self.recorder.streams)

    def unmute(self, key: int) -> None:
        for call in self.muted.pop(key, ()):
            if call.effects is not None:
                call.effects.resume(self.recorder.streams)
