"""Leads a comparison from its first survey to the point where nothing is left unexplained."""

import os
from collections.abc import Callable
from functools import partial

import anyio
from msgspec.structs import replace

from realdiff.comparison.cache import BaseCache
from realdiff.comparison.confirmation import Confirmer
from realdiff.comparison.focus import tests_naming
from realdiff.comparison.loading import without_loading_noise
from realdiff.comparison.rounds import Context, Round
from realdiff.comparison.stored import stored_differences
from realdiff.comparison.verdict import scrubbed_member
from realdiff.engine import state
from realdiff.engine.evidence import Witness
from realdiff.engine.ledger import Ledger
from realdiff.engine.redaction import Redactor
from realdiff.engine.sampling import Sampler
from realdiff.engine.survey import Suspect
from realdiff.events import FindingEvent, RetractedEvent
from realdiff.findings import Member
from realdiff.scheduler.scheduler import Stage
from realdiff.sides import SIDES, Side
from realdiff.trace.plan import Focus, Selection

_FIRST_LOOK_SECONDS = 1.5
_STARTS, _MOST_PATIENCE_SECONDS = 5, 8
_LOOK_SECONDS = 0.25
_MOST_SHARDS = 16
_MANY_REGRESSIONS = 20
_SOURCE_BYTES = 1 << 20


