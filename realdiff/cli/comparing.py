"""compare, with or without --watch, and warm."""

import dataclasses
import json
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import anyio

from realdiff import api
from realdiff.cli.logs import event_logger
from realdiff.cli.output import complain, write_json, write_lines
from realdiff.cli.running import Stop, default_repo, taken, until_stopped
from realdiff.cli.showing import last_findings_path
from realdiff.errors import RealdiffError, RefusalError, ToolError
from realdiff.events import Event, VerdictEvent, as_json
from realdiff.files import check_writable, user_cache, write_atomically, write_error
from realdiff.findings import Findings
from realdiff.git.repository import find_root
from realdiff.git.request import Request
from realdiff.git.watch import wait_for_edit
from realdiff.options import Options, ProbeOptions
from realdiff.report import pinned_tests, terminal
from realdiff.report.lines import Line
from realdiff.report.progress import progress_on
from realdiff.report.text import safe_json
from realdiff.report.timeline import timeline

Listener = Callable[[Event], None]


@dataclass(frozen=True)
class Outputs:
    findings: Path | None
    events: Path | None
    timeline: Path | None
    as_json: bool
    verbose: bool
    emit_test: Path | None = None

    def __post_init__(self) -> None:
        if self.as_json and self.events == Path("-"):
            raise RefusalError("--json and `--events -` would both write to standard output.", "Give --events a file.")
        if self.findings == Path("-"):
            raise RefusalError("--findings takes a file.", "--json prints the findings.")
        if self.timeline == Path("-"):
            raise RefusalError("--timeline takes a file.", "Give it one, such as timeline.json.")
        if self.emit_test == Path("-"):
            raise RefusalError("--emit-test takes a file.", "Give it one, such as tests/test_witnesses.py.")
        files = [os.path.realpath(path) for path in self.files if os.path.isfile(path) or not os.path.exists(path)]
        for file in files:
            if files.count(file) > 1:
                raise RefusalError(
                    f"Two outputs would both be written to {file}.",
                    "Give --findings, --events, --timeline and --emit-test a file each.",
                )

    @property
    def files(self) -> list[Path]:
        named = (self.findings, self.events, self.timeline, self.emit_test)
        return [path for path in named if path and path != Path("-")]

    @property
    def stdout_is_taken(self) -> bool:
        return self.as_json or self.events == Path("-")


def _probe_options(given: dict[str, Any]) -> ProbeOptions | None:
    options = ProbeOptions(**taken(ProbeOptions, given))
    if not given.get("probe") and (options != ProbeOptions() or given.get("emit_test")):
        raise RefusalError(
            "An option for generated inputs was given without --probe.", "Add it, or run `realdiff probe`."
        )
    return options if given.get("probe") else None


async def run_comparison(given: dict[str, Any]) -> int:
    given["repo"] = given["repo"] or default_repo(given["ci"])
    given["cache_dir"] = None if given.get("no_cache") else given.get("cache_dir")
    given["probe"] = _probe_options(given)
    given["findings"] = given["findings"] or (given["work"] and given["work"] / "findings.json")
    outputs = Outputs(**taken(Outputs, given))
    ours = tuple(filter(None, (*outputs.files, given["cache_dir"])))
    options = Options(sides=Request(**taken(Request, given), outputs=ours), **taken(Options, given))
    if given.get("watch") and options.sides != Request(base=options.sides.base, outputs=ours):
        raise RefusalError(
            "--watch compares the working tree.", "Leave out --pr, --ci, --staged, --commit and --range."
        )
    for path in filter(None, (outputs.findings, outputs.timeline, options.cache_dir and options.cache_dir / "entry")):
        check_writable(path)
    if outputs.emit_test:
        pinned_tests.check_replaceable(outputs.emit_test)
    stop = Stop()
    with _event_listeners(outputs) as listeners:
        async with stop.listening():
            if given.get("watch"):
                return await _watch(options, outputs, listeners, stop)
            return _deliver(await _compare(options, listeners, stop), options, outputs, stop)


@contextmanager
def _event_listeners(outputs: Outputs) -> Iterator[list[Listener]]:
    listeners = [event_logger()] if outputs.verbose else []
    with ExitStack() as stack:
        if path := outputs.events:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                stream = stack.enter_context(open(1 if path == Path("-") else path, "wb", 0, closefd=path != Path("-")))
            except OSError as error:
                raise write_error(path, error) from error

            def write(event: Event) -> None:
                try:
                    data = safe_json(json.dumps(line)).encode() + b"\n" if (line := as_json(event)) else b""
                    while data:
                        data = data[stream.write(data) :]
                except OSError as error:
                    raise write_error(Path("standard output") if path == Path("-") else path, error) from error

            listeners.append(write)
        yield listeners


