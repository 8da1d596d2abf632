"""Repeats the tests that differed until each is confirmed or explained."""

import itertools
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import anyio

from realdiff.comparison.cases import Case, Setting
from realdiff.comparison.repeats import Repeater, Runs
from realdiff.comparison.results import Results, fate_in_runs
from realdiff.comparison.rounds import Context, Round
from realdiff.engine.changes import BASE_RUNS, CHANGE_RUNS, MOST_RUNS, Assessment, Circumstances, Pattern, assess
from realdiff.engine.evidence import Witness
from realdiff.engine.ledger import Entry, Ledger
from realdiff.engine.state import differing
from realdiff.engine.survey import UNFINISHED, Suspect
from realdiff.files import remove_tree
from realdiff.sides import SIDES, Side
from realdiff.trace.events import LOADING

_LARGE_BATCH = 40
_COLLISION = re.compile(r"in use|locked|already exists|FileExists|deadlock|busy", re.IGNORECASE)


class Confirmer:
    def __init__(self, context: Context, ledger: Ledger, witness: Witness, publish: Callable[[], None]) -> None:
        self._context, self._ledger, self._witness, self._publish = context, ledger, witness, publish
        self._repeater = Repeater(context)
        self.results = Results()
        self.noisy_state: set[str] = set()
        self.changed_state: set[str] = set()
        self.briefly_changed: list[Suspect] = []
        self.engine_seconds = 0.0
        self._coarse_noise: set[Pattern] = set()
        self._later: dict[Setting, list[Case]] = {}
        self._accused: dict[Setting, list[Case]] = {}
        self._failing: list[Case] = []
        self._overlapped = False

    async def examine(self, survey: Round, recorded: list[Suspect], doubtful: list[Suspect]) -> None:
        """Does what can be done beside a running survey, and leaves the rest for `conclude`."""
        self._overlapped |= not survey.finished.is_set()
        cases = []
        for case in [*(Case(each, True) for each in recorded), *(Case(each, False) for each in doubtful)]:
            suspect = case.suspect
            if suspect.result("change") == "hung" and suspect.is_in_doubt:
                self._accused.setdefault(Setting(), []).append(case)
            elif suspect.result("base") in UNFINISHED:
                self.results.rule(case, "unfinished" if case.surveyed("change") else "fixed")
            elif case.recorded or (suspect.is_in_doubt and not self.results.fate_of(case)):
                cases.append(case)
            elif not suspect.is_in_doubt:
                self._note_failing(case)
        await self._repeat(survey, cases, Setting())

    async def conclude(self, survey: Round) -> None:
        while self._later or self._accused or self._failing:
            if self._failing:
                await self._try_failing_untraced(survey)
            elif self._accused:
                await self._verify(survey, *self._accused.popitem())
            else:
                setting = min(self._later)
                await self._repeat(survey, self._later.pop(setting), setting)

    async def _repeat(self, survey: Round, cases: list[Case], setting: Setting) -> None:
        runs: Runs = {side: [] for side in SIDES}
        for case in cases:
            case.runs = {side: [] for side in SIDES}
        while cases:
            await self._repeater.record(survey, cases, self._next_wave(len(runs["base"]), cases), setting, runs)
            began = time.monotonic()
            cases = await anyio.to_thread.run_sync(self._settle, cases, setting, abandon_on_cancel=True)
            self.engine_seconds += time.monotonic() - began
            self._publish()
        self._compare_state(runs)
        for run in itertools.chain(*runs.values()) if not self._context.options.keep_traces else ():
            for folder in run.folders:
                remove_tree(folder)

    def _next_wave(self, base_runs: int, cases: list[Case]) -> Sequence[Side]:
        """The change's runs fall between the base's, so that a ticking clock shows as noise."""
        if base_runs == 0:
            return SIDES
        if base_runs == 1 and any(case.recorded for case in cases):
            # One more run of the base is enough to show noise.
            return ["base"] if self._is_likely_noise(cases) else ["change", "base", "base"]
        return ["change", "base"]

    def _is_likely_noise(self, cases: list[Case]) -> bool:
        """Most of a large batch is, and so is what differs in a noisy suite where nothing has changed so far."""
        return len(cases) > _LARGE_BATCH or bool(self._ledger.noise and not self._ledger.has_changes)

    def _defer(self, case: Case, setting: Setting) -> None:
        case.recorded = len(case.suspect.traces) == len(SIDES)
        self._later.setdefault(setting, []).append(case)

    def _settle(self, cases: list[Case], setting: Setting) -> list[Case]:
        """Concludes the cases that have been seen often enough, and returns those that need another wave."""
        weighed, remaining = [], []
        for case in cases:
            if stricter := case.stricter_setting(setting):
                self._defer(case, stricter)
            else:
                weighed.append((case, *self._weigh(case)))
        noisy = {member for member, _ in self._ledger.noise}
        concluded = []
        for case, entry, patterns in weighed:
            # A field that is noise in other calls may have held still in this one by chance.
            may_be_luck = case.repeats < MOST_RUNS and any(each <= self._coarse_noise for each in patterns)
            if may_be_luck or (case.recorded and entry is None) or _awaits_more_results(case):
                remaining.append(case)
            else:
                concluded.append((case, entry))
                if entry:
                    self._record(entry)
        for case, entry in concluded:
            if entry and not setting.company and self._needs_company(case, entry, noisy):
                self._defer(case, setting.in_company())
            elif not (case.recorded or case.is_as_surveyed) and len(case.suspect.traces) == len(SIDES):
                # The survey's run of it was spoiled, so its values have yet to be compared.
                self._defer(case, setting)
            else:
                self._conclude_result(case, setting)
        return remaining

    def _needs_company(self, case: Case, entry: Entry, noisy: set[str]) -> bool:
        """Whether the survey saw something that the test does not show alone."""
        ledger = self._ledger
        vanished = (member for member in case.vanished_members() - noisy if not ledger.is_in_edited_file(member))
        if not all(map(ledger.is_accounted_for, vanished)):
            return True
        edited = frozenset(case.suspect.differing & self._context.edits.members.keys()) - noisy
        return not (entry.sightings or case.suspect.inputs_edited) and case.did_otherwise_alone(edited)

    def _record(self, entry: Entry) -> None:
        self._ledger.record(entry)
        if entry.sightings and not entry.suspect.is_representative:
            self.briefly_changed.append(entry.suspect)

    def _weigh(self, case: Case) -> tuple[Entry | None, list[set[Pattern]]]:
        """The entry for a case whose values need no more runs, and where each of its changes lies."""
        if not case.recorded:
            return None, []
        context, (bases, changes) = self._context, map(case.traces, SIDES)
        circumstances = Circumstances(
            context.edits, context.members, case.suspect.inputs_edited, case.suspect.differing
        )
        assessment = assess(bases, changes, circumstances) if bases and changes else Assessment()
        self._ledger.noise |= assessment.noise
        self._coarse_noise |= assessment.coarse
        is_short = len(case.runs["base"]) < BASE_RUNS or len(case.runs["change"]) < CHANGE_RUNS
        if (assessment.changes and is_short) or (assessment.unsettled and case.repeats < MOST_RUNS):
            return None, []
        if assessment.changes:
            self._witness.learn_secrets(itertools.chain(bases[0].calls(), changes[0].calls()))
        return self._ledger.draft(case.suspect, assessment, case.results()), assessment.patterns

    def _conclude_result(self, case: Case, setting: Setting) -> None:
        if self.results.fate_of(case) == "regressed":
            return
        fate = fate_in_runs(case, setting)
        if fate is None:
            self.results.rulings.pop(case.suspect.id, None)
        elif fate == "accused":
            self._accused.setdefault(setting, []).append(case)
        elif fate == "fixed" and not setting.serial:
            # The base may have failed only because it met another run.
            case.recorded = False
            self._later.setdefault(Setting(setting.company, serial=True), []).append(case)
        elif fate == "failing" and not setting.serial:
            self._note_failing(case)
        else:
            self.results.rule(case, fate)

    def _note_failing(self, case: Case) -> None:
        if not self.results.fate_of(case):
            result = case.suspect.result("change")
            self.results.rule(case, "unfinished" if result in UNFINISHED else "failing")
            if result in ("failed", "unloadable") and case.suspect.id != LOADING:
                self._failing.append(case)

    async def _try_failing_untraced(self, survey: Round) -> None:
        """A test that fails on both sides gives little evidence, so make sure that we are not the cause."""
        is_split = survey.selection.shards > 1
        # A probe is there even while the tracer sleeps.
        suspects_all = is_split or self._overlapped or self._context.subject.toolchain.code("change")
        cases = [case for case in self._failing if suspects_all or _may_be_our_doing(case)]
        self._failing = []
        setting = Setting(company=is_split, serial=True)
        for case in await self._repeater.passing_untraced(survey, cases, setting):
            self._defer(case, setting)
        # Tracing may break a test on both sides, and so hide that the change breaks it too.
        broken = [case for case in cases if not case.passes_untraced and _may_be_our_doing(case)]
        for case in await self._repeater.passing_on_base(survey, broken, setting):
            self.results.rule(case, "regressed")
            self.results.rulings[case.suspect.id] = replace(self.results.rulings[case.suspect.id], base="passed")

    async def _verify(self, survey: Round, setting: Setting, cases: list[Case]) -> None:
        """A regression stands if the change fails untraced too, with nothing else running."""
        serial = Setting(setting.company, serial=True)
        hung = [case for case in cases if case.suspect.result("change") == "hung"]
        # Each hang costs its whole time limit, so one speaks for the rest.
        tried = [case for case in cases if case not in hung[1:]]
        passing = set(await self._repeater.passing_untraced(survey, tried, serial))
        passing.update(hung if passing.intersection(hung) else ())
        for case in cases:
            if case not in passing:
                self.results.rule(case, "regressed")
            elif setting.serial:
                self.results.rule(case, "disturbed")
            else:
                self._defer(case, serial)

    def _compare_state(self, runs: Runs) -> None:
        """Later waves run fewer tests, so only runs of the same tests are compared."""
        across = [*runs["base"][:1], *runs["change"][:1]]
        for found, compared in ((self.noisy_state, runs["base"]), (self.changed_state, across)):
            for first, second in itertools.pairwise(run.facts for run in compared):
                if len(first.collected) == len(second.collected):
                    found |= differing(first.state["final"], second.state["final"])


def _may_be_our_doing(case: Case) -> bool:
    return any(trace.summary or _COLLISION.search(trace.message) for trace in case.suspect.traces.values())


def _awaits_more_results(case: Case) -> bool:
    """A regression needs a base that passes every time. The survey was one such run."""
    is_accused = True in case.failures("change") and case.failures("base") == {False}
    return is_accused and (len(case.runs["base"]) + 1 < BASE_RUNS or len(case.runs["change"]) < CHANGE_RUNS)
