"""Runs a few of the survey's tests again."""

import itertools
from collections.abc import Sequence

from msgspec.structs import replace

from realdiff.comparison.cases import Case, Setting
from realdiff.comparison.rounds import Context, Round
from realdiff.comparison.test_runs import Job, Run, run_tests
from realdiff.engine.changes import BASE_RUNS
from realdiff.scheduler.scheduler import Stage
from realdiff.sides import SIDES, Side
from realdiff.trace.plan import Mode, Selection, key_of
from realdiff.trace.runs import TestTrace

_PRIORITY = 10
_RECORDING_SLOWDOWN = 20

Runs = dict[Side, list[Run]]


class Repeater:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._numbers = {side: itertools.count(1) for side in SIDES}

    async def record(
        self, survey: Round, cases: list[Case], sides: Sequence[Side], setting: Setting, runs: Runs
    ) -> None:
        """Adds one run of each of `sides` to `runs`, and to every case."""
        stages, seen = [], []
        for side in sides:
            traces: dict[str, TestTrace] = {}
            runs[side].append(Run())
            stages.append(self._stage(survey, cases, side, "record", setting, tuple(runs[side]), traces))
            seen.append((side, traces))
        await self._context.scheduler.complete(*stages)
        for (side, traces), case in itertools.product(seen, cases):
            case.runs[side].append(traces.get(case.suspect.selectors[side]))

    async def passing_untraced(self, survey: Round, cases: list[Case], setting: Setting) -> list[Case]:
        """Those that pass on the change with no tracer."""
        traces: dict[str, TestTrace] = {}
        if cases:
            await self._context.scheduler.complete(
                self._stage(survey, cases, "change", "plain", setting, [Run()], traces)
            )
        for case in cases:
            trace = traces.get(case.suspect.selectors["change"])
            case.passes_untraced = not trace.failed if trace else case.suspect.result("change") == "unloadable"
        return [case for case in cases if case.passes_untraced]

    async def passing_on_base(self, survey: Round, cases: list[Case], setting: Setting) -> list[Case]:
        """Those that pass there with no tracer, every time."""
        for _ in range(BASE_RUNS):
            traces: dict[str, TestTrace] = {}
            if cases:
                stage = self._stage(survey, cases, "base", "plain", setting, [Run()], traces)
                await self._context.scheduler.complete(stage)
            passed = {test for test, trace in traces.items() if trace.result == "passed"}
            cases = [case for case in cases if case.suspect.selectors["base"] in passed]
        return cases

    def _stage(
        self,
        survey: Round,
        cases: list[Case],
        side: Side,
        mode: Mode,
        setting: Setting,
        runs: Sequence[Run],
        traces: dict[str, TestTrace],
    ) -> Stage:
        """Fills the last of `runs`, and `traces`."""
        context = self._context
        selectors = {case.suspect.selectors[side]: case.suspect.id for case in cases}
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
            used = tuple(runs[0].trees) if side == "base" and len(runs) == 2 else ()
            selection = _selection(survey, cases, side, setting)
            job = Job(side, mode, focus, selection, limit, seed=len(runs) - 1, other_than=used)
            await run_tests(context.subject, context.scope, job, runs[-1], take)
            context.learn_members(side, runs[-1].facts)
            manner = {"in company": setting.company, "alone": setting.serial, "untraced": mode == "plain"}
            return ", ".join([f"{len(cases)} test{'s' * (len(cases) != 1)}", *filter(manner.get, manner)])

        name = f"repeat {side} {next(self._numbers[side])}"
        return Stage(name, execute, priority=_PRIORITY, overdraft=context.jobs > 1, exclusive=setting.serial)


def _selection(survey: Round, cases: list[Case], side: Side, setting: Setting) -> Selection:
    surveyed = [trace for case in cases for trace in case.suspect.traces.values()]
    files = frozenset(trace.file for trace in surveyed)
    # Like with like: what another test leaves behind is no change of the product, though it may break a test.
    is_about_values = setting.company and not any(case.failed_in_survey for case in cases)
    unlike = survey.survey.unlike - {trace.id for trace in surveyed} if is_about_values else ()
    # One that hangs may come along as company, or as a part of the same test, and would cost its limit each time.
    hung = frozenset(map(key_of, survey.survey.hung - {trace.id for trace in surveyed}))
    return Selection(
        only=frozenset(case.suspect.selectors[side] for case in cases),
        company=setting.company,
        only_files=None if setting.company or "" in files else files,
        skip=hung.union(map(key_of, unlike)),
        finished=hung,
        record=frozenset(case.suspect.selectors[side] for case in cases if case.recorded),
        brief=frozenset(case.suspect.selectors[side] for case in cases if not case.suspect.is_representative),
    )
