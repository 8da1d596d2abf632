"""What a call does besides returning: its output, its I/O and the shared state that it writes."""

import opcode
import os
import stat
from collections.abc import Callable
from typing import Any

from .nodes import Node
from .output import MOST_BYTES, Mark, Streams
from .scope import Code
from .shapes import module_of, qualname_of
from .shared_state import Slot

# Audit events that act on the world, with the positions of the arguments that say on what.
AUDITED = {
    "os.remove": (0,),
    "os.rmdir": (0,),
    "os.mkdir": (0,),
    "os.rename": (0, 1),
    "os.symlink": (0, 1),
    "os.chmod": (0, 1),
    "os.chdir": (0,),
    "os.putenv": (0, 1),
    "os.unsetenv": (0,),
    "os.system": (0,),
    "subprocess.Popen": (1,),
    "socket.connect": (),
    "socket.sendto": (),
    "http.client.send": (1,),
    "smtplib.send": (1,),
}
IO_METHODS = frozenset(["write", "writelines", "send", "sendall", "execute", "executemany", "executescript"])
IO_MODULES = ("_socket", "socket", "_ssl", "sqlite3", "_io", "psycopg2")
MOST_EFFECTS = 10_000
_CONTAINS = opcode.opmap["CONTAINS_OP"]
_LOOKUPS = ("get", "setdefault", "KeyError")
_WRITING_SQL = ("insert", "update", "delete", "replace", "merge", "create", "drop", "alter", "truncate")


class Effects:
    """Collects for one call, its callees included."""

    __slots__ = ("actions", "before", "budget", "files", "marks", "printed")

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.before: dict[str, tuple[Slot, int, list[Node] | None, Any]] = {}
        self.actions: list[Any] = []
        self.files: dict[str, int] = {}
        self.marks: list[Mark] = []
        self.printed = ""

    def resume(self, streams: Streams) -> None:
        self.marks = streams.marks()

    def pause(self, streams: Streams) -> None:
        self.printed += streams.since(self.marks)
        self.marks = []

    def act(self, action: Any) -> None:
        if len(self.actions) < MOST_EFFECTS:
            self.actions.append(action)


class Files:
    def __init__(self) -> None:
        self.open, self.pread, self.close, self.stat = os.open, os.pread, os.close, os.stat

    def size(self, path: str) -> int:
        try:
            return self.stat(path).st_size
        except (OSError, ValueError):
            return 0

    def written(self, path: str, start: int) -> str | None:
        try:
            if not stat.S_ISREG(self.stat(path).st_mode):
                return None
            descriptor = self.open(path, os.O_RDONLY)
        except (OSError, ValueError):
            return None
        try:
            return self.pread(descriptor, MOST_BYTES, start).decode(errors="backslashreplace")
        finally:
            self.close(descriptor)


def io_method(function: Any, receiver: Any, is_standard_stream: Callable[[Any], bool]) -> tuple[str, Any] | None:
    """The name and receiver of a C method that sends data out of the process, which raises no audit event."""
    cls = type(function)
    if cls is type(len):
        receiver = function.__self__
    elif cls is not type(str.join):
        return None
    owner = type(receiver)
    if function.__name__ not in IO_METHODS or not module_of(owner).startswith(IO_MODULES):
        return None
    if qualname_of(owner) in ("StringIO", "BytesIO") or is_standard_stream(receiver):
        return None
    return f"{qualname_of(owner)}.{function.__name__}", receiver


def written_sql(statement: Any) -> str | None:
    """A statement that changes data, without its layout. A query is no effect, as reading a file is none."""
    words = statement.split() if type(statement) is str else []
    return " ".join(words) if words and words[0].lower() in _WRITING_SQL else None


def fill_of(value: Any) -> int:
    return -1 if value is None else len(value) if type(value) is dict else 0


def is_memo(code: Code, label: str, value: Any, fill_before: int, result: Any, arguments: list[Any]) -> bool:
    """Whether a write only stored what the call worked out and returned, in a place that was empty."""
    if "cache" in label.lower() or "memo" in label.lower().replace("memory", ""):
        return True
    if result is None or any(result is argument for argument in arguments if type(result) is not int):
        return False
    if type(value) is dict and len(value) > max(fill_before, 0):
        looks_first = _CONTAINS in code.code.co_code[::2] or not code.names.isdisjoint(_LOOKUPS)
        return value is result or (looks_first and next(reversed(value.values())) is result)
    return fill_before == -1 and value is result
