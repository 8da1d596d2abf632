"""Decides which calls are traced. It sleeps until a seed runs: edited code, or a reader of something edited."""

import _thread
import gc
from collections.abc import Callable, Iterator
from itertools import count
from types import FrameType
from typing import Any

from .calls import UNFINISHED, Call, Recorder
from .nodes import identity
from .plan import Plan
from .scope import CO_ASYNC_GENERATOR, ONE_SIDED, PRODUCT, Code, Scope
from .shared_state import slots_of
from .stack import Caller, Stack
from .values import TRUNCATED

# Readers of shared state are recorded to find the lowest member that a stored value changes.
STATEFUL_CALLS = 50


class Tracing:
    def __init__(self, plan: Plan, scope: Scope, recorder: Recorder, follow: Callable[[Code], None]) -> None:
        self.plan, self.scope, self.recorder, self.follow = plan, scope, recorder, follow
        self.stack = Stack(scope)
        self.numbers = count(1)
        self.thread, self.main_thread = _thread.get_ident, _thread.get_ident()
        self.wide = plan.wide or plan.exhaustive
        self.open_seeds = 0
        self.awoke = self.is_brief = False
        self.stateful_calls: dict[str, int] = {}
        self.before_call: Callable[[], None] | None = None
        self.after_call: Callable[[], None] | None = None

    def start_seed(self, code: Code, frame: FrameType, key: int, late: bool = False) -> None:
        if self.before_call:
            self.before_call()
        if not code.is_member:
            self.reach(self.stack.above(frame), code.causes, nearest=True)
            return
        if code.role == ONE_SIDED and self._is_part_of_another(code, frame):
            if not code.anonymous:
                self.recorder.summary.add(code.name)
                self.recorder.summary.causes.update(code.causes)
                self.recorder.declare(code)
            self.touch(code, frame)
            return
        self.reach(self.stack.above(frame), code.causes)
        call = self._open(code, frame, key)
        call.seed = call.digested = call.valued = call.kept = call.reached = True
        call.causes.update(code.causes)
        if self.open_seeds and self.recorder.recording:
            call.helper = self.stack.seed_served_by(code, frame)
        self.open_seeds += 1
        if not late:
            self.recorder.enter(call, frame)
        self.recorder.collect_effects(call)
        self.touch(code, frame)

    def _is_part_of_another(self, code: Code, frame: FrameType) -> bool:
        """A lambda, or a helper that one side lacks, is answered for by the edited member that runs it."""
        if self.open_seeds:
            for caller, _, call in self.stack.above(frame):
                if call is not None and call.seed and caller.in_edited_file:
                    return not code.anonymous or caller.code.co_qualname == code.enclosing
        # A generator expression at the top of a module is gone before any test starts.
        return code.anonymous and code.yields and "." not in code.code.co_qualname

    def start_other(self, code: Code, frame: FrameType, key: int) -> None:
        """A member that is no seed, while recording or tracing widely."""
        if code.anonymous or not code.is_member:
            return
        recorder = self.recorder
        caller = next(self.stack.above(frame), (None,))[0]
        direct = caller is None or caller.owner is not PRODUCT
        digested = self.plan.exhaustive or (direct and self.wide)
        kept = digested or (recorder.recording and self._is_recorded(code, direct))
        helper = self.stack.seed_served_by(code, frame) if self.open_seeds and recorder.recording else 0
        if not (kept or helper):
            return
        if self.before_call:
            self.before_call()
        call = self._open(code, frame, key)
        kept &= not self.is_brief or code.name in self.plan.differing
        call.digested, call.kept, call.valued, call.helper = digested, kept, kept or digested, helper
        if kept:
            recorder.enter(call, frame)
        if helper:
            recorder.collect_effects(call)
            recorder.touch_arguments(call, frame)

    def _is_recorded(self, code: Code, direct: bool) -> bool:
        if self.is_brief:
            return code.name in self.plan.differing
        return direct or code.name in self.plan.watch or self._reads_state(code)

    def _reads_state(self, code: Code) -> bool:
        if not (code.stateful and self.awoke):
            return False
        seen = self.stateful_calls[code.name] = self.stateful_calls.get(code.name, 0) + 1
        return seen <= STATEFUL_CALLS

    def _open(self, code: Code, frame: FrameType, key: int) -> Call:
        # Some versions close a generator without an event, and its frame's address is then reused.
        if key in self.stack.open:
            self.finish(key, None, UNFINISHED, None)
        call = Call(code, next(self.numbers))
        call.ordered = not code.suspends and self.thread() == self.main_thread
        self.stack.link(call, frame)
        self.stack.open[key] = call
        self.follow(code)
        return call

    def _attach(self, code: Code, frame: FrameType, call: Call | None) -> Call:
        """Digest the outcome of a call that is already running."""
        call = call or self._open(code, frame, identity(frame))
        call.digested = call.valued = call.kept = True
        return call

    def reach(self, callers: Iterator[Caller], causes: tuple[str, ...], nearest: bool = False) -> None:
        """Something edited is in use: follow its result into the lowest caller outside the edited files."""
        self.awoke = True
        summary = self.recorder.summary
        summary.causes.update(causes)
        searching = True
        for code, frame, call in callers:
            if not code.is_member or (code.anonymous and call is None):
                continue
            summary.stack.add(code.name)
            if searching and (nearest or not code.in_edited_file):
                searching = nearest and code.in_edited_file
                nearest = False
                if frame is None:
                    # It only made the task or thread, so a survey cannot see its outcome.
                    summary.unseen.add(code.name)
                else:
                    call = self._attach(code, frame, call)
            if call is not None:
                known = call.reached and call.causes.issuperset(causes)
                call.reached = True
                call.causes.update(causes)
                if known and (call.seed or not searching):
                    return
        summary.exposed |= searching

    def touch(self, code: Code, frame: FrameType) -> None:
        if code.stateful and (slots := slots_of(self.scope, code, frame.f_globals)):
            for call in self.stack.collectors(frame):
                self.recorder.touch(call, slots)

    def suspend(self, call: Call, item: Any) -> None:
        code = call.code
        if call.effects is not None:
            call.effects.pause(self.recorder.streams)
        if code.code.co_flags & CO_ASYNC_GENERATOR:
            # An await suspends the frame too; only a yield wraps its value.
            if type(item).__name__ != "async_generator_wrapped_value":
                return
            item = gc.get_referents(item)[0]
        if code.yields and call.valued:
            self.recorder.add_yield(call, item)

    def resume(self, code: Code, frame: FrameType, key: int) -> None:
        call = self.stack.open.get(key)
        if call is None or call.code is not code:
            if code.role and not code.anonymous:
                self.start_seed(code, frame, key, late=True)
            return
        if call.effects is not None:
            call.effects.resume(self.recorder.streams)
        if call.reached and code.yields and (call.seed or code.in_edited_file):
            self.reach(self.stack.above(frame), tuple(call.causes))

    def finish(self, key: int, frame: FrameType | None, ending: str, result: Any) -> None:
        call = self.stack.open.pop(key, None)
        if call is None:
            return
        self.open_seeds -= call.seed
        self.recorder.leave(call, frame, ending, result)
        if call.partial & TRUNCATED and call.reached and frame is not None and not self.plan.exhaustive:
            self._attach_outermost(call, frame)
        if self.after_call and (call.digested or call.kept):
            self.after_call()

    def _attach_outermost(self, cut: Call, frame: FrameType) -> None:
        """What a hot member's reads left out is still there when the test's own call returns."""
        if cut.parent is not None and cut.parent.covered:
            return
        members = [caller for caller in self.stack.above(frame) if caller[0].is_member and caller[1] is not None]
        if members:
            code, outermost, call = members[-1]
            assert outermost is not None
            self._attach(code, outermost, call).reached = True
        if cut.parent is not None:
            cut.parent.covered = True

    def finish_all(self) -> None:
        for key in list(self.stack.open)[::-1]:
            self.finish(key, None, UNFINISHED, None)
        self.open_seeds = 0
        self.stateful_calls.clear()
        self.stack.origins.clear()
