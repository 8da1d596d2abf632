"""Asks the engine what differs in a trial, and sets aside what a generated input cannot hold against a change."""

import math
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from realdiff.engine.changes import Assessment, Change, Circumstances, assess
from realdiff.engine.difference import ABSENT, Difference
from realdiff.engine.redaction import text_of
from realdiff.engine.values import Item, Node, Value
from realdiff.findings import GENERATED
from realdiff.probe.bench import Outcome, Trial
from realdiff.probe.settings import ProbeSettings
from realdiff.probe.terms import ARGUMENTS
from realdiff.sides import SIDES
from realdiff.trace.runs import TestTrace

_MISUSE = ("TypeError", "AttributeError")
_CALLABLES = frozenset(
    "function method builtin partial itemgetter attrgetter methodcaller method_descriptor wrapper_descriptor".split()
)


@dataclass(frozen=True)
class Judge:
    circumstances: Circumstances
    settings: ProbeSettings
    renamed: dict[str, str]
    is_vouched_for: bool
    """Hints or strategies say that every generated input is a proper one."""
    guessed: frozenset[str]
    """The parameters of which nothing says what they take."""

    def is_outside_domain(self, trial: Trial) -> bool:
        """Whether the input seems to be of the wrong type."""
        base, change = (each.is_accident and each.note["raised"] in _MISUSE for each in (trial.base, trial.change))
        return (base and (change or not self.is_vouched_for)) or (change and self._rests_on_guess(trial))

    def _rests_on_guess(self, trial: Trial) -> bool:
        return any(term.kind in ARGUMENTS and term.value in self.guessed for term in trial.example.walk())

    def assessment(self, trial: Trial) -> Assessment:
        """With at most one change, which every run of the change shows."""
        runs = [trial.runs[side] for side in SIDES]
        calls = [[outcome.call for outcome in outcomes] for outcomes in runs]
        digests = {call and call.out for call in calls[0] + calls[1]}
        if None in digests or len(digests) == 1 or self.is_outside_domain(trial):
            return Assessment()
        bases, changes = (list(map(trace_of, outcomes)) for outcomes in runs)
        assessment = assess(bases, changes, self.circumstances)
        for change in assessment.changes:
            change.differences = [each for each in change.differences if self._counts(each, trial)]
        assessment.unsettled |= any(change.is_fitful and change.differences for change in assessment.changes)
        assessment.changes = [each for each in assessment.changes if each.differences and not each.is_fitful]
        return assessment

    def change_in(self, trial: Trial) -> Change | None:
        return next(iter(self.assessment(trial).changes), None)

    def _counts(self, difference: Difference, trial: Trial) -> bool:
        if trial.base.is_accident and "raised" in trial.change.note:
            # The words of such an error, and how far the call had got, are nobody's design.
            is_other_type = trial.base.note["raised"] != trial.change.note["raised"]
            is_meant = self.is_vouched_for or not trial.change.is_accident
            return difference.pattern == ("raise",) and is_other_type and is_meant
        return not (
            self._is_ignored(difference)
            or self._is_within_tolerance(difference)
            or self._only_names_another(difference)
            or _is_representation(difference)
        )

    def _is_ignored(self, difference: Difference) -> bool:
        names = [str(key) for _, key, *_ in difference.steps if isinstance(key, str)]
        runs = [".".join(names[start:end]) for end in range(len(names) + 1) for start in range(end)]
        return any(fnmatchcase(run, pattern) for pattern in self.settings.ignore for run in runs)

    def _is_within_tolerance(self, difference: Difference) -> bool:
        tolerance = self.settings.tolerance
        old, new = (_number(value, item) for value, item in _sides(difference))
        if not tolerance or old is None or new is None or float not in (type(old), type(new)):
            return False
        return math.isclose(old, new, rel_tol=tolerance, abs_tol=tolerance)

    def _only_names_another(self, difference: Difference) -> bool:
        old, new = (None if item is ABSENT else text_of(value, item) for value, item in _sides(difference))
        if difference.root != "raise" or old is None or new is None:
            return False
        before, after = (re.findall(r"\w+|\W", text) for text in (old, new))
        return len(before) == len(after) and all(
            other in (word, self.renamed.get(word)) for word, other in zip(before, after, strict=True)
        )


def trace_of(outcome: Outcome) -> TestTrace:
    return TestTrace(GENERATED, calls=lambda: filter(None, [outcome.call]))


def _sides(difference: Difference) -> list[tuple[Value, Item]]:
    return [(difference.old_value, difference.old), (difference.new_value, difference.new)]


def _number(value: Value, item: Item) -> float | None:
    node = None if item is ABSENT else value.node(item)
    held = node.items[0] if node and node.kind == "text" else item
    return held if type(held) in (int, float) and abs(held) < 1e308 else None


def _is_representation(difference: Difference) -> bool:
    """Which kind of callable stands for a function, or which kind of container a private field is."""
    nodes: list[Node | None] = [None if item is ABSENT else value.node(item) for value, item in _sides(difference)]
    before, after = nodes
    if before is None or after is None:
        return False
    if before.name in _CALLABLES and after.name in _CALLABLES:
        return before.name != after.name
    is_private = any(kind == "field" and str(key).startswith("_") for kind, key, *_ in difference.steps[1:])
    return is_private and before.type != after.type and "text" not in (before.kind, after.kind)
