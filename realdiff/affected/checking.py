"""Runs the affected tests, untraced, on a snapshot of the change."""

import time
from collections.abc import Callable
from dataclasses import replace

from realdiff.affected.bench import UNKNOWN_LIMIT
from realdiff.affected.mapping import redactor_for, shown_id
from realdiff.affected.results import Checked, Failure
from realdiff.affected.session import Session, open_session
from realdiff.comparison.reach import Reached
from realdiff.comparison.rounds import LIMIT_FACTOR
from realdiff.errors import RefusalError
from realdiff.events import Event
from realdiff.options import Options
from realdiff.trace.events import FAILURES, LOADING
from realdiff.trace.plan import key_of
from realdiff.trace.runs import RunFacts, TestTrace

_LEAST_LIMIT = 60.0


async def run_check(options: Options, emit: Callable[[Event], None], refresh: bool) -> Checked:
    began = time.monotonic()
    async with open_session(options, emit, refresh) as session:
        if session.build_error:
            raise session.build_error
        ended = await _run(session) if session.is_visible else []
        return replace(await _concluded(session, ended), seconds=time.monotonic() - began)


async def _run(session: Session) -> list[TestTrace]:
    await session.prepare()
    found, ended = session.map, list[TestTrace]()
    slowest = max(test.seconds for test in found.reach.tests.values()) if found else None
    limit = UNKNOWN_LIMIT if slowest is None else _LEAST_LIMIT + LIMIT_FACTOR * slowest
    run = await session.bench.run("test", "change", "plain", session.choice.selection(found), ended.append, limit)
    if not any(trace.failed for trace in ended):
        _require_evidence(session, run.facts, ended)
    return ended


def _require_evidence(session: Session, facts: RunFacts, ended: list[TestTrace]) -> None:
    remedy = "Check `test:` with `realdiff detect`."
    if facts.abandoned or not facts.runners or facts.runners != facts.finished_runners:
        raise RefusalError("The test runner ended before it had run the tests.", remedy)
    choice = session.choice
    if (choice.everything or choice.reasons.keys() - choice.doubtful) and all(each.id == LOADING for each in ended):
        raise RefusalError("Tests were selected, and none of them ran.", remedy)


async def _concluded(session: Session, ended: list[TestTrace]) -> Checked:
    subject, choice, redactor = session.subject, session.choice, redactor_for(session.subject)
    known = session.map.reach.tests if session.map else {}
    tests = [trace for trace in ended if trace.id != LOADING or trace.failed]
    left_out = known.keys() - choice.reasons.keys() - {key_of(trace.id) for trace in tests}
    left_out = set() if choice.everything else left_out

    def failure(trace: TestTrace) -> Failure:
        name, before = shown_id(redactor, trace.id), known.get(key_of(trace.id))
        command = subject.project.test if trace.id == LOADING else subject.toolchain.command_for(name)
        had_failed = bool(before and before.result in FAILURES)
        return Failure(name, trace.result, redactor.scrub(trace.message), had_failed, redactor.scrub(command))

    def ids(*results: str) -> list[str]:
        return [shown_id(redactor, trace.id) for trace in tests if trace.result in results]

    return Checked(
        tree=await subject.repository.tree_of(subject.sha("change")),
        commit=subject.sha("change") if subject.revisions.kind == "commit" else None,
        base=subject.sha("base"),
        command=redactor.scrub(subject.project.test),
        full_suite=bool(choice.everything),
        reason=session.reason(len(tests)),
        passed=ids("passed"),
        failed=[failure(trace) for trace in tests if trace.failed],
        skipped=ids("skipped", "xfailed"),
        left_out=len(left_out),
        saved_seconds=sum(known[test].seconds for test in left_out) * _share_without_tracing(known, tests),
        notes=session.notes,
    )


def _share_without_tracing(known: dict[str, Reached], tests: list[TestTrace]) -> float:
    """The map's times include the tracer's cost, which the tests that have now run without it show."""
    pairs = [(trace.seconds, known[key].seconds) for trace in tests if (key := key_of(trace.id)) in known]
    plain, traced = sum(pair[0] for pair in pairs), sum(pair[1] for pair in pairs)
    return min(plain / traced, 1.0) if traced else 1.0
