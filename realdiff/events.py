"""What a run reports as it goes."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from realdiff.scheduler.scheduler import StageEvent

if TYPE_CHECKING:
    from realdiff.findings import Findings, Member

__all__ = ["Event", "FindingEvent", "ProgressEvent", "RetractedEvent", "StageEvent", "VerdictEvent", "as_json"]


@dataclass(frozen=True)
class ProgressEvent:
    stage: str
    finished: int
    total: int


@dataclass(frozen=True)
class FindingEvent:
    """A member whose change is confirmed. Its counts of tests may still grow."""

    member: Member


@dataclass(frozen=True)
class RetractedEvent:
    """Later evidence gave a member another part: a consequence of a lower one, or pinned by a test."""

    member_name: str
    reason: str


@dataclass(frozen=True)
class VerdictEvent:
    """Always the last event."""

    findings: Findings


Event = StageEvent | ProgressEvent | FindingEvent | RetractedEvent | VerdictEvent


def as_json(event: Event) -> dict[str, Any] | None:
    """The line that stands for it in an event file. Progress has none."""
    match event:
        case StageEvent():
            return {"event": "stage", **asdict(event), "at": round(event.at, 3), "seconds": round(event.seconds, 3)}
        case FindingEvent():
            return {"event": "finding", **event.member.model_dump(mode="json")}
        case RetractedEvent():
            return {"event": "retracted", "memberName": event.member_name, "reason": event.reason}
        case VerdictEvent():
            fields = {"run_id", "status", "verdict", "classification", "is_clean_result", "exit_code", "exit_reason"}
            fields |= {"complete", "refs", "refusal", "summary", "policy_verdict", "policy_exit_code"}
            return {"event": "verdict", **event.findings.model_dump(mode="json", include=fields, exclude_none=True)}
    return None
