"""Finds the fields that a class fills on demand: `if self._size is None: self._size = ...; return self._size`."""

import dis
import opcode
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any

_STORE_ATTR = opcode.opmap["STORE_ATTR"]
_TESTS = ("POP_JUMP_IF", "TO_BOOL")
_known: dict[tuple[str, int], set[str]] = {}


def lazy_fields(namespace: dict[str, Any]) -> set[str]:
    getters = (held.fget if type(held) is property else held for held in list(namespace.values()))
    codes = (getter.__code__ for getter in getters if type(getter) is FunctionType)
    return set().union(*(_filled_by(code) for code in codes if code.co_argcount == 1))


def _filled_by(code: CodeType) -> set[str]:
    key = (code.co_filename, code.co_firstlineno)
    if key not in _known:
        steps = list(dis.get_instructions(code)) if _STORE_ATTR in code.co_code[::2] else []
        loads = [(step.argval, after.opname) for step, after in pairwise(steps) if step.opname == "LOAD_ATTR"]
        stored = {step.argval for step in steps if step.opname == "STORE_ATTR"}
        tested = {name for name, after in loads if after.startswith(_TESTS)}
        _known[key] = stored & tested & {name for name, after in loads if after == "RETURN_VALUE"}
    return _known[key]
