"""Works out what the page's pictures show."""

from dataclasses import dataclass
from typing import Literal

from realdiff.findings import Findings, Member, StageTiming
from realdiff.report.text import located, short_name

_MOST_STEPS = 8
Role = Literal["edited", "changed", "altered", "between", "test"]


@dataclass(frozen=True)
class Step:
    name: str
    place: str
    role: Role
    is_direct: bool = True
    """False where the step before reaches this one through a value or stored state, and not by a call."""


def path_of(member: Member) -> list[Step]:
    """From the edit, up through its callers, to a test."""
    cause = member.causes[0]
    roles: dict[str, Role] = {caller.member_name: "altered" for caller in member.consequences}
    roles[member.member_name] = "changed"
    roles |= {each.name: "edited" for each in member.causes}
    frames = [frame for evidence in member.evidence[:1] for frame in reversed(evidence.pr_call_path)]
    names = [frame.member_name for frame in frames]
    steps = []
    if cause.name not in names and cause.kind != "unknown":
        steps.append(Step(short_name(cause.name), located(cause.file_path, cause.line), "edited"))
    if member.member_name not in (*names, cause.name):
        steps.append(Step(short_name(member.member_name), located(member.file_path, member.line), "changed", False))
    for index, (name, frame) in enumerate(zip(names, frames, strict=True)):
        role = "test" if frame.is_harness else roles.get(name, "between")
        steps.append(Step(short_name(name), located(frame.file_path, frame.line), role, is_direct=index > 0))
    return _shortened(steps)


def _shortened(steps: list[Step]) -> list[Step]:
    if len(steps) <= _MOST_STEPS:
        return steps
    kept: list[Step] = []
    skipped = 0
    for index, step in enumerate(steps):
        if step.role in ("between", "altered") and 1 < index < len(steps) - 2:
            skipped += 1
        else:
            kept += [Step(f"{skipped} more", "", "between")] * bool(skipped) + [step]
            skipped = 0
    return kept


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}\N{HORIZONTAL ELLIPSIS}{text[1 - most // 2 :]}"


def around_change(value: str, other: str) -> tuple[str, str, str]:
    """What comes before the part of `value` that `other` lacks, that part in whole words, and what follows."""
    start = _shared_length(value, other)
    end = len(value) - _shared_length(value[start:][::-1], other[start:][::-1])
    while start and value[start - 1].isalnum():
        start -= 1
    while end < len(value) and value[end].isalnum():
        end += 1
    return value[:start], value[start:end], value[end:]


def _shared_length(one: str, other: str) -> int:
    differing = (index for index, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))


def bars(findings: Findings) -> list[tuple[StageTiming, float, float]]:
    """Each stage, with its start and length as percentages of the run."""
    stages = findings.timings.stages if findings.timings else []
    total = max([1, *(stage.start_milliseconds + stage.milliseconds for stage in stages)]) / 100
    return [
        (stage, round(stage.start_milliseconds / total, 2), max(round(stage.milliseconds / total, 2), 0.3))
        for stage in sorted(stages, key=lambda stage: stage.start_milliseconds)
    ]
