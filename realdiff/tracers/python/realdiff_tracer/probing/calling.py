"""Makes one call from its source, and records it as the tracer would."""

import dis
import io
import sys
import time
from types import CodeType, FunctionType
from typing import Any

from ..calls import RAISE, RETURN, Call, Recorder
from ..chance import Chance
from ..monitor import DISABLE, EVENTS, claim_tool_id, monitoring
from ..nodes import Ready, identity
from ..scope import PRODUCT, Scope
from ..shared_state import may_share, slots_of
from .guard import Guard
from .hooks import HookError, Hooks
from .isolation import Note
from .naming import is_within
from .settling import MOST_ITEMS, settled, settling_of

_RAISE = dis.opmap["RAISE_VARARGS"]
_EXHAUSTION = {MemoryError: "memory", RecursionError: "recursion"}


class Caller:
    """Lives in a child, and knows the way that each call takes through the target."""

    def __init__(self, scope: Scope, recorder: Recorder, guard: Guard, hooks: Hooks, target: str) -> None:
        self._scope, self._recorder, self._guard, self._hooks = scope, recorder, guard, hooks
        self._file, _, self._qualname = target.partition("::")
        self._call: Call | None = None
        self._lines: set[int] = set()
        self._branches: set[int] = set()
        self._ran: set[str] = set()
        self._entry: CodeType | None = None
        self.is_building = False
        self._tool = claim_tool_id()
        monitoring.register_callback(self._tool, EVENTS.PY_START, self._started)
        monitoring.register_callback(self._tool, EVENTS.LINE, lambda code, line: self._lines.add(line))
        monitoring.register_callback(self._tool, EVENTS.BRANCH, self._branched)
        monitoring.set_events(self._tool, EVENTS.PY_START)
        guard.on_write = self._wrote

    def _started(self, running: CodeType, offset: int) -> object:
        frame = sys._getframe(1)
        owner, file = self._scope.owner_of(running.co_filename)
        if owner is not PRODUCT:
            self._guard.notice_call(frame)
            return DISABLE
        code = self._scope.codes.get(identity(running)) or self._scope.discover(running, frame.f_globals)
        assert code is not None
        is_target = file == self._file and is_within(running, self._qualname)
        if not code.events:
            code.stateful = bool(code.name) and may_share(self._scope, code, frame.f_globals)
            code.events = EVENTS.BRANCH | (EVENTS.LINE if is_target else 0)
            if is_target or code.role or running is self._entry:
                monitoring.set_local_events(self._tool, running, code.events)
        if self._call is not None:
            self._call.causes.update(code.causes)
            self._ran.update([code.name] if code.role else [])
            if code.stateful:
                self._recorder.touch(self._call, slots_of(self._scope, code, frame.f_globals))
        return None if code.role or code.stateful else DISABLE

    def _branched(self, code: CodeType, source: int, destination: int) -> None:
        self._branches.add(hash((code.co_firstlineno, source, destination)) & 0xFFFFFFFF)

    def _wrote(self, path: str) -> None:
        if self._call is not None and self._call.effects is not None and "__pycache__" not in path:
            self._call.effects.files.setdefault(path, 0)

    def run(self, example: dict[str, Any], function: FunctionType) -> Note:
        self._entry, began = function.__code__, time.process_time()
        self._lines.clear()
        Chance(example["run"]).seed("")
        sys.stdout = sys.stderr = io.StringIO()
        space: dict[str, Any] = {"__name__": "example"}
        self.is_building = True
        try:
            with self._guard.armed():
                exec(example["setup"], space)
        except BaseException as error:
            return {"stopped": "unbuilt", "detail": describe_error(error)}
        self.is_building = False
        try:
            note = self._record(example, function, space)
        except HookError as error:
            return {"stopped": "hook", "detail": str(error)}
        return note | {"seconds": time.process_time() - began}

    def _record(self, example: dict[str, Any], function: FunctionType, space: dict[str, Any]) -> Note:
        recorder, running = self._recorder, function.__code__
        code = self._scope.codes.get(identity(running)) or self._scope.discover(running, function.__globals__)
        assert code is not None
        arguments = {name: space[variable] for name, variable in example["variables"].items()}
        call = Call(code, 1)
        call.seed = call.direct = call.valued = call.kept = call.ordered = True
        recorder.allowances.clear()
        recorder.enter_with(call, arguments)
        recorder.collect_effects(call)
        for seen in (self._lines, self._branches, self._ran):
            seen.clear()
        self._call = call
        with self._guard.armed():
            settling = ""
            try:
                result = eval(example["call"], space)
                settling = settling_of(result)
                ending, result = RETURN, settled(result, settling)
            except BaseException as error:
                ending, result = RAISE, error
            self._call = None
            note: Note = {"lines": sorted(self._lines), "branches": sorted(self._branches), "ran": sorted(self._ran)}
            if ending == RETURN:
                result = self._hooks.normalize(code.name.partition("::")[2], result)
        if ending == RAISE and type(result) in _EXHAUSTION:
            return {"stopped": _EXHAUSTION[type(result)]}
        is_cut = False
        if ending == RAISE:
            note |= {"raised": type(result).__name__, "is_deliberate": self._is_deliberate(result)}
        elif settling.endswith("iterator") and type(result) is list:
            is_cut = len(result) >= MOST_ITEMS
            result = Ready(("list", "iterator", None, result))
        recorder.writer.emit({"e": "begin", "test": example["id"]})
        recorder.leave_with(call, arguments, ending, result)
        recorder.writer.emit({"e": "end", "test": example["id"], "slot": "", "result": "passed", "seconds": 0})
        recorder.writer.flush()
        return note | {"settling": settling, "is_partial": is_cut or bool(call.partial)}

    def _is_deliberate(self, error: BaseException) -> bool:
        """Whether the product raised it with a statement, as opposed to an operation that failed."""
        last = error.__traceback__
        while last is not None and last.tb_next is not None:
            last = last.tb_next
        if last is None:
            return False
        code = last.tb_frame.f_code
        return self._scope.owner_of(code.co_filename)[0] is PRODUCT and code.co_code[last.tb_lasti] == _RAISE


def describe_error(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}"[:300]
    except Exception:
        return type(error).__name__
