"""What `affected` and `check` answer."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class AffectedTest:
    id: str
    reason: str


@dataclass(frozen=True)
class Affected:
    tests: list[AffectedTest]
    full_suite: bool
    reason: str
    total: int | None = None
    """The tests of the whole suite, if a map was needed."""
    notes: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        tests = [{"id": test.id, "reason": test.reason} for test in self.tests]
        return {
            "tests": tests,
            "fullSuite": self.full_suite,
            "reason": self.reason,
            "total": self.total,
            "notes": self.notes,
        }


@dataclass(frozen=True)
class Failure:
    id: str
    result: str
    message: str
    failed_on_base: bool
    command: str
    """Runs it alone."""


@dataclass(frozen=True)
class Checked:
    tree: str
    """Git's id of the files that were tested."""
    commit: str | None
    """None for uncommitted work."""
    base: str
    command: str
    full_suite: bool
    reason: str
    passed: list[str] = field(default_factory=list)
    failed: list[Failure] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    left_out: int = 0
    seconds: float = 0.0
    saved_seconds: float = 0.0
    """An estimate, from what the tests that were left out took when the map was made."""
    notes: list[str] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return int(bool(self.failed))

    def as_json(self) -> dict[str, Any]:
        """The receipt."""
        return {
            "schema": "realdiff.receipt/1",
            "result": "failed" if self.failed else "passed",
            "tree": self.tree,
            "commit": self.commit,
            "base": self.base,
            "command": self.command,
            "fullSuite": self.full_suite,
            "reason": self.reason,
            "passed": self.passed,
            "failed": [
                {"id": each.id, "result": each.result, "message": each.message, "failedOnBase": each.failed_on_base}
                for each in self.failed
            ],
            "skipped": self.skipped,
            "leftOut": self.left_out,
            "seconds": round(self.seconds, 2),
            "savedSeconds": round(self.saved_seconds, 2),
            "notes": self.notes,
        }
