"""Who called whom, read from the live frames and carried across tasks and threads."""

from collections.abc import Iterator
from itertools import islice
from types import CoroutineType, FrameType
from typing import Any

from .calls import Call
from .nodes import identity
from .scope import HARNESS, PRODUCT, RUNNER, Code, Scope

# A caller, with its frame while that is on this stack and its call if that is traced.
Caller = tuple[Code, FrameType | None, Call | None]


class Stack:
    def __init__(self, scope: Scope) -> None:
        self.codes = scope.codes
        self.open: dict[int, Call] = {}
        # The callers at the moment when a task's frame, a thread or a pool's job was made.
        self.origins: dict[int, tuple[Any, list[Caller]]] = {}
        self.pending: dict[int, list[Caller]] = {}

    def callers(self, frame: FrameType | None) -> Iterator[Caller]:
        """The product's and the tests' frames from `frame` outwards, up to the test runner."""
        codes, calls, origins = self.codes, self.open, self.origins
        while frame is not None:
            running = frame.f_code
            code = codes.get(identity(running))
            if code is not None:
                if code.owner is PRODUCT:
                    call = calls.get(identity(frame))
                    yield code, frame, call if call is not None and call.code is code else None
                elif code.owner is HARNESS:
                    yield code, frame, None
                elif code.owner is RUNNER:
                    return
            if origins and (origin := origins.get(identity(frame))) and origin[0] is running:
                yield from origin[1]
                return
            frame = frame.f_back

    def above(self, frame: FrameType) -> Iterator[Caller]:
        origin = self.origins.get(identity(frame)) if self.origins else None
        return iter(origin[1]) if origin and origin[0] is frame.f_code else self.callers(frame.f_back)

    def link(self, call: Call, frame: FrameType) -> None:
        """Find the call's traced parent, and the untraced members on the way."""
        nearest = True
        call.direct = True
        for code, _, parent in self.above(frame):
            if nearest:
                call.direct, nearest = code.owner is HARNESS, False
            if parent is not None:
                call.parent = parent
                break
            if code.name and not code.anonymous:
                call.via.append(code.name)
        call.via.reverse()

    def seed_served_by(self, code: Code, frame: FrameType) -> int:
        """The id of the seed that calls this unedited member, itself or through more of the edited files."""
        if not code.in_edited_file:
            for caller, _, call in self.above(frame):
                if call is not None and call.seed:
                    return call.id
                if not (caller.in_edited_file or caller.anonymous):
                    break
        return 0

    def collectors(self, frame: FrameType | None) -> list[Call]:
        """The calls that answer for an effect in `frame`."""
        call = next((call for _, _, call in self.callers(frame) if call is not None), None)
        found = []
        while call is not None:
            if call.effects is not None:
                found.append(call)
            call = call.parent
        return found

    def snapshot(self, frame: FrameType) -> list[Caller]:
        return [(code, None, call) for code, _, call in islice(self.callers(frame), 200)]

    def note_task(self, frame: FrameType, coroutine: Any) -> None:
        if type(coroutine) is CoroutineType and coroutine.cr_frame is not None:
            self.origins[identity(coroutine.cr_frame)] = (coroutine.cr_code, self.snapshot(frame))

    def note_job(self, frame: FrameType, job: Any) -> None:
        self.pending[identity(job)] = self.snapshot(frame)

    def start_job(self, frame: FrameType, job: Any) -> None:
        self.origins[identity(frame)] = (frame.f_code, self.pending.pop(identity(job), []))
