"""A suspect test under repetition, and the settings that it can be repeated in.

A test starts alone, beside other runs. If its result then differs from the survey's it is repeated with nothing else
running, and if it cannot stand alone, or behaves otherwise alone, after the tests that preceded it.
"""

from dataclasses import dataclass, field
from itertools import pairwise

from realdiff.engine.survey import UNFINISHED, Suspect, differing_members
from realdiff.sides import SIDES, Side
from realdiff.trace.events import FAILURES
from realdiff.trace.runs import TestTrace


@dataclass(frozen=True, order=True)
class Setting:
    company: bool = False
    serial: bool = False

    def in_company(self) -> "Setting":
        return Setting(company=True, serial=self.serial)


@dataclass(eq=False)
class Case:
    suspect: Suspect
    recorded: bool
    """Its values are wanted, not just its result."""
    passes_untraced: bool = False
    runs: dict[Side, list[TestTrace | None]] = field(default_factory=lambda: {side: [] for side in SIDES})

    @property
    def repeats(self) -> int:
        return min(map(len, self.runs.values()))

    @property
    def failed_in_survey(self) -> bool:
        return any(map(self.surveyed, SIDES))

    @property
    def is_as_surveyed(self) -> bool:
        return all(self.failures(side) == {self.surveyed(side)} for side in SIDES)

    def failures(self, side: Side) -> set[bool | None]:
        """Whether each run failed; None where the test was not there."""
        return {trace.failed if trace else None for trace in self.runs[side]}

    def surveyed(self, side: Side) -> bool | None:
        result = self.suspect.result(side)
        return None if result is None else result in FAILURES

    def traces(self, side: Side) -> list[TestTrace]:
        return [trace for trace in self.runs[side] if trace and trace.result not in UNFINISHED]

    def results(self) -> tuple[str, str]:
        before, after = (next((trace.result for trace in self.runs[side] if trace), "absent") for side in SIDES)
        return before, after

    def stricter_setting(self, setting: Setting) -> Setting | None:
        """Where to repeat it next, if its runs so far show that this setting does not serve."""
        if self.is_as_surveyed:
            return setting.in_company() if not setting.company and self._has_vanished() else None
        if setting.company and setting.serial:
            return None
        regressed = self.surveyed("change") and not self.surveyed("base")
        if setting.serial and not regressed and all(self.failures(side) == {False} for side in SIDES):
            return None
        needs_others = not self.failed_in_survey and all(False not in self.failures(side) for side in SIDES)
        if setting == Setting() and not needs_others:
            return Setting(serial=True)
        return Setting(company=True, serial=setting.company or self.failed_in_survey)

    def _has_vanished(self) -> bool:
        bases, changes = self.traces("base"), self.traces("change")
        if not (self.recorded and self.suspect.differing and len(bases) == len(changes) == 1):
            return False
        return not differing_members(bases[0], changes[0])

    def vanished_members(self) -> frozenset[str]:
        """Those that differed in the survey, and do not here."""
        bases, changes = self.traces("base"), self.traces("change")
        surveyed = differing_members(*self.suspect.traces.values())
        return surveyed - differing_members(bases[0], changes[0]) if bases and changes else frozenset()

    def did_otherwise_alone(self, members: frozenset[str]) -> bool:
        """Whether any of these members holds steady here, yet had other outcomes in the survey."""
        pairs = [(trace, alone) for side, trace in self.suspect.traces.items() for alone in self.traces(side)[:1]]
        is_steady = not any(differing_members(*pair) & members for pair in pairwise(self.traces("base")))
        return is_steady and any(differing_members(*pair) & members for pair in pairs)
