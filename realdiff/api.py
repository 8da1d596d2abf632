"""The public interface. The command line is a thin shell over it."""

from __future__ import annotations

import math
import os
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import anyio
from anyio.abc import ObjectReceiveStream

from realdiff.comparison.subject import detect_project
from realdiff.config import load_config
from realdiff.errors import RefusalError
from realdiff.events import Event, VerdictEvent
from realdiff.git.repository import FileChange, Repository, find_root
from realdiff.git.request import Request
from realdiff.options import Options

if TYPE_CHECKING:
    from realdiff.affected.results import Affected, Checked
    from realdiff.comparison.session import Session
    from realdiff.comparison.warming import Warmed
    from realdiff.languages.detection import Project

Listener = Callable[[Event], None]


class Comparison:
    """The events of a running comparison. The last one is a VerdictEvent, however the run ends."""

    def __init__(self, session: Session, events: ObjectReceiveStream[Event]) -> None:
        self._session, self._events = session, events

    def __aiter__(self) -> AsyncIterator[Event]:
        return self._events.__aiter__()

    def cancel(self, exit_code: int | None = None) -> None:
        """Ends the run. Its verdict is `incomparable`, and keeps what was confirmed."""
        from realdiff.comparison.session import CANCELLED

        self._session.cancel(CANCELLED if exit_code is None else exit_code)


@asynccontextmanager
async def compare(options: Options) -> AsyncIterator[Comparison]:
    """Starts a comparison. Leaving the block ends its processes and removes its files."""
    from realdiff.comparison.session import Session

    send, receive = anyio.create_memory_object_stream[Event](math.inf)
    session = Session(options, send.send_nowait)

    async def run() -> None:
        with send:
            send.send_nowait(VerdictEvent(await session.run()))

    try:
        with receive:
            async with anyio.create_task_group() as group:
                group.start_soon(run)
                yield Comparison(session, receive)
                session.cancel()
    except BaseExceptionGroup as errors:
        raise errors.exceptions[0] from None


async def warm(target: str, options: Options, on_event: Listener = lambda event: None) -> Warmed:
    """Caches what the tests of `target` reach, in `options.cache_dir`."""
    from realdiff.comparison import warming

    if options.cache_dir is None:
        raise RefusalError("Warming needs a cache.", "Give --cache-dir.")
    return await warming.warm(target, options, on_event)


async def detect(repo: Path) -> Project:
    """What a comparison of the working tree would run."""
    root = find_root(repo)
    with tempfile.TemporaryDirectory(prefix="realdiff-") as scratch:
        repository = Repository(root, Path(scratch))
        revisions = await repository.resolve(Request(base="HEAD"))
        return (await detect_project(repository, revisions.change_sha, load_config(root, os.environ)))[0]


async def changed_files(repo: Path, sides: Request) -> list[FileChange]:
    """What differs between the change and its merge base."""
    with tempfile.TemporaryDirectory(prefix="realdiff-") as scratch:
        repository = Repository(find_root(repo), Path(scratch))
        revisions = await repository.resolve(sides)
        return await repository.changed_files(revisions.merge_base_sha, revisions.change_sha)


async def affected_tests(
    options: Options, on_event: Listener = lambda event: None, *, refresh: bool = False
) -> Affected:
    """The tests that can see the change. `refresh` makes the base's map anew."""
    from realdiff.affected.listing import list_affected

    return await list_affected(options, on_event, refresh)


async def check(options: Options, on_event: Listener = lambda event: None, *, refresh: bool = False) -> Checked:
    """Runs those tests, untraced, on a snapshot of the change."""
    from realdiff.affected.checking import run_check

    return await run_check(options, on_event, refresh)
