"""Repeats the tests that differed, with values, until each is confirmed or explained.

A test starts alone, beside other runs. If its result then differs from the survey's it is repeated with nothing else
running, and if it cannot stand alone, or its difference vanishes, after the tests that preceded it.
"""

import itertools
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import anyio
from msgspec.structs import replace

from realdiff.comparison.results import Fate, Results, Ruling
from realdiff.comparison.rounds import Context, Round
from realdiff.comparison.test_runs import Job, Run, run_tests
from realdiff.engine.changes import BASE_RUNS, CHANGE_RUNS, MOST_RUNS, Assessment, Circumstances, Pattern, assess
from realdiff.engine.evidence import Witness
from realdiff.engine.ledger import Entry, Ledger
from realdiff.engine.state import differing
from realdiff.engine.survey import UNFINISHED, Suspect, differing_members
from realdiff.files import remove_tree
from realdiff.scheduler.scheduler import Stage
from realdiff.sides import SIDES, Side
from realdiff.trace.events import FAILURES, LOADING
from realdiff.trace.plan import Mode, Selection, key_of
from realdiff.trace.runs import TestTrace

_PRIORITY = 10
_LARGE_BATCH = 40
_RECORDING_SLOWDOWN = 20
_COLLISION = re.compile(r"in use|locked|already exists|FileExists|deadlock|busy", re.IGNORECASE)


@dataclass(frozen=True, order=True)
class Setting:
    company: bool = False
    serial: bool = False


@dataclass(eq=False)
class Case:
    suspect: Suspect
    recorded: bool
    passes_untraced: bool = False
    runs: dict[Side, list[TestTrace | None]] = field(default_factory=lambda: {side: [] for side in SIDES})

    @property
    def repeats(self) -> int:
        return min(map(len, self.runs.values()))

    def failures(self, side: Side) -> set[bool | None]:
        return {trace.failed if trace else None for trace in self.runs[side]}

    def surveyed(self, side: Side) -> bool | None:
        result = self.suspect.result(side)
        return None if result is None else result in FAILURES

    def traces(self, side: Side) -> list[TestTrace]:
        return [trace for trace in self.runs[side] if trace and trace.result not in UNFINISHED]


