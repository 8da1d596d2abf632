"""The form of a cache's files."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from realdiff.files import write_atomically

Entry = TypeVar("Entry", bound=msgspec.Struct)
_LARGEST_BYTES = 1 << 30


def read_entry(path: Path, kind: type[Entry]) -> Entry | None:
    """A damaged entry is a miss; the compression's checksum finds the damage."""
    with suppress(OSError, zlib.error, msgspec.DecodeError):
        inflater = zlib.decompressobj()
        data = inflater.decompress(path.read_bytes(), _LARGEST_BYTES)
        return msgspec.msgpack.decode(data, type=kind) if inflater.eof else None
    return None


def write_entry(path: Path, entry: msgspec.Struct) -> None:
    write_atomically(path, zlib.compress(msgspec.msgpack.encode(entry), 1))
