"""Writes this process's trace file, with whatever differs from run to run by accident taken out."""

import contextlib
import json
import marshal
import math
import os
import re
from hashlib import blake2b
from typing import Any

from .plan import Plan

FLUSH_BYTES = 1 << 20
EXIT_CANNOT_WRITE = 74


class Normaliser:
    """Replaces checkout paths, temporary names and object addresses."""

    def __init__(self, plan: Plan) -> None:
        self.trees = os.fsencode(plan.trees)
        self.checkout = re.compile(re.escape(self.trees) + rb"/\w+/src").sub
        self.temporary = re.compile(re.escape(self.trees) + rb"/\w+/tmp(?:/pytest-of-[^/\"]+/pytest-\d+)?").sub
        self.random_name = re.compile(rb"(<tmp>/[\w./-]*?tmp)[a-z0-9_]{8}").sub
        self.address = re.compile(rb"( at 0x| id=')[0-9a-fA-F]{7,16}(?=[>' ,;)])").sub

    def __call__(self, data: bytes) -> bytes:
        if self.trees in data:
            data = self.random_name(rb"\1", self.temporary(b"<tmp>", self.checkout(b"<root>", data)))
        if b" at 0x" in data or b" id='" in data:
            data = self.address(rb"\1...", data)
        return data

    def text(self, text: str) -> str:
        return self(text.encode(errors="backslashreplace")).decode()


class Writer:
    def __init__(self, plan: Plan) -> None:
        # Tests patch these modules, and some tools patch every other module's globals too.
        self.open, self.write, self.close, self.getpid, self.exit = os.open, os.write, os.close, os.getpid, os._exit
        self.pread, self.urandom, self.marshal = os.pread, os.urandom, marshal.dumps
        self.encode = json.JSONEncoder(
            ensure_ascii=False, check_circular=False, allow_nan=False, separators=(",", ":")
        ).encode
        self.escape_surrogates = re.compile("[\ud800-\udfff]").sub
        self.normalise = Normaliser(plan)
        self.folder = plan.output
        self.reopen()

    def reopen(self) -> None:
        """Begin a file of this process's own. It is opened only while written, as tests close descriptors."""
        self.path = f"{self.folder}/{self.getpid()}-{self.urandom(3).hex()}.ndjson"
        self.lines: list[bytes] = []
        self.size = 0
        self.emit({"e": "hello", "version": 1, "language": "python"})

    def digest(self, value: Any) -> int:
        # Version 2 of the format has no back-references, so string identity plays no part.
        return int.from_bytes(blake2b(self.normalise(self.marshal(value, 2)), digest_size=7).digest())

    def emit(self, event: dict[str, Any]) -> None:
        try:
            text = self.encode(event)
        except ValueError:
            text = self.encode(_spell_numbers(event))
        try:
            line = text.encode()
        except UnicodeEncodeError:
            line = self.escape_surrogates(lambda found: f"\\\\u{ord(found[0]):x}", text).encode()
        self.lines.append(self.normalise(line) + b"\n")
        self.size += len(line)
        if self.size > FLUSH_BYTES:
            self.flush()

    def flush(self) -> None:
        lines, self.lines, self.size = self.lines, [], 0
        if lines:
            self._write(self.path, b"".join(lines), os.O_APPEND)

    def publish_test(self, test: str) -> None:
        """Tell child processes, old and new, which test they work for."""
        self._write(f"{self.folder}/current", test.encode() + b"\0", 0)

    def published_test(self) -> str | None:
        with contextlib.suppress(OSError):
            descriptor = self.open(f"{self.folder}/current", os.O_RDONLY)
            try:
                return self.pread(descriptor, 1 << 16, 0).partition(b"\0")[0].decode(errors="replace") or None
            finally:
                self.close(descriptor)
        return None

    def _write(self, path: str, data: bytes, flags: int) -> None:
        try:
            descriptor = self.open(path, os.O_WRONLY | os.O_CREAT | flags, 0o600)
            try:
                while data:
                    data = data[self.write(descriptor, data) :]
            finally:
                self.close(descriptor)
        except OSError:
            # Going on would leave a trace with a silent hole in it.
            self.exit(EXIT_CANNOT_WRITE)


def _spell_numbers(value: Any) -> Any:
    """JSON has no spelling for NaN and the infinities, and Python has no decimal one for huge integers."""
    if isinstance(value, float) and not math.isfinite(value):
        return {"number": repr(value)}
    if isinstance(value, int) and value.bit_length() > 10_000:
        return {"number": hex(value)}
    if isinstance(value, list | tuple):
        return [_spell_numbers(item) for item in value]
    if isinstance(value, dict):
        return {key: _spell_numbers(item) for key, item in value.items()}
    return value
