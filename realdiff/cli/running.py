"""What the commands that run tests share: their options, and being stopped by a signal."""

import dataclasses
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

import anyio

from realdiff.events import Event
from realdiff.git.request import CiSystem
from realdiff.report.progress import progress_on

Answer = TypeVar("Answer")


class Stop:
    """Turns signals into cancellation, so that every process and folder is cleared away."""

    def __init__(self) -> None:
        self.exit_code: int | None = None
        self.has_lost_output = False
        self.action: Callable[[int], None] = lambda exit_code: None

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        numbers = [signal.SIGINT, signal.SIGTERM]
        # Under nohup a hang-up is meant to be ignored.
        numbers += [signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) != signal.SIG_IGN)

        async def listen(signals: AsyncIterator[signal.Signals]) -> None:
            async for number in signals:
                self.exit_code = self.exit_code or 128 + number
                self.action(self.exit_code)

        try:
            with anyio.open_signal_receiver(*numbers) as signals:
                async with anyio.create_task_group() as group:
                    group.start_soon(listen, signals)
                    yield
                    group.cancel_scope.cancel()
        except BaseExceptionGroup as errors:
            raise _first(errors) from None


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def taken(kind: Any, given: dict[str, Any]) -> dict[str, Any]:
    return {field.name: given[field.name] for field in dataclasses.fields(kind) if field.name in given}


def default_repo(system: CiSystem | None) -> Path:
    if system is None:
        return Path()
    from realdiff.ci.variables import workspace

    return workspace(system)


async def until_stopped(stop: Stop, work: Callable[[Callable[[Event], None]], Awaitable[Answer]]) -> Answer | None:
    """Shows its progress. None if a signal ended it."""
    answer = None
    async with stop.listening():
        with anyio.CancelScope() as scope, progress_on(sys.stderr) as progress:
            stop.action = lambda exit_code: scope.cancel()
            answer = await work(progress.show)
    return None if stop.exit_code else answer
