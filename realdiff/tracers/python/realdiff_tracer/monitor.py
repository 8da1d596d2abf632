"""The sys.monitoring callbacks. None of them may raise into the program, or switch off an event that is needed."""

import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .calls import RAISE, RETURN, UNFINISHED, Recorder
from .effects import IO_METHODS
from .nodes import identity
from .plan import Plan
from .scope import DEPENDENCY, HARNESS, PRODUCT, Code, Scope
from .shared_state import may_share
from .tracing import Tracing
from .world import World

monitoring = sys.monitoring
EVENTS, DISABLE = monitoring.events, monitoring.DISABLE
_EXITS = EVENTS.PY_RETURN | EVENTS.PY_YIELD | EVENTS.PY_RESUME
Hook = Callable[[FrameType], object]

_LOGGING = [
    ("Logger.handle", "/logging/__init__.py"),
    ("_showwarnmsg", "warnings.py"),
    ("Handler.emit", "/loguru/_handler.py"),
    ("BoundLoggerBase._proxy_to_logger", "/structlog/_base.py"),
]
_TASK_MAKERS = [
    ("BaseEventLoop.create_task", "/asyncio/base_events.py", "coro"),
    ("create_task", "/asyncio/tasks.py", "coro"),
    ("ensure_future", "/asyncio/tasks.py", "coro_or_future"),
]
_DATABASES = [
    ("CursorWrapper._execute", "/django/db/backends/utils.py", "sql", "params"),
    ("CursorWrapper._executemany", "/django/db/backends/utils.py", "sql", "param_list"),
    ("DefaultDialect.do_execute", "/sqlalchemy/engine/default.py", "statement", "parameters"),
    ("DefaultDialect.do_executemany", "/sqlalchemy/engine/default.py", "statement", "parameters"),
    ("Database.execute_sql", "/peewee.py", "sql", "params"),
    ("Cursor.execute", "/psycopg/cursor.py", "query", "params"),
]
_JOBS = [
    ("/threading.py", "Thread.start", "Thread._bootstrap_inner"),
    ("/futures/thread.py", "_WorkItem.__init__", "_WorkItem.run"),
]


def claim_tool_id() -> int:
    # 0, 1, 2 and 5 are reserved for debuggers, coverage, profilers and optimisers.
    tool = next(tool for tool in (4, 3, 2) if monitoring.get_tool(tool) is None)
    monitoring.use_tool_id(tool, "realdiff")
    return tool


