"""What a call prints, found by reading back the standard streams, which are never replaced or wrapped."""

import io
import os
import sys
from typing import Any

from .shapes import mro_of, namespace_of

MOST_BYTES = 1 << 20
Mark = tuple[Any, int]


class Streams:
    def __init__(self) -> None:
        self.pread = os.pread
        self.text, self.wrapper, self.memory, self.file = io.StringIO, io.TextIOWrapper, io.BytesIO, io.FileIO
        self.buffered = (io.BufferedWriter, io.BufferedRandom)
        self.unreadable: Any = None

    def marks(self) -> list[Mark]:
        """Where each readable standard stream ends now."""
        marks: list[Mark] = []
        for stream in (sys.stdout, sys.stderr):
            if stream is not self.unreadable:
                try:
                    store = self._store(stream)
                    if store is not None and not (marks and marks[0][0] is store):
                        marks.append((store, self._position(store)))
                except (OSError, ValueError):
                    self.unreadable = stream
        return marks

    def since(self, marks: list[Mark]) -> str:
        printed = ""
        for store, start in marks:
            try:
                end = min(self._position(store), start + MOST_BYTES)
                if end > start:
                    printed += self._read(store, start, end)
            except (OSError, ValueError):
                continue
        return printed

    def _store(self, stream: Any) -> Any:
        cls = type(stream)
        if issubclass(cls, self.text):
            return stream
        if not issubclass(cls, self.wrapper):
            return None
        return stream if self._bottom(stream) is not None else None

    def _bottom(self, stream: Any) -> Any:
        buffer = self.wrapper.buffer.__get__(stream)
        if type(buffer) in self.buffered:
            buffer = buffer.raw
        return buffer if issubclass(type(buffer), (self.memory, self.file)) else None

    def _position(self, store: Any) -> int:
        if issubclass(type(store), self.text):
            return self.text.tell(store)
        buffer = self.wrapper.buffer.__get__(store)
        if type(buffer) is not self.file and not _overrides_writing(type(buffer)):
            self.wrapper.flush(store)
        bottom = self._bottom(store)
        return (self.memory if issubclass(type(bottom), self.memory) else self.file).tell(bottom)

    def _read(self, store: Any, start: int, end: int) -> str:
        if issubclass(type(store), self.text):
            return self.text.getvalue(store)[start:end]
        bottom = self._bottom(store)
        if issubclass(type(bottom), self.memory):
            data = self.memory.getvalue(bottom)[start:end]
        else:
            data = self.pread(self.file.fileno(bottom), end - start, start)
        return data.decode(errors="replace")


def _overrides_writing(cls: type) -> bool:
    methods = (namespace_of(base).get(name) for base in mro_of(cls) for name in ("write", "flush"))
    return any(type(method) is type(_overrides_writing) for method in methods)
