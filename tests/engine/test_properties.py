"""Seeded properties of the engine, on traces made from random values."""

from random import Random
from zlib import crc32

import pytest
from msgspec import Raw

from realdiff.edits.model import Edits, Place
from realdiff.engine.changes import Circumstances, assess
from realdiff.engine.evidence import Witness
from realdiff.engine.ledger import Ledger
from realdiff.engine.redaction import Redactor
from realdiff.engine.survey import Survey
from realdiff.sides import SIDES
from realdiff.trace.events import Call, Member, Summary
from realdiff.trace.plan import EditedFile
from realdiff.trace.runs import TestTrace
from tests.support.random_values import random_value
from tests.support.tracer import encoded

EDITED, CALLER = "core::edited", "app::caller"
MEMBERS = {EDITED: Member(EDITED, "core.py", 1), CALLER: Member(CALLER, "app.py", 1)}
EDITS = Edits(
    kinds={"core.py": "source"},
    source={side: {"core.py": EditedFile({"edited": "edited"})} for side in SIDES},
    members={EDITED: Place(EDITED, "member", "core.py", 1, 2)},
)
CIRCUMSTANCES = Circumstances(EDITS, MEMBERS, inputs_edited=False)
CALLS = 6
seeds = pytest.mark.parametrize("seed", range(25))


def trace_of(seed, altered=None, noise=0, order=range(CALLS)):
    """A test in which `caller` hands on what `edited` returns, once for each number in `order`."""
    calls, digests = [], dict.fromkeys(MEMBERS, 0)
    for position, number in enumerate(order):
        result = {"noise": noise, "data": random_value(seed * 100 + number, altered=number == altered)}
        inputs, outcome = encoded(number=number), encoded(**{"return": result})
        shared = {"in_": crc32(inputs), "inputs": Raw(inputs), "out": crc32(outcome), "outcome": Raw(outcome)}
        caller = 2 * position + 1
        calls += [
            Call(caller + 1, EDITED, parent=caller, seed=True, causes=("core.py",), **shared),
            Call(caller, CALLER, direct=True, causes=("core.py",), **shared),
        ]
        digests = {name: digest + crc32(outcome) for name, digest in digests.items()}
    summary = Summary({name: (digest, len(order), 0) for name, digest in digests.items()})
    return TestTrace(f"test_{seed}", position=seed, summary=summary, calls=lambda: iter(calls))


def changes_in(bases, changes):
    found = assess(bases, changes, CIRCUMSTANCES).changes
    return sorted((change.member, change.new.inputs.root.items[0], change.is_frontier) for change in found)


@seeds
def test_equal_traces_give_nothing(seed):
    survey = Survey(EDITS.tests)
    assert [survey.add(side, trace_of(seed)) for side in SIDES] == [None, None]
    assert changes_in([trace_of(seed)] * 3, [trace_of(seed)] * 2) == []


@seeds
def test_noise_and_the_order_of_calls_give_nothing(seed):
    runs = [trace_of(seed, noise=run, order=Random(seed + run).sample(range(CALLS), CALLS)) for run in range(5)]
    assert changes_in(runs[:3], runs[3:]) == []


@seeds
def test_one_altered_outcome_is_found_beside_noise_and_an_extra_call(seed):
    altered = seed % CALLS
    bases = [trace_of(seed, noise=run) for run in range(3)]
    changes = [trace_of(seed, altered, noise=run, order=[99, *range(CALLS)]) for run in (3, 4)]
    assert changes_in(bases, changes) == [(CALLER, altered, True), (EDITED, altered, False)]


@seeds
def test_what_is_seen_only_once_is_not_reported(seed):
    assert changes_in([trace_of(seed)] * 3, [trace_of(seed, altered=0), trace_of(seed)]) == []


def findings_after(arrivals):
    survey, ledger = Survey(EDITS.tests), Ledger(EDITS, MEMBERS, Witness(Redactor(), MEMBERS))
    for side, trace in arrivals:
        if suspect := survey.add(side, trace):
            assessment = assess([suspect.traces["base"]] * 3, [suspect.traces["change"]] * 2, CIRCUMSTANCES)
            ledger.record(ledger.draft(suspect, assessment, ("passed", "passed")))
    return ledger.members()


@seeds
def test_the_order_in_which_traces_arrive_changes_nothing(seed):
    tests = range(seed, seed + 6)
    arrivals = [("base", trace_of(test)) for test in tests]
    arrivals += [("change", trace_of(test, altered=test % 2 or None)) for test in tests]
    in_order = findings_after(arrivals)
    assert [(member.member_name, member.distinct_test_count) for member in in_order] == [(CALLER, 3), (EDITED, 3)]
    assert findings_after(Random(seed).sample(arrivals, len(arrivals))) == in_order
