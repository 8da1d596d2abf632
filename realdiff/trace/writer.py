"""Writes a runner's lines for it, where the runner is driven and watched from outside."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO

import msgspec

from realdiff.trace import events
from realdiff.trace.plan import VERSION, Plan
from realdiff.tracers.python.realdiff_tracer.selection import Test, select


class RunnerTrace:
    def __init__(self, plan: Plan, stream: BinaryIO) -> None:
        self._plan, self._stream = plan, stream
        self.path = stream.name
        """Another process may append to it once it is closed."""

    def write(self, *lines: events.Event) -> None:
        self._stream.write(msgspec.json.Encoder().encode_lines(lines))
        self._stream.flush()

    def collect(self, names: Sequence[str]) -> list[Test | None]:
        """One entry for each of the suite's tests, in its order: the test, if the plan has it run."""
        tests = select(self._plan.selection, names, str)
        self.write(events.Collected([test.id for test in tests if test]))
        return tests


@contextmanager
def runner_trace(plan: Plan, language: str) -> Iterator[RunnerTrace]:
    """The caller writes `done`, unless the runner ended early."""
    with open(f"{plan.output}/runner-{os.urandom(4).hex()}.ndjson", "xb") as stream:
        trace = RunnerTrace(plan, stream)
        trace.write(events.Hello(VERSION, language), events.Runner())
        yield trace