class Monitor:
    def __init__(self, plan: Plan, scope: Scope, recorder: Recorder, gap: Callable[[str, str], None]) -> None:
        self.plan, self.scope, self.recorder, self.gap = plan, scope, recorder, gap
        self.codes, self.getframe = scope.codes, sys._getframe
        self.tool = -1
        self.tracing = Tracing(plan, scope, recorder, lambda code: self._listen(code, _EXITS))
        self.open = self.tracing.stack.open
        self.world = World(self.tracing, self._failed)
        self.hooks: dict[str, list[tuple[str, Hook]]] = {}
        self.on_discovery: list[Callable[[Code], None]] = []
        self.dozed = False
        self._hook_libraries()

    def hook(self, qualname: str, file_suffix: str, action: Hook) -> None:
        """Run `action` whenever that function of a library starts."""
        self.hooks.setdefault(qualname, []).append((file_suffix, action))

    def _hook_libraries(self) -> None:
        stack = self.tracing.stack
        for qualname, file in _LOGGING:
            self.hook(qualname, file, self._logging)
        for qualname, file, name in _TASK_MAKERS:
            self.hook(qualname, file, _with_local(stack.note_task, name))
        for qualname, file, *names in _DATABASES:
            self.hook(qualname, file, _with_local(self.world.sent_to_database, *names))
        for file, made, started in _JOBS:
            self.hook(made, file, _with_local(stack.note_job, "self"))
            self.hook(started, file, _with_local(stack.start_job, "self"))

    def _logging(self, frame: FrameType) -> None:
        if self.tracing.open_seeds:
            monitoring.set_local_events(self.tool, frame.f_code, EVENTS.PY_RETURN)
            self.world.mute(frame)

    def install(self) -> None:
        callbacks: dict[int, Callable[..., object]] = {
            EVENTS.PY_START: self._started,
            EVENTS.PY_RETURN: self._returned,
            EVENTS.PY_YIELD: self._yielded,
            EVENTS.PY_RESUME: self._resumed,
            EVENTS.PY_UNWIND: self._unwound,
            EVENTS.CALL: self._called,
        }
        self.tool = claim_tool_id()
        for event, callback in callbacks.items():
            monitoring.register_callback(self.tool, event, callback)
        monitoring.set_events(self.tool, EVENTS.PY_START | EVENTS.PY_UNWIND)
        sys.addaudithook(self.world.audit_hook())

    def wake(self) -> None:
        """Hear again from the members that were switched off."""
        if self.dozed:
            self.dozed = False
            monitoring.restart_events()

    def _listen(self, code: Code, events: int) -> None:
        if code.events & events != events:
            code.events |= events
            monitoring.set_local_events(self.tool, code.code, code.events)

    def _failed(self, error: Exception) -> None:
        self.gap("unread", type(error).__name__)

    def _discover(self, running: CodeType, frame: FrameType) -> Code | None:
        code = self.scope.discover(running, frame.f_globals)
        if running.co_name == "<module>":
            self._check_origin(running, frame, code)
        if code is None:
            return None
        if "set_trace_callback" in code.names:
            self.world.may_trace_sqlite = False
        if code.owner is PRODUCT and code.name:
            code.stateful = may_share(self.scope, code, frame.f_globals)
            if not code.names.isdisjoint(IO_METHODS):
                self._listen(code, EVENTS.CALL)
        for listener in self.on_discovery if code.owner in (PRODUCT, HARNESS) else ():
            listener(code)
        return code

    def _check_origin(self, running: CodeType, frame: FrameType, code: Code | None) -> None:
        if code is None or code.owner is DEPENDENCY:
            name, file = frame.f_globals.get("__name__"), running.co_filename
            ours = type(name) is str and name in self.plan.modules and file.endswith(".py")
            if ours or (file.startswith(self.plan.origin + "/") and self.scope.is_copied(file)):
                self.gap("outside", f"{name} was loaded from {file}")

    def _started(self, running: CodeType, offset: int) -> object:
        try:
            code = self.codes.get(identity(running))
            if code is None:
                for suffix, action in self.hooks.get(running.co_qualname, ()):
                    if running.co_filename.endswith(suffix):
                        action(self.getframe(1))
                        return None
                if running.co_name != "<module>" and self.scope.owner_of(running.co_filename)[0] is None:
                    return DISABLE
                code = self._discover(running, self.getframe(1))
                if code is None:
                    return DISABLE
            tracing = self.tracing
            if code.role:
                frame = self.getframe(1)
                tracing.start_seed(code, frame, identity(frame))
            elif code.name:
                if tracing.wide or self.recorder.recording:
                    frame = self.getframe(1)
                    tracing.start_other(code, frame, identity(frame))
                elif not code.stateful:
                    self.dozed = True
                    return DISABLE
                if tracing.open_seeds and code.stateful:
                    tracing.touch(code, self.getframe(1))
            elif code.owner is DEPENDENCY:
                self._entered_dependency(code, self.getframe(1))
            else:
                return DISABLE
        except Exception as error:
            self._failed(error)
        return None

    def _entered_dependency(self, code: Code, frame: FrameType) -> None:
        caller = frame.f_back and self.codes.get(identity(frame.f_back.f_code))
        if not caller or caller.owner is not DEPENDENCY:
            callers = list(self.tracing.stack.above(frame))
            if any(each.is_member for each, _, _ in callers):
                self.tracing.reach(iter(callers), (code.file,), nearest=True)

    def _returned(self, running: CodeType, offset: int, result: Any) -> None:
        try:
            frame = self.getframe(1)
            self._ended(running, frame, RETURN, result)
        except Exception as error:
            self._failed(error)

    def _unwound(self, running: CodeType, offset: int, exception: BaseException) -> None:
        if self.open:
            try:
                ending = UNFINISHED if type(exception) is GeneratorExit else RAISE
                self._ended(running, self.getframe(1), ending, exception)
            except Exception as error:
                self._failed(error)

    def _ended(self, running: CodeType, frame: FrameType, ending: str, result: Any) -> None:
        key = identity(frame)
        call = self.open.get(key)
        if call is not None and call.code.code is running:
            self.tracing.finish(key, frame, ending, result)
        elif self.world.muted:
            self.world.unmute(key)

    def _yielded(self, running: CodeType, offset: int, item: Any) -> None:
        try:
            call = self.open.get(identity(self.getframe(1)))
            if call is not None and call.code.code is running:
                self.tracing.suspend(call, item)
        except Exception as error:
            self._failed(error)

    def _resumed(self, running: CodeType, offset: int) -> None:
        try:
            frame = self.getframe(1)
            self.tracing.resume(self.codes[identity(running)], frame, identity(frame))
        except Exception as error:
            self._failed(error)

    def _called(self, running: CodeType, offset: int, function: Any, first_argument: Any) -> None:
        if self.tracing.open_seeds:
            try:
                self.world.called(self.getframe(1), function, first_argument)
            except Exception as error:
                self._failed(error)


def _with_local(action: Callable[..., None], *names: str) -> Hook:
    def hook(frame: FrameType) -> None:
        variables = frame.f_locals
        action(frame, *map(variables.get, names))
        if type(variables) is dict:
            variables.clear()

    return hook