class Confirmer:
    def __init__(self, context: Context, ledger: Ledger, witness: Witness, publish: Callable[[], None]) -> None:
        self._context, self._ledger, self._witness, self._publish = context, ledger, witness, publish
        self.results = Results()
        self.noisy_state: set[str] = set()
        self.changed_state: set[str] = set()
        self._numbers = {side: itertools.count(1) for side in SIDES}
        self._later: dict[Setting, list[Case]] = {}
        self._accused: dict[Setting, list[Case]] = {}
        self._failing: list[Case] = []
        self._overlapped = False
        self._coarse_noise: set[Pattern] = set()
        self.briefly_changed: list[Suspect] = []
        self.engine_seconds = 0.0

    async def examine(self, survey: Round, recorded: list[Suspect], doubtful: list[Suspect]) -> None:
        """Does what can be done beside a running survey, and leaves the rest for `conclude`."""
        self._overlapped |= not survey.finished.is_set()
        cases, chosen = [], set(recorded)
        for suspect in [*recorded, *doubtful]:
            case = Case(suspect, suspect in chosen)
            if suspect.result("change") == "hung" and suspect.is_in_doubt:
                self._accused.setdefault(Setting(), []).append(case)
            elif suspect.result("base") in UNFINISHED:
                self._rule(case, "unfinished" if case.surveyed("change") else "fixed")
            elif case.recorded or (suspect.is_in_doubt and suspect.id not in self.results.rulings):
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
        runs: dict[Side, list[Run]] = {side: [] for side in SIDES}
        for case in cases:
            case.runs = {side: [] for side in SIDES}
        wave: Sequence[Side] = SIDES
        while cases:
            await self._wave(survey, cases, wave, setting, runs)
            cases = [case for case in cases if self._is_steady(case, setting)]
            began = time.monotonic()
            cases = await anyio.to_thread.run_sync(self._settle, cases, setting, abandon_on_cancel=True)
            self.engine_seconds += time.monotonic() - began
            self._publish()
            wave = _next_wave(len(runs["base"]), len(runs["change"]), len(cases), any(case.recorded for case in cases))
        self._compare_state(runs)
        for run in itertools.chain(*runs.values()) if not self._context.options.keep_traces else ():
            for folder in run.folders:
                remove_tree(folder)

    async def _wave(
        self, survey: Round, cases: list[Case], sides: Sequence[Side], setting: Setting, runs: dict[Side, list[Run]]
    ) -> None:
        stages, seen = [], []
        for side in sides:
            run = Run()
            traces: dict[str, TestTrace] = {}
            stages.append(self._stage(survey, cases, side, "record", setting, run, traces, tuple(runs[side])))
            runs[side].append(run)
            seen.append((side, traces))
        await self._context.scheduler.complete(*stages)
        for side, traces in seen:
            for case in cases:
                case.runs[side].append(traces.get(case.suspect.selectors[side]))

    def _stage(
        self,
        survey: Round,
        cases: list[Case],
        side: Side,
        mode: Mode,
        setting: Setting,
        run: Run,
        traces: dict[str, TestTrace],
        earlier: Sequence[Run] = (),
    ) -> Stage:
        context = self._context
        selectors = {case.suspect.selectors[side]: case.suspect.id for case in cases}
        files = frozenset(trace.file for case in cases for trace in case.suspect.traces.values())
        # Like with like: what another test leaves behind is no change of the product, though it may break a test.
        unlike = survey.survey.unlike - {trace.id for case in cases for trace in case.suspect.traces.values()}
        is_about_values = setting.company and not any(map(_ever_failed, cases))
        selection = Selection(
            skip=frozenset(map(key_of, unlike if is_about_values else ())),
            only=frozenset(selectors),
            company=setting.company,
            only_files=None if setting.company or "" in files else files,
            record=frozenset(case.suspect.selectors[side] for case in cases if case.recorded),
            brief=frozenset(case.suspect.selectors[side] for case in cases if not case.suspect.is_representative),
        )
        recorded = [case.suspect for case in cases if case.recorded]
        focus = replace(
            survey.focus[side],
            watch=frozenset().union(*(suspect.stack for suspect in recorded)),
            differing=frozenset().union(*(suspect.differing for suspect in recorded)),
        )

        def limit(test: str) -> float:
            return survey.limit(side, selectors.get(test, test)) * (_RECORDING_SLOWDOWN if mode == "record" else 1)

        def take(trace: TestTrace) -> None:
            if trace.id in selectors:
                traces[trace.id] = trace

        async def execute() -> str:
            used = tuple(earlier[0].trees) if side == "base" and len(earlier) == 1 else ()
            job = Job(side, mode, focus, selection, limit, seed=len(earlier), other_than=used)
            await run_tests(context.subject, context.scope, job, run, take)
            context.learn_members(side, run.facts)
            manner = [word for word, is_so in (("in company", setting.company), ("alone", setting.serial)) if is_so]
            return ", ".join(
                [f"{len(cases)} test{'s' * (len(cases) != 1)}", *manner, *["untraced"] * (mode == "plain")]
            )

        name = f"repeat {side} {next(self._numbers[side])}"
        return Stage(name, execute, priority=_PRIORITY, overdraft=context.jobs > 1, exclusive=setting.serial)

    def _is_steady(self, case: Case, setting: Setting) -> bool:
        """Whether this setting serves. If it does not, the case is put down for a stricter one."""
        if all(case.failures(side) == {case.surveyed(side)} for side in SIDES):
            if setting.company or not self._has_vanished(case):
                return True
            return self._defer(case, Setting(company=True, serial=setting.serial))
        if setting == Setting(company=True, serial=True):
            return True
        regressed = case.surveyed("change") and not case.surveyed("base")
        if setting.serial and not regressed and all(case.failures(side) == {False} for side in SIDES):
            return True
        all_passed = not _ever_failed(case)
        cannot_stand_alone = all_passed and all(False not in case.failures(side) for side in SIDES)
        if setting == Setting() and not cannot_stand_alone:
            return self._defer(case, Setting(serial=True))
        return self._defer(case, Setting(company=True, serial=setting.company or not all_passed))

    def _has_vanished(self, case: Case) -> bool:
        bases, changes = case.traces("base"), case.traces("change")
        if not (case.recorded and case.suspect.differing and len(bases) == len(changes) == 1):
            return False
        return not differing_members(bases[0], changes[0])

    def _did_otherwise_alone(self, case: Case) -> bool:
        """Whether an edited member that is no noise had other outcomes in the survey than it has here."""
        noisy = {member for member, _ in self._ledger.noise}
        edited = (case.suspect.differing & self._context.edits.members.keys()) - noisy
        pairs = [(trace, alone) for side, trace in case.suspect.traces.items() for alone in case.traces(side)[:1]]
        is_steady = not any(differing_members(*pair) & edited for pair in itertools.pairwise(case.traces("base")))
        return is_steady and not case.suspect.inputs_edited and any(differing_members(*pair) & edited for pair in pairs)

    def _defer(self, case: Case, setting: Setting) -> bool:
        case.recorded = len(case.suspect.traces) == len(SIDES)
        self._later.setdefault(setting, []).append(case)
        return False

    def _settle(self, cases: list[Case], setting: Setting) -> list[Case]:
        """Concludes the cases that have been seen often enough, and returns the others."""
        weighed = [(case, *self._weigh(case)) for case in cases]
        remaining = []
        for case, entry, patterns in weighed:
            # A field that is noise in other calls may have held still in this one by chance.
            may_be_luck = case.repeats < MOST_RUNS and any(each <= self._coarse_noise for each in patterns)
            if may_be_luck or (case.recorded and entry is None) or _awaits_base_runs(case):
                remaining.append(case)
                continue
            if entry and not entry.sightings and not setting.company and self._did_otherwise_alone(case):
                self._defer(case, Setting(company=True, serial=setting.serial))
                continue
            if entry:
                self._ledger.record(entry)
                self.briefly_changed += [case.suspect] * (bool(entry.sightings) and not case.suspect.is_representative)
            self._conclude_result(case, setting)
        return remaining

    def _weigh(self, case: Case) -> tuple[Entry | None, list[set[Pattern]]]:
        """The entry for a case whose values need no more runs, and where each of its changes lies."""
        if not case.recorded:
            return None, []
        assessment = self._assess(case)
        self._ledger.noise |= assessment.noise
        self._coarse_noise |= assessment.coarse
        is_short = len(case.runs["base"]) < BASE_RUNS or len(case.runs["change"]) < CHANGE_RUNS
        if (assessment.changes and is_short) or (assessment.unsettled and case.repeats < MOST_RUNS):
            return None, []
        if assessment.changes:
            self._witness.learn_secrets(itertools.chain(*(case.traces(side)[0].calls() for side in SIDES)))
        return self._ledger.draft(case.suspect, assessment, self._results_of(case)), assessment.patterns

    def _assess(self, case: Case) -> Assessment:
        bases, changes = case.traces("base"), case.traces("change")
        if not (bases and changes):
            return Assessment()
        context = self._context
        return assess(bases, changes, Circumstances(context.edits, context.members, case.suspect.inputs_edited))

    def _results_of(self, case: Case) -> tuple[str, str]:
        before, after = (next((trace.result for trace in case.runs[side] if trace), "absent") for side in SIDES)
        return before, after

    def _conclude_result(self, case: Case, setting: Setting) -> None:
        if self._is_known_to_regress(case):
            return
        base, change = (case.failures(side) for side in SIDES)
        times_failed = sum(bool(trace and trace.failed) for trace in case.runs["change"]) + bool(
            case.surveyed("change")
        )
        if any(None in case.failures(side) and case.surveyed(side) is False for side in SIDES):
            self._rule(case, "unrepeatable")
        elif True not in base and change == {True}:
            if case.passes_untraced and setting.serial:
                self._rule(case, "disturbed")
            else:
                self._accused.setdefault(setting, []).append(case)
        elif True not in base and not case.surveyed("base") and True in change and times_failed > 1:
            self._rule(case, "regressed")
        elif base == {True} and True not in change and case.surveyed("base"):
            self._rule(case, "fixed")
        elif base == change == {True}:
            if case.passes_untraced:
                self._rule(case, "disturbed")
            elif setting.serial:
                self._rule(case, "failing")
            else:
                self._note_failing(case)
        elif True in base | change:
            self._rule(case, "flaky")
        else:
            self.results.rulings.pop(case.suspect.id, None)

    def _is_known_to_regress(self, case: Case) -> bool:
        ruling = self.results.rulings.get(case.suspect.id)
        return ruling is not None and ruling.fate == "regressed"

    def _note_failing(self, case: Case) -> None:
        if case.suspect.id not in self.results.rulings:
            self._rule(case, "unfinished" if case.suspect.result("change") in UNFINISHED else "failing")
            self._failing += [case] if case.suspect.result("change") == "failed" and case.suspect.id != LOADING else []

    async def _try_failing_untraced(self, survey: Round) -> None:
        """A test that fails on both sides gives little evidence, so make sure that we are not the cause."""
        is_split = survey.selection.shards > 1
        cases, self._failing = self._failing, []
        cases = [
            case
            for case in cases
            if is_split
            or self._overlapped
            or any(trace.summary or _COLLISION.search(trace.message) for trace in case.suspect.traces.values())
        ]
        setting = Setting(company=is_split, serial=True)
        for case in await self._passing_untraced(survey, cases, setting):
            self._defer(case, setting)

    async def _verify(self, survey: Round, setting: Setting, cases: list[Case]) -> None:
        """A regression stands if the change fails untraced too, with nothing else running."""
        serial = Setting(setting.company, serial=True)
        hung = [case for case in cases if case.suspect.result("change") == "hung"]
        # Each hang costs its whole time limit, so one speaks for the rest.
        passing = await self._passing_untraced(survey, [case for case in cases if case not in hung[1:]], serial)
        passing += hung[1:] if hung and hung[0] in passing else []
        for case in cases:
            if case not in passing:
                self._rule(case, "regressed")
            elif setting.serial:
                self._rule(case, "disturbed")
            else:
                self._defer(case, serial)

    async def _passing_untraced(self, survey: Round, cases: list[Case], setting: Setting) -> list[Case]:
        traces: dict[str, TestTrace] = {}
        if cases:
            await self._context.scheduler.complete(
                self._stage(survey, cases, "change", "plain", setting, Run(), traces)
            )
        for case in cases:
            trace = traces.get(case.suspect.selectors["change"])
            case.passes_untraced = not trace.failed if trace else case.suspect.result("change") == "unloadable"
        return [case for case in cases if case.passes_untraced]

    def _rule(self, case: Case, fate: Fate) -> None:
        seen = {
            side: [*filter(None, case.runs[side]), *filter(None, [case.suspect.traces.get(side)])] for side in SIDES
        }
        failure = next((trace for side in reversed(SIDES) for trace in seen[side] if trace.failed), None)
        before = seen["base"][0].result if seen["base"] else None
        after = (
            failure.result if failure and fate == "regressed" else seen["change"][0].result if seen["change"] else None
        )
        self.results.rulings[case.suspect.id] = Ruling(fate, before, after, failure.message if failure else "")

    def _compare_state(self, runs: dict[Side, list[Run]]) -> None:
        """Later waves run fewer tests, so only runs of the same tests are compared."""
        for side_runs in (runs["base"], [*runs["base"][:1], *runs["change"][:1]]):
            found = self.noisy_state if side_runs is runs["base"] else self.changed_state
            for first, second in itertools.pairwise(side_runs):
                if len(first.facts.collected) == len(second.facts.collected):
                    found |= differing(first.facts.state["final"], second.facts.state["final"])


def _ever_failed(case: Case) -> bool:
    return any(map(case.surveyed, SIDES))


def _awaits_base_runs(case: Case) -> bool:
    """A regression needs a base that passes every time. The survey was one such run."""
    is_accused = True in case.failures("change") and case.failures("base") == {False}
    return is_accused and (len(case.runs["base"]) + 1 < BASE_RUNS or len(case.runs["change"]) < CHANGE_RUNS)


def _next_wave(bases: int, changes: int, cases: int, recording: bool) -> Sequence[Side]:
    """The change's runs fall between the base's, so that a ticking clock shows as noise."""
    if bases == 1 and recording and cases > _LARGE_BATCH:
        return ["base"]
    if bases == 1 and recording:
        return ["change", "base", "base"]
    return ["change", "base"]