async def _compare(options: Options, listeners: list[Listener], stop: Stop) -> Findings:
    findings, failure = None, None
    with progress_on(sys.stderr) as progress:
        async with api.compare(options) as comparison:
            stop.action = comparison.cancel
            if stop.exit_code:
                comparison.cancel(stop.exit_code)
            async for event in comparison:
                findings = event.findings if isinstance(event, VerdictEvent) else findings
                try:
                    for listener in () if failure else (progress.show, *listeners):
                        listener(event)
                except (ToolError, OSError) as error:
                    failure = error if isinstance(error, ToolError) else write_error(Path("standard error"), error)
                    stop.has_lost_output = True
                    comparison.cancel(failure.exit_code)
    assert findings is not None
    return findings.spoiled_by(failure) if failure else findings


def _deliver(findings: Findings, options: Options, outputs: Outputs, stop: Stop) -> int:
    """The findings file comes last, so that it never says clean for a run that then failed."""
    try:
        if outputs.timeline:
            write_atomically(outputs.timeline, timeline(findings))
        if outputs.emit_test and findings.probe:
            findings.notes += pinned_tests.write(outputs.emit_test, findings.probe)
        _print(findings, outputs)
    except (ToolError, OSError) as error:
        stop.has_lost_output = True
        findings = findings.spoiled_by(
            error if isinstance(error, ToolError) else write_error(Path("standard output"), error)
        )
    if findings.refusal:
        with suppress(OSError):
            complain(findings.refusal.reason, findings.refusal.remedy)
    document = findings.to_json()
    with suppress(RealdiffError, OSError):  # Only `show` needs this copy.
        (last := last_findings_path(options.repo)).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(last, document)
    if outputs.findings:
        write_atomically(outputs.findings, document)
    return findings.final_exit_code


def _print(findings: Findings, outputs: Outputs) -> None:
    if outputs.as_json:
        write_json(findings.to_json().decode())
    elif findings.status == "analyzed" or findings.members or findings.probe:
        lines = terminal.report(findings)
        lines += [Line("", "`realdiff show 1` has a finding in full.")] * bool(findings.members)
        write_lines(lines, sys.stderr if outputs.stdout_is_taken else sys.stdout)


async def _watch(options: Options, outputs: Outputs, listeners: list[Listener], stop: Stop) -> int:
    root = find_root(options.repo)
    if options.cache_dir is None:
        options = dataclasses.replace(options, cache_dir=user_cache() / "watch")
    ignored = [Path(os.path.realpath(path)) for path in options.sides.outputs]
    seen = await wait_for_edit(root, None, ignored)
    while not stop.exit_code:
        superseded = False
        async with anyio.create_task_group() as group:

            async def notice_edit() -> None:
                nonlocal seen, superseded
                seen, superseded = await wait_for_edit(root, seen, ignored), True
                stop.action(128 + signal.SIGINT)

            stop.action = lambda exit_code: None
            group.start_soon(notice_edit)
            findings = await _compare(options, listeners, stop)
            stop.action = lambda exit_code: group.cancel_scope.cancel()
            if stop.exit_code:
                group.cancel_scope.cancel()
            elif superseded:
                write_lines([Line("", "Files changed; starting again.")], sys.stderr)
            else:
                exit_code = _deliver(findings, options, outputs, stop)
                if stop.has_lost_output:  # Nobody would see the next report either.
                    group.cancel_scope.cancel()
                    return exit_code
                write_lines([Line(), Line("Watching for changes. Ctrl-C ends it.", "", "quiet")], sys.stderr)
    return stop.exit_code


async def run_warming(target: str, given: dict[str, Any]) -> int:
    options, stop = Options(**taken(Options, given)), Stop()
    if options.cache_dir:
        check_writable(options.cache_dir / "entry")
    warmed = await until_stopped(stop, partial(api.warm, target, options))
    if warmed is None:
        return stop.exit_code or 0
    what = f"Cached what {warmed.tests:,} tests reach" if warmed.tests else "The cache was warm already"
    write_lines([Line("", f"{what} for {target} ({warmed.commit[:7]}).")], sys.stdout)
    return 0
