"""A trace as the engine takes it: one test at a time, and the facts of the run as a whole."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from realdiff.trace.events import FAILURES, Call, Code, Member, Result, Summary


@dataclass(slots=True)
class TestTrace:
    __test__ = False

    id: str
    result: Result = "passed"
    slot: str = ""
    position: int = 0
    seconds: float = 0.0
    message: str = ""
    file: str = ""
    source: str = ""
    uses: list[str] = field(default_factory=list)
    parameters: dict[str, int] = field(default_factory=dict)
    summary: Summary | None = None
    calls: Callable[[], Iterable[Call]] = tuple
    """Reads the calls afresh, callees before their callers."""
    reached: list[Code] = field(default_factory=list)
    opened: list[str] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        return self.result in FAILURES


@dataclass
class RunFacts:
    members: dict[str, Member] = field(default_factory=dict)
    state: dict[str, dict[str, int]] = field(default_factory=lambda: {"initial": {}, "final": {}})
    loaded_late: set[str] = field(default_factory=set)
    """Files that a test loaded, so that their first state may follow from what ran before."""
    gaps: dict[tuple[str, str], str] = field(default_factory=dict)
    """Each kind and detail, with the first test that it befell."""
    tests_with_gaps: set[str] = field(default_factory=set)
    collected: list[str] = field(default_factory=list)
    reached_anywhere: list[Code] = field(default_factory=list)
    """By child processes that may have served any test."""
    runners: int = 0
    finished_runners: int = 0
    abandoned: bool = False
    """So many tests hung or crashed that the rest were not run."""
