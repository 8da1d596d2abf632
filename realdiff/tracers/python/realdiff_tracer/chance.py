"""Seeds the shared random generators for each test: alike on both sides, and otherwise in each repeat.

Chance then shows as noise between the repeats, and never as a difference between the sides.
"""

import dis
import sys
import zlib

from .scope import HARNESS, Code

_GENERATORS = ("random", "numpy.random")
_LOADS = ("LOAD_ATTR", "LOAD_NAME", "LOAD_GLOBAL")
_SEEDING = frozenset(["seed", "setstate", "set_state"])


class Chance:
    def __init__(self, run: int) -> None:
        self.run = run
        self.is_ours = True

    def notice(self, code: Code) -> None:
        """A suite that seeds outside a test relies on the sequence that follows, so it is left alone."""
        name = code.code.co_name
        is_shared = name == "<module>" or (code.owner is HARNESS and not name.startswith("test"))
        if is_shared and not _SEEDING.isdisjoint(code.code.co_names):
            uses = (each.argval for each in dis.get_instructions(code.code) if each.opname in _LOADS)
            self.is_ours &= _SEEDING.isdisjoint(uses)

    def seed(self, test: str) -> None:
        for name in _GENERATORS if self.is_ours else ():
            module = sys.modules.get(name)
            seed = vars(module).get("seed") if module else None
            # A mock in its place is not to be called.
            if seed is not None and type(seed).__name__.endswith("method"):
                seed((zlib.crc32(test.encode()) + self.run) & 0x7FFFFFFF)
