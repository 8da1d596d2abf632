"""What became of the tests whose results were in question."""

from dataclasses import dataclass, field
from typing import Literal

from realdiff.comparison.cases import Case, Setting
from realdiff.sides import SIDES
from realdiff.trace.events import Result

Fate = Literal["regressed", "fixed", "flaky", "disturbed", "failing", "unfinished", "unrepeatable"]


@dataclass(frozen=True)
class Ruling:
    fate: Fate
    base: Result | None
    change: Result | None
    detail: str = ""


@dataclass
class Results:
    rulings: dict[str, Ruling] = field(default_factory=dict)

    def of(self, *fates: Fate) -> dict[str, Ruling]:
        return {test: ruling for test, ruling in sorted(self.rulings.items()) if ruling.fate in fates}

    def fate_of(self, case: Case) -> Fate | None:
        ruling = self.rulings.get(case.suspect.id)
        return ruling.fate if ruling else None

    def rule(self, case: Case, fate: Fate) -> None:
        base, change = ([*filter(None, [*case.runs[side], case.suspect.traces.get(side)])] for side in SIDES)
        failures = [trace for trace in [*change, *base] if trace.failed]
        shown = failures if fate == "regressed" else change
        self.rulings[case.suspect.id] = Ruling(
            fate,
            base[0].result if base else None,
            shown[0].result if shown else None,
            failures[0].message if failures else "",
        )


def fate_in_runs(case: Case, setting: Setting) -> Fate | Literal["accused"] | None:
    """What its traced runs say. An accused test has yet to fail untraced; None is a test that passes."""
    base, change = (case.failures(side) for side in SIDES)
    if any(None in case.failures(side) and case.surveyed(side) is False for side in SIDES):
        return "unrepeatable"
    if True not in base and change == {True}:
        return "disturbed" if case.passes_untraced and setting.serial else "accused"
    times_failed = sum(trace.failed for trace in filter(None, case.runs["change"])) + bool(case.surveyed("change"))
    if True not in base and not case.surveyed("base") and True in change and times_failed > 1:
        return "regressed"
    if base == {True} and True not in change and case.surveyed("base"):
        return "fixed"
    if base == change == {True}:
        return "disturbed" if case.passes_untraced else "failing"
    return "flaky" if True in base | change else None
