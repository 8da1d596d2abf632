"""Follows a folder of trace files while their processes still write them."""

import os
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import anyio
import msgspec

from realdiff.errors import RefusalError
from realdiff.trace import events
from realdiff.trace.events import CALL_PREFIX, LOADING, Call, Event
from realdiff.trace.plan import VERSION
from realdiff.trace.runs import RunFacts, TestTrace

_POLL_SECONDS = 0.1
_BYTES_PER_TURN = 8 << 20
_IDS_PER_PROCESS = 1 << 40
_decode_event = msgspec.json.Decoder(Event).decode
_decode_call = msgspec.json.Decoder(Call).decode


@dataclass
class _File:
    path: str
    number: int
    offset: int = 0
    size: int = 0
    test: str = LOADING
    is_runner: bool = False
    is_done: bool = False
    code: dict[int, events.Code] = field(default_factory=dict)


@dataclass
class _Span:
    """A stretch of call lines, which are read only if their test is examined."""

    file: _File
    start: int
    end: int


class TraceReader:
    def __init__(self, folder: Path, facts: RunFacts, code: Sequence[events.Code] = ()) -> None:
        """`code` is what the numbers of probes stand for."""
        self.facts = facts
        self.since = time.monotonic()
        """When a runner last began or ended anything."""
        self._code = code
        self._running: dict[tuple[int, str], None] = {}
        self._has_runner = False
        self._folder = folder
        self._files: dict[str, _File] = {}
        self._open: dict[str, TestTrace] = {}
        self._spans: dict[str, list[_Span]] = {}
        self._ended: list[str] = []

    @property
    def running(self) -> str:
        """The last test that a runner has begun and not ended, or "" between tests."""
        return next((test for _, test in reversed(self._running)), "" if self._has_runner else LOADING)

    async def follow(self, exited: anyio.Event) -> AsyncIterator[TestTrace]:
        """Yields each test once it has ended, and (loading) last, as several runners may add to it."""
        while True:
            is_last = exited.is_set()
            more = self._read(runners=True)
            # Whatever a child wrote before its test ended is on disk by now.
            while self._read(runners=False):
                # A new file may turn out to be a runner's, whose rest is for the next turn.
                more = True
                await anyio.lowlevel.checkpoint()
            ended, self._ended = self._ended, []
            for test in ended:
                yield self.take(test)
            if more:
                await anyio.lowlevel.checkpoint()
            elif is_last:
                strays = (file for file in self._files.values() if not (file.is_runner or file.is_done))
                self.facts.reached_anywhere += [code for file in strays for code in file.code.values()]
                return
            else:
                with anyio.move_on_after(_POLL_SECONDS):
                    await exited.wait()

    def take(self, test: str) -> TestTrace:
        trace = self._open.pop(test, None) or TestTrace(test)
        if spans := self._spans.pop(test, None):
            trace.calls = partial(_read_calls, spans)
        return trace

    def _read(self, runners: bool) -> bool:
        """Takes in what is new. Says whether more is waiting."""
        more = False
        with os.scandir(self._folder) as entries:
            for entry in entries:
                if entry.name.endswith(".ndjson"):
                    file = self._files.get(entry.name)
                    if file is None:
                        file = self._files[entry.name] = _File(entry.path, len(self._files))
                    if file.is_runner == runners and (size := entry.stat().st_size) > file.size:
                        more |= self._read_file(file, size)
        return more

    def _read_file(self, file: _File, size: int) -> bool:
        stop, was_runner = file.offset + _BYTES_PER_TURN, file.is_runner
        with open(file.path, "rb") as stream:
            stream.seek(file.offset)
            for line in stream:
                # The last line may be half written, or torn by a kill.
                if not line.endswith(b"\n"):
                    break
                start, file.offset = file.offset, file.offset + len(line)
                if line.startswith(CALL_PREFIX):
                    self._note_call(file, start)
                else:
                    self._apply(file, _parse(line))
                if file.offset > stop:
                    return True
        file.size = size
        return file.is_runner != was_runner

    def _note_call(self, file: _File, start: int) -> None:
        spans = self._spans.setdefault(file.test, [])
        if spans and spans[-1].file is file and spans[-1].end == start:
            spans[-1].end = file.offset
        else:
            spans.append(_Span(file, start, file.offset))

    def _trace(self, test: str) -> TestTrace:
        trace = self._open.get(test)
        if trace is None:
            trace = self._open[test] = TestTrace(test)
        return trace

    def _apply(self, file: _File, event: Event) -> None:
        facts = self.facts
        match event:
            case events.Begin():
                file.test = event.test
                if file.is_runner:
                    self._stop(lambda number, test: (number, test) == (file.number, LOADING))
                    self._running[file.number, event.test] = None
            case events.Resume():
                file.test = event.test
            case events.End():
                self._stop(lambda number, test: test == event.test and (test != LOADING or number == file.number))
                self._end(event)
            case events.Summary():
                trace = self._trace(file.test)
                if trace.summary is None:
                    trace.summary = event
                else:
                    trace.summary.absorb(event)
            case events.Member():
                facts.members.setdefault(event.name, event)
            case events.Reach():
                trace = self._trace(file.test)
                if self._code:
                    file.code.update((number, self._code[number]) for number in event.code if number not in file.code)
                trace.reached += [file.code[number] for number in event.code]
                trace.opened += event.files
            case events.Code():
                file.code[event.id] = event
            case events.State():
                known = facts.state[event.moment]
                for name, digest in event.digests.items():
                    known[name] = known.get(name, 0) + digest
            case events.Late():
                facts.loaded_late.update(event.files)
            case events.Gap():
                facts.gaps.setdefault((event.kind, event.detail), file.test)
                facts.tests_with_gaps.add(file.test)
            case events.Collected():
                facts.collected += event.tests
            case events.Unloadable():
                file_name = event.file or (event.test if "/" in event.test or event.test.endswith(".py") else "")
                self._open[event.test] = TestTrace(event.test, "unloadable", message=event.message, file=file_name)
                self._ended.append(event.test)
            case events.Runner():
                file.is_runner = True
                facts.runners += 1
                self._has_runner, self.since = True, time.monotonic()
                self._running[file.number, LOADING] = None
            case events.Done():
                file.is_done = True
                if file.is_runner:
                    facts.finished_runners += 1
                    self._stop(lambda number, test: number == file.number)
            case events.Hello() if event.version != VERSION:
                raise RefusalError(
                    f"A tracer wrote version {event.version} of the trace format, and this is version {VERSION}.",
                    "Use the tracer that came with this realdiff.",
                )

    def _stop(self, has_ended: Callable[[int, str], bool]) -> None:
        self._running = {entry: None for entry in self._running if not has_ended(*entry)}
        self.since = time.monotonic()

    def _end(self, event: events.End) -> None:
        trace = self._trace(event.test)
        if not trace.failed:
            trace.result, trace.message = event.result, event.message
        trace.slot, trace.seconds, trace.file = event.slot, event.seconds, event.file
        trace.parameters = event.parameters
        trace.position, trace.source, trace.uses = event.position, event.source, event.uses
        if event.test != LOADING:
            self._ended.append(event.test)


def _torn(error: Exception) -> RefusalError:
    return RefusalError(
        f"A trace is damaged ({error}).", "Check that the disk has room and that no test writes to the work folder."
    )


def _parse(line: bytes) -> Event:
    try:
        event: Event = _decode_event(line)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise _torn(error) from error
    return event


def _read_calls(spans: list[_Span]) -> Iterator[Call]:
    for span in spans:
        shift, left = span.file.number * _IDS_PER_PROCESS, span.end - span.start
        with open(span.file.path, "rb") as stream:
            stream.seek(span.start)
            while left > 0:
                line = stream.readline()
                left -= len(line)
                try:
                    call = _decode_call(line)
                except (msgspec.DecodeError, UnicodeDecodeError) as error:
                    raise _torn(error) from error
                if shift:
                    call.id += shift
                    call.parent += shift if call.parent else 0
                    call.helper += shift if call.helper else 0
                yield call
