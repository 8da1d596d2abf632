"""What does this change do, outside its own diff, that no test noticed? See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from realdiff.affected.results import Affected, Checked
    from realdiff.api import Comparison, affected_tests, changed_files, check, compare, detect, warm
    from realdiff.errors import RealdiffError
    from realdiff.events import FindingEvent, ProgressEvent, RetractedEvent, StageEvent, VerdictEvent
    from realdiff.findings import Findings
    from realdiff.git.request import Request
    from realdiff.options import Options

__all__ = [
    "Affected",
    "Checked",
    "Comparison",
    "FindingEvent",
    "Findings",
    "Options",
    "ProgressEvent",
    "RealdiffError",
    "Request",
    "RetractedEvent",
    "StageEvent",
    "VerdictEvent",
    "affected_tests",
    "changed_files",
    "check",
    "compare",
    "detect",
    "warm",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line starts quickly.
    for module in ("errors", "options", "events", "affected.results", "findings", "api") if name in __all__ else ():
        if found := getattr(import_module(f"realdiff.{module}"), name, None):
            return found
    raise AttributeError(f"module 'realdiff' has no attribute {name!r}")
