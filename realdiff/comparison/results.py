"""What became of the tests whose results were in question."""

from dataclasses import dataclass, field
from typing import Literal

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