class Investigation:
    def __init__(self, context: Context, focus: dict[Side, Focus], cache: BaseCache, stop: Callable[[], None]) -> None:
        self.context, self._cache, self._stop = context, cache, stop
        redaction = context.subject.config.redaction
        self.redactor = Redactor(redaction.names, redaction.types, redaction.paths, os.environ)
        witness = Witness(self.redactor, context.members)
        self.ledger = Ledger(context.edits, context.members, witness)
        self.confirmer = Confirmer(context, self.ledger, witness, self._publish)
        self.notes: list[str] = []
        self.members: list[Member] = []
        """The findings as of the last settled batch."""
        self._published: dict[str, str] = {}
        self._unrepeated: list[Suspect] = []
        shards = 1 if context.options.exhaustive else min(max(context.jobs // len(SIDES), 1), _MOST_SHARDS)
        selection = cache.select(context.edits, focus, shards)
        if selection.shards > 1:
            focus = {side: replace(each, state=True) for side, each in focus.items()}
        self.rounds = [self._round("survey", focus, selection)]
        self.rounds[0].observe_base, self.rounds[0].learns_reach = cache.observe, cache.wants_reach

    @property
    def whole_round(self) -> Round:
        """The last one that was not limited to a few tests."""
        return [each for each in self.rounds if each.selection.only is None][-1]

    @property
    def skipped_by_cache(self) -> int:
        return self._cache.skipped if self.whole_round is self.rounds[0] else 0

    def _round(self, name: str, focus: dict[Side, Focus], selection: Selection, purpose: str = "") -> Round:
        sampler = Sampler(self.ledger, takes_all=self.context.options.exhaustive)
        survey = Round(self.context, name, focus, selection, sampler)
        survey.purpose = purpose
        return survey

    async def confirm(self) -> str:
        await self._learn_secrets_in_edits()
        await self._follow(self.rounds[0])
        self._cache.store(self.rounds[0].runs["base"])
        while following := await self._next_round():
            self.rounds.append(following)
            surveys = [Stage(f"{following.name} {side}", partial(following.run_side, side)) for side in SIDES]
            async with anyio.create_task_group() as group:
                group.start_soon(self.context.scheduler.complete, *surveys)
                await self._follow(following)
        self._publish(is_final=True)
        return ""

    async def _learn_secrets_in_edits(self) -> None:
        """An edited constant is named in the source, and may show in a value under no name at all."""
        sources = self.context.subject.committed
        for file in sorted(self.context.edits.files_of("source", "data", "test", "test-data")):
            for side in SIDES:
                self.redactor.learn_source(
                    (await sources.read(side, file) or b"")[:_SOURCE_BYTES].decode(errors="replace")
                )

    async def _follow(self, survey: Round) -> None:
        """Confirms while the survey runs, ever less often, since each batch pays for the runner's start."""
        wait = _FIRST_LOOK_SECONDS
        while not survey.finished.is_set():
            with anyio.move_on_after(wait):
                await survey.finished.wait()
            # A short survey that is nearly over is worth waiting for.
            with anyio.move_on_after(_FIRST_LOOK_SECONDS * (wait == _FIRST_LOOK_SECONDS and survey.is_past_half)):
                await survey.finished.wait()
            while not (survey.finished.is_set() or survey.sampler.has_news()):
                with anyio.move_on_after(_LOOK_SECONDS):
                    await survey.finished.wait()
            # An early batch starts the runner five times more, which a survey of a few such starts is spared.
            patience = min(_STARTS * survey.start_seconds, _MOST_PATIENCE_SECONDS)
            with anyio.CancelScope(deadline=survey.began + survey.start_seconds + patience):
                await survey.finished.wait()
            if not survey.finished.is_set():
                await self.confirmer.examine(survey, *survey.sampler.take())
                wait *= 2
        if self._must_run_whole(survey):
            return
        while any(batch := survey.sampler.take()):
            await self.confirmer.examine(survey, *batch)
            await self.confirmer.conclude(survey)
        await self.confirmer.conclude(survey)
        self._unrepeated = [*survey.sampler.pending, *self.confirmer.briefly_changed]
        self.confirmer.briefly_changed = []
        for suspect in survey.sampler.pending:
            self.ledger.count(suspect)

    def _must_run_whole(self, survey: Round) -> str:
        """Why leaving tests out, or splitting the suite, may have changed what the others did."""
        if survey is self.rounds[0] and self._cache.skipped and self._cache.surprise:
            return f"{self._cache.surprise} depends on tests that the cache left out"
        for side in SIDES if survey.selection.shards > 1 else ():
            if left := state.left_for_other_shards([run.facts.state for run in survey.runs[side]]):
                return f"its tests share state ({left[0]}), so it cannot be split"
            for file in (detail for run in survey.runs[side] for kind, detail in run.facts.gaps if kind == "wrote"):
                return f"its tests write into the checkout ({file}), so it cannot be split"
        return ""

    async def _next_round(self) -> Round | None:
        last = self.rounds[-1]
        name = f"survey {len(self.rounds) + 1}"
        if reason := self._must_run_whole(last):
            self.notes.append(f"The suite was run again, whole: {reason}.")
            return self._round(name, last.focus, Selection(), "whole")
        if any(trace.failed for trace in last.survey.loading.values()) or any(map(last.was_abandoned, SIDES)):
            return None
        # The change is plainly broken, and what else it disturbs would be no news.
        if len(self.confirmer.results.of("regressed")) > _MANY_REGRESSIONS:
            return None
        focus = last.focus["change"]
        is_wide = focus.wide or focus.exhaustive
        stored, is_constant = stored_differences(last, self.context.edits, self.ledger, self.confirmer)
        has_widened = focus.names != self.rounds[0].focus["change"].names
        if stored and is_constant and not has_widened:
            stored = await without_loading_noise(self.context, last, stored)
        is_unexplained = not is_wide and self._unexplained_data(last)
        if (stored and not has_widened) or is_unexplained:
            naming = await tests_naming(self.context.subject, stored) if is_constant and not is_unexplained else None
            wide, files = focus.wide or naming is None, focus.wide_files.union(naming or ())
            wider = {
                side: replace(each, wide=wide, wide_files=files, names=each.names | stored)
                for side, each in last.focus.items()
            }
            followed = ", ".join(sorted(stored or self.context.edits.files_of("data"))[:3])
            return self._round(name, wider, Selection(), f"to follow {followed}")
        exposed = [suspect for suspect in self._unrepeated if suspect.exposed]
        if exposed and not is_wide and not self.ledger.has_unexpected:
            # These tests were handed a changed value, and what they did with it has not been seen.
            only = frozenset(selector for suspect in exposed for selector in suspect.selectors.values())
            files = frozenset(trace.file for suspect in exposed for trace in suspect.traces.values())
            wider = {side: replace(each, wide=True) for side, each in last.focus.items()}
            return self._round(
                name, wider, Selection(only=only, only_files=None if "" in files else files), "to follow changed values"
            )
        return None

    def _unexplained_data(self, survey: Round) -> bool:
        """A data file can be read where no tracer sees it: by native code, by another program, or into a cache."""
        edits = self.context.edits
        unused = set() if edits.generated else edits.unnamed - survey.survey.causes
        return bool(edits.files_of("data") - unused - {place.file for place in self.ledger.causes})

    def _publish(self, is_final: bool = False) -> None:
        context = self.context
        self.members = self.ledger.members()
        current = {member.member_name: member for member in self.members}
        for name, attribution in list(self._published.items()):
            if name not in current or current[name].attribution != attribution:
                del self._published[name]
                reason = "an edited test pins it" if name in current else "it follows from a lower member"
                context.emit(RetractedEvent(name, reason))
        # A test that has not run yet may still pin the change.
        may_be_pinned = context.edits.tests.inputs or context.edits.files_of("test-data")
        is_provisional = bool(may_be_pinned) and not (is_final or self.rounds[-1].finished.is_set())
        for name, member in current.items():
            if name not in self._published and not (is_provisional and member.attribution == "unexpected"):
                self._published[name] = member.attribution
                context.emit(FindingEvent(scrubbed_member(member, self.redactor, context.subject.toolchain)))
        if context.options.fail_fast and not is_final and "unexpected" in self._published.values():
            self._stop()
