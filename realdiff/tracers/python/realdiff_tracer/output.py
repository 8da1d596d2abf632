"""What a call prints, found by reading back the standard streams, which are never replaced or wrapped."""

import io
import os
import sys
import weakref
from collections.abc import Callable
from typing import Any

from .shapes import mro_of, namespace_of

MOST_BYTES = 1 << 20


class Tap:
    """Reads one text stream through its base types, so that none of a subclass's code runs."""

    def __init__(self, stream: Any, store: Any, base: Any, flush: Callable[[Any], object] | None) -> None:
        self.stream, self.store = weakref.ref(stream), weakref.ref(store)
        self.base, self.tell, self.flush = base, base.tell, flush

    def fileno(self) -> int:
        descriptor: int = self.base.fileno(self.store())
        return descriptor

    def position(self) -> int:
        try:
            if self.flush:
                self.flush(self.stream())
            position: int = self.tell(self.store())
        except (OSError, ValueError, TypeError):
            return -1
        return position


Mark = tuple[Tap, int]


class Streams:
    def __init__(self) -> None:
        self.pread = os.pread
        self.text, self.wrapper, self.memory, self.file = io.StringIO, io.TextIOWrapper, io.BytesIO, io.FileIO
        self.buffered = (io.BufferedWriter, io.BufferedRandom)
        self.taps: list[Tap] = []

    def marks(self) -> list[Mark]:
        """Where each readable standard stream ends now."""
        taps, out, err = self.taps, sys.stdout, sys.stderr
        if len(taps) != 2 or taps[0].stream() is not out or taps[1].stream() is not err:
            taps = self.taps = [tap for tap in map(self._tap, (out,) if out is err else (out, err)) if tap]
        return [(tap, tap.position()) for tap in taps]

    def since(self, marks: list[Mark]) -> str:
        printed = ""
        for tap, start in marks:
            end = tap.position()
            if end > start >= 0:
                printed += self._read(tap, start, min(end, start + MOST_BYTES))
        return printed

    def _tap(self, stream: Any) -> Tap | None:
        if issubclass(type(stream), self.text):
            return Tap(stream, stream, self.text, None)
        if not issubclass(type(stream), self.wrapper):
            return None
        buffer = vars(self.wrapper)["buffer"].__get__(stream)
        store = buffer.raw if type(buffer) in self.buffered else buffer
        base = next((base for base in (self.memory, self.file) if issubclass(type(store), base)), None)
        if base is None:
            return None
        holds_back = store is not buffer or not vars(self.wrapper)["write_through"].__get__(stream)
        return Tap(stream, store, base, self.wrapper.flush if holds_back and not _overrides_writing(buffer) else None)

    def _read(self, tap: Tap, start: int, end: int) -> str:
        try:
            if tap.base is self.file:
                data = self.pread(tap.fileno(), end - start, start)
            else:
                data = tap.base.getvalue(tap.store())[start:end]
        except (OSError, ValueError):
            return ""
        return data if isinstance(data, str) else data.decode(errors="replace")


def _overrides_writing(buffer: Any) -> bool:
    methods = (namespace_of(base).get(name) for base in mro_of(type(buffer)) for name in ("write", "flush"))
    return any(type(method) is type(_overrides_writing) for method in methods)
