"""Adds a probe's results to those of the tests, if any ran."""

from realdiff.comparison.verdict import analyzed, surface_of, without_verdict
from realdiff.edits.model import Edits
from realdiff.engine.coverage import coverage_of
from realdiff.engine.redaction import Redactor
from realdiff.errors import RefusalError
from realdiff.findings import Coverage, Findings, Member, Probe, Tests
from realdiff.report.text import short_name

_KEPT = ("complete", "dependencies", "noisy_members", "surface")


def with_tests(tested: Findings, probe: Probe, members: list[Member], notes: list[str], strict: bool) -> Findings:
    assert tested.coverage is not None
    kept = {name: getattr(tested, name) for name in _KEPT} | {"notes": [*tested.notes, *notes]}
    return analyzed(members, tested.tests or Tests(), tested.coverage, strict, probe=probe, **kept)


def joined(probed: list[Member], tested: list[Member]) -> list[Member]:
    """Where the tests saw a member change too, it keeps their evidence after the witness."""
    by_name = {member.member_name: member for member in probed}
    for member in tested:
        if own := by_name.get(member.member_name):
            evidence = [*own.evidence, *member.evidence]
            taken = {name: getattr(own, name) for name in ("attribution", "witness", "default_comment_eligible")}
            digests = [*own.digests, *member.digests]
            member = member.model_copy(update=taken | {"evidence": evidence, "digests": digests, "pinned": False})
        by_name[member.member_name] = member
    return sorted(by_name.values(), key=lambda member: member.attribution != "unexpected")


def alone(edits: Edits, probe: Probe, members: list[Member], notes: list[str], complete: bool) -> Findings:
    notes = [*notes, *_unprobed(edits, probe)]
    if complete and probe.targets and all(target.status == "inconclusive" for target in probe.targets):
        first = probe.targets[0]
        error = RefusalError(
            f"Every target is inconclusive. {short_name(first.member_name)}: {first.reason}.", first.remedy
        )
        found = without_verdict(error, error.exit_code, "analysis_refused", Redactor())
        return found.model_copy(update={"probe": probe, "surface": surface_of(edits), "notes": notes})
    rest = {"probe": probe, "surface": surface_of(edits), "notes": notes, "complete": complete}
    return analyzed(members, Tests(), _no_coverage(), strict=False, dependencies=edits.dependencies, **rest)


def _no_coverage() -> Coverage:
    """Coverage is about tests, and none was compared."""
    return coverage_of(Edits(), {}, set(), {}, frozenset(), {})


def _unprobed(edits: Edits, probe: Probe) -> list[str]:
    if not probe.targets:
        return ["No function that both sides have was edited, so nothing was probed. `realdiff` compares the tests."]
    others = sorted(edits.files_of("data", "source") - {target.file_path for target in probe.targets})
    return [f"No target lies in {', '.join(others[:3])}{' and more' * (len(others) > 3)}."] * bool(others)
