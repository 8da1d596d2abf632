"""Says how much of the edit the tests ran. What they did not run is never called unchanged."""

from realdiff import findings
from realdiff.edits.model import Edits
from realdiff.engine.survey import Usage
from realdiff.sides import SIDES
from realdiff.trace.events import TRUNCATED, Member

_COUNTS = (
    "traced_members",
    "observed_call_sites",
    "base_call_count",
    "pr_call_count",
    "total_call_count",
    "skipped_members",
)


def coverage_of(
    edits: Edits,
    usage: dict[str, Usage],
    causes: set[str],
    members: dict[str, Member],
    excluded: frozenset[str],
    untraced: dict[str, str],
) -> findings.Coverage:
    """`causes` are the edited files and names that running code used."""
    used = causes | {place.file for name in causes for place in edits.names.get(name, ())}
    used_members: dict[str, list[Usage]] = {}
    for name, each in usage.items():
        if name in members:
            used_members.setdefault(members[name].file, []).append(each)
    skipped: dict[str, list[findings.Skipped]] = {}
    for name, place in edits.members.items():
        if gap := _gap(name, place.line, usage.get(name), place.file in excluded, untraced.get(name)):
            skipped.setdefault(place.file, []).append(gap)
    files = [
        _file(edits, path, path in used, used_members.get(path, []), skipped.get(path, []))
        for path in sorted(edits.files_of("source", "data"))
    ]
    totals = {count: sum(getattr(file, count) for file in files) for count in _COUNTS}
    exercised = sum(file.exercised for file in files)
    summary = findings.CoverageSummary(edited_files=len(files), exercised_edited_files=exercised, **totals)
    return findings.Coverage(summary=summary, files=files)


def _gap(
    name: str, line: int, usage: Usage | None, is_excluded: bool, untraceable: str | None
) -> findings.Skipped | None:
    def skipped(reason: str, detail: str) -> findings.Skipped:
        return findings.Skipped.model_validate(
            {"methodFullName": name, "skipReason": reason, "detail": detail, "line": line}
        )

    if is_excluded:
        return skipped("excluded", "excluded from tracing; its callers were compared")
    if untraceable:
        return skipped("untraceable", f"{untraceable}; its callers were compared")
    if usage is None or not usage.calls["change"]:
        return skipped("not_observed", "no test runs it")
    if usage.partial & TRUNCATED:
        return skipped("partly_compared", "too large to read whole at every call")
    return skipped("partly_compared", "holds values that cannot be read") if usage.partial else None


def _file(
    edits: Edits, path: str, exercised: bool, usages: list[Usage], skipped: list[findings.Skipped]
) -> findings.FileCoverage:
    base, change = (sum(usage.calls[side] for usage in usages) for side in SIDES)
    edited = edits.source["change"].get(path)
    if exercised:
        interpretation = "partly compared" if skipped else "compared"
    elif edited is not None and not edited.members and path not in edits.runs_on_load:
        interpretation = "structure only"
    else:
        interpretation = "not observed"
    return findings.FileCoverage(
        file_path=path,
        exercised=exercised,
        traced_members=len(usages),
        observed_call_sites=sum(usage.tests for usage in usages),
        base_call_count=base,
        pr_call_count=change,
        total_call_count=base + change,
        skipped_members=len(skipped),
        skipped=skipped,
        interpretation=interpretation,
    )
