"""One comparison, from its options to its findings, however it ends."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import anyio

from realdiff.comparison import stages
from realdiff.comparison.cache import BaseCache
from realdiff.comparison.focus import add_build_edits, focus_on
from realdiff.comparison.investigation import Investigation
from realdiff.comparison.rounds import Context
from realdiff.comparison.subject import Subject, open_subject
from realdiff.comparison.timings import timings_of
from realdiff.comparison.verdict import confirmed_members, groups_of, nothing_to_run, verdict_of, without_verdict
from realdiff.config import BaselineFile, Config, Redaction, baseline_file, load_config
from realdiff.edits.analysis import add_edits, can_be_seen
from realdiff.edits.model import Edits
from realdiff.engine.redaction import Redactor
from realdiff.errors import RealdiffError, RefusalError, ToolError
from realdiff.events import Event, StageEvent
from realdiff.findings import BaseTraceCache, ExitReason, Findings, Member, Refs
from realdiff.git.repository import find_root
from realdiff.options import Options
from realdiff.scheduler.memory import PeakMemory
from realdiff.scheduler.pipeline import Step, shipped_pipeline
from realdiff.scheduler.scheduler import Scheduler, Stage, usable_cores
from realdiff.sides import Side
from realdiff.workspace.runs import Workspace

if TYPE_CHECKING:
    from pathlib import Path

    from realdiff.baseline.policy import Baseline
    from realdiff.probe.probing import Probing

CANCELLED = 130


class Session:
    def __init__(self, options: Options, emit: Callable[[Event], None]) -> None:
        self._options, self._emit = options, emit
        self._began = time.monotonic()
        self._scope = anyio.CancelScope()
        self._exit_code: int | None = None
        """Set when the run is stopped from outside, or by --fail-fast."""
        self._stages: list[StageEvent] = []
        self._memory = PeakMemory()
        self._edits = Edits()
        self._tracked: set[str] = set()
        self._steps: list[Step] = []
        self._workspace: Workspace | None = None
        self._subject: Subject | None = None
        self._cache: BaseCache | None = None
        self._baseline: Baseline | None = None
        self._investigation: Investigation | None = None
        self._probing: Probing | None = None
        self._compares_tests = not (options.probe and options.probe.alone)

    def cancel(self, exit_code: int = CANCELLED) -> None:
        if self._exit_code is None:
            self._exit_code = exit_code
        self._scope.cancel()

    async def run(self) -> Findings:
        options = self._options
        try:
            root = find_root(options.repo)
            self._steps = stages.read_pipeline(options.pipeline or shipped_pipeline("compare"), stages.COMPARE)
            with Workspace.create(root, options.run_id, options.work, options.keep, options.keep_traces) as workspace:
                self._workspace = workspace
                await self._compare(root, workspace)
                found = self._conclude()
        except RealdiffError as error:
            found = self._failed(error)
        except OSError as error:
            found = self._failed(ToolError(f"{error}.", "Check the disk's free space and the folder's permissions."))
        return self._described(self._baseline.apply(found) if self._baseline else found)

    async def _compare(self, root: Path, workspace: Workspace) -> None:
        options = self._options
        config = load_config(root, os.environ)
        accepted = BaselineFile(options.baseline) if options.baseline else baseline_file(root, config)
        if accepted and not options.no_baseline:
            from realdiff.baseline.policy import Baseline

            self._baseline = Baseline(accepted)
        self._jobs = 1 if config.serial else options.jobs or usable_cores()
        self._scheduler = Scheduler(self._jobs, self._report)

        async def read_edits() -> str:
            self._subject = await self._open(root, config, workspace)
            return await self._read_edits(self._subject)

        self._scheduler.add(Stage("edits", read_edits))
        if options.deadline:
            self._scope.deadline = anyio.current_time() + options.deadline.total_seconds()
        error: Exception | None = None
        async with anyio.create_task_group() as group:
            group.start_soon(self._memory.watch)
            try:
                with self._scope:
                    await self._scheduler.run()
            except Exception as raised:  # Or the group would wrap it.
                error = raised
            group.cancel_scope.cancel()
        if error:
            raise error

    async def _open(self, root: Path, config: Config, workspace: Workspace) -> Subject:
        if self._options.probe is None:
            return await open_subject(root, self._options.sides, config, workspace)
        from realdiff.probe.subject import open_python

        return await open_python(root, self._options.sides, config, workspace, needs_tests=self._compares_tests)

    def _report(self, event: StageEvent) -> None:
        self._stages.append(event)
        if event.state == "started" and self._workspace:
            self._workspace.set_stage(event.name)
        self._emit(event)

    async def _read_edits(self, subject: Subject) -> str:
        changes = await subject.repository.changed_files(subject.sha("base"), subject.sha("change"))
        self._tracked = {path for change in changes for path in (change.path, change.old_path) if path}
        await add_edits(self._edits, changes, subject.committed, subject.toolchain)
        builds = bool(changes) and bool(subject.project.build or stages.shell_commands(self._steps))
        is_forced = self._options.exhaustive or bool(self._options.probe and self._options.probe.targets)
        if is_forced or builds or await can_be_seen(self._edits, subject.committed, subject.toolchain):
            own: dict[str, stages.Action] = {"focus": self._focus, "survey": self._survey, "confirm": self._confirm}
            steps = [step for step in self._steps if self._compares_tests or step.uses not in ("survey", "confirm")]
            stages.schedule(self._scheduler, steps, subject, own)
        count = len(self._edits.kinds)
        return f"{count} file{'s' * (count != 1)}"

    async def _focus(self) -> str:
        subject, edits, options = self._subject, self._edits, self._options
        assert subject is not None
        await add_build_edits(subject, edits, self._tracked)
        scope = subject.toolchain.scope(sorted(edits.files_of("source")))
        focus = await focus_on(subject, edits, scope, options.exhaustive)
        context = Context(subject, options, self._scheduler, self._jobs, edits, scope, {}, self._emit)
        if self._compares_tests:
            self._cache = BaseCache(subject, options, stages.shell_commands(self._steps))
            self._investigation = Investigation(context, focus, self._cache, self._fail_fast)
            self._investigation.ledger.findings_decide = self._baseline is None
        if options.probe:
            from realdiff.probe.probing import Probing

            self._probing = Probing(context, focus, self._redactor(), self._note_witness)
            self._scheduler.add(Stage("probe", self._probing.run, slots=0))
        return f"cache {self._cache.status}" if self._cache and options.cache_dir else ""

    def _note_witness(self, member: Member) -> None:
        if self._options.fail_fast and self._fails_run(member):
            self.cancel(1)

    def _fail_fast(self) -> None:
        assert self._investigation is not None
        if any(map(self._fails_run, self._investigation.members)):
            self.cancel(1)

    def _fails_run(self, member: Member) -> bool:
        """Whatever evidence is still to come."""
        return member.attribution == "unexpected" and not (self._baseline and self._baseline.may_suppress(member))

    async def _survey(self, side: Side) -> str:
        assert self._investigation is not None
        return await self._investigation.rounds[0].run_side(side)

    async def _confirm(self) -> str:
        assert self._investigation is not None
        return await self._investigation.confirm()

    def _conclude(self) -> Findings:
        if self._scope.cancelled_caught and self._exit_code is None:
            assert self._options.deadline is not None
            cause = f"The run passed its deadline of {self._options.deadline.total_seconds():g} s."
            late = RefusalError(cause, "Raise --deadline, or warm a cache with `realdiff warm`.")
            return self._kept(without_verdict(late, late.exit_code, "deadline_exceeded", self._redactor()))
        if self._exit_code not in (None, 1):
            cancelled = RealdiffError("The run was cancelled.")
            return self._kept(without_verdict(cancelled, self._exit_code, "analysis_cancelled", self._redactor()))
        complete = self._exit_code is None
        tested = verdict_of(self._investigation, complete, self._fails_run) if self._investigation else None
        if self._probing:
            return self._probing.verdict(tested, complete)
        return tested or nothing_to_run(self._edits, self._options.strict)

    def _failed(self, error: RealdiffError) -> Findings:
        reason: ExitReason = "analysis_refused" if isinstance(error, RefusalError) else "analysis_failed"
        return self._kept(without_verdict(error, error.exit_code, reason, self._redactor()))

    def _redactor(self) -> Redactor:
        if self._investigation:
            return self._investigation.redactor
        hidden = self._subject.config.redaction if self._subject else Redaction()
        return Redactor(hidden.names, hidden.types, hidden.paths, os.environ)

    def _kept(self, found: Findings) -> Findings:
        """What was confirmed before the end still holds."""
        if self._investigation:
            found.members = confirmed_members(self._investigation)
        if self._probing:
            found.members, found.probe = self._probing.members_with(found.members), self._probing.report()
        found.groups = groups_of(found.members)
        return found

    def _described(self, found: Findings) -> Findings:
        subject, cache, workspace, options = self._subject, self._cache, self._workspace, self._options
        if workspace:
            found.run_id = workspace.run_id
            if options.keep or options.keep_traces:
                found.notes.append(f"Kept in {workspace.folder}; `realdiff cleanup` removes it.")
        if subject:
            revisions = subject.revisions
            found.language = subject.project.language
            found.refs = Refs(
                base_sha=revisions.base_sha,
                pr_sha=revisions.change_sha,
                merge_base_sha=revisions.merge_base_sha,
                base_label=revisions.base_label,
                pr_label=revisions.change_label,
                kind=revisions.kind,
            )
        found.base_trace_cache = cache.report() if cache else BaseTraceCache()
        engine_seconds = self._investigation.confirmer.engine_seconds if self._investigation else 0.0
        found.timings = timings_of(self._stages, time.monotonic() - self._began, engine_seconds, cache)
        found.peak_memory_mib = round(self._memory.mib, 1)
        return found
