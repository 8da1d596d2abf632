"""Shows a run as it goes: a live board on a terminal, plain lines elsewhere."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

from realdiff.events import Event, FindingEvent, ProgressEvent, RetractedEvent, StageEvent
from realdiff.report.text import difference_text, located, safe, short_name

if TYPE_CHECKING:
    from rich.console import RenderableType

_BRIEF_SECONDS = 0.5
_MOST_ANNOUNCED = 10
_BAR = 20
_COORDINATORS = ("confirm", "probe")


class Progress:
    def __init__(self, write: Callable[[str], None], is_live: bool) -> None:
        self._write, self._is_live = write, is_live
        self.running: dict[str, tuple[float, int, int]] = {}
        self._announced = 0

    def show(self, event: Event) -> None:
        match event:
            case StageEvent(state="started"):
                self.running[event.name] = (time.monotonic(), 0, 0)
            case StageEvent():
                self.running.pop(event.name, None)
                if self._is_worth_a_line(event):
                    word = "ok" if event.state == "done" else event.state
                    detail = event.detail if event.state != "failed" else ""
                    self._write(safe(f"  {word:<7} {event.name:<18} {event.seconds:5.1f} s  {detail}").rstrip())
            case ProgressEvent() if event.stage in self.running:
                self.running[event.stage] = (self.running[event.stage][0], event.finished, event.total)
            case FindingEvent() if self._announced < _MOST_ANNOUNCED:
                self._announced += 1
                member = event.member
                place, difference = located(member.file_path, member.line), member.evidence[0].differences[0]
                kind = "divergent" if member.witness else member.attribution
                self._write(safe(f"  found   {kind} {short_name(member.member_name)}  {place}"))
                self._write(safe(f"          {difference_text(difference)}"))
            case RetractedEvent():
                self._write(safe(f"  revised {short_name(event.member_name)}: {event.reason}"))

    def _is_worth_a_line(self, event: StageEvent) -> bool:
        if event.state != "done":
            return event.state == "failed" or (event.state == "skipped" and not self._is_live)
        if event.name.startswith("repeat") or event.name in _COORDINATORS:
            return not self._is_live and event.name not in _COORDINATORS
        return event.seconds >= _BRIEF_SECONDS or event.name.startswith(("survey", "reach"))

    def board(self) -> RenderableType:
        from rich.text import Text

        rows = []
        for name, (began, finished, total) in list(self.running.items()):
            if name not in _COORDINATORS:
                filled = _BAR * finished // total if total else 0
                bar = f"[{'#' * filled:<{_BAR}}] {finished}/{total}" if total else ""
                rows.append(f"  running {safe(name):<18} {time.monotonic() - began:5.1f} s  {bar}")
        return Text("\n".join(rows), style="dim", no_wrap=True, overflow="ellipsis")


@contextmanager
def progress_on(stream: TextIO) -> Iterator[Progress]:
    if not stream.isatty():
        yield Progress(lambda line: print(line, file=stream, flush=True), is_live=False)
        return
    from rich.console import Console
    from rich.live import Live

    console = Console(file=stream, markup=False, highlight=False, emoji=False)
    progress = Progress(lambda line: console.print(line, no_wrap=True, overflow="ellipsis"), is_live=True)
    with Live(
        get_renderable=progress.board, console=console, transient=True, redirect_stdout=False, redirect_stderr=False
    ):
        yield progress
