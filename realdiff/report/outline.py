"""What every written report says, whatever its format."""

from collections.abc import Iterable

from realdiff.findings import Cause, Findings, Member, TestChange
from realdiff.report import terminal
from realdiff.report.lines import render
from realdiff.report.text import cause_text, counted, difference_text, short_name


def regressed_tests(findings: Findings) -> list[TestChange]:
    return findings.tests.regressed if findings.tests else []


def headline(findings: Findings) -> str:
    """Holds none of the user's text."""
    if not findings.has_verdict:
        return "No verdict"
    regressed = len(regressed_tests(findings))
    unexpected = sum(member.is_actionable for member in findings.members)
    found = [
        f"{counted(regressed, 'test')} regressed" * bool(regressed),
        f"{counted(unexpected, 'unexpected change')} in behavior" * bool(unexpected),
    ]
    if any(found):
        return ", ".join(filter(None, found))
    if findings.final_exit_code:
        return "Tests regressed" if findings.has_regressed else "Not shown to be clean"
    if any(member.suppression for member in findings.members):
        return "Nothing unexpected beyond the baseline"
    return "Nothing unexpected" if findings.members else "No change in behavior observed"


def by_cause(members: Iterable[Member]) -> list[tuple[Cause, list[Member]]]:
    groups: dict[tuple[str, str], tuple[Cause, list[Member]]] = {}
    for member in members:
        cause = member.causes[0]
        groups.setdefault((cause.file_path, cause.name), (cause, []))[1].append(member)
    return sorted(groups.values(), key=lambda group: not any(member.is_actionable for member in group[1]))


def regression_text(test: TestChange) -> str:
    return f"{test.test_id}: {test.base or 'absent'} on the base, {test.pr or 'failed'} on the change"


def sentence(member: Member) -> str:
    """A finding in one line, for a list of results."""
    differences = [difference_text(each) for evidence in member.evidence[:1] for each in evidence.differences[:3]]
    cause = " ".join(cause_text(member.causes[0]).split())
    what = f"{short_name(member.member_name)} behaves differently" + f" ({'; '.join(differences)})" * bool(differences)
    what += f" for {'; '.join(member.witness.call.splitlines())}" if member.witness else ""
    return f"{what}. Cause: {cause}. Seen {terminal.seen_text(member)}."


def caveats(findings: Findings, in_brief: bool = False) -> str:
    """What was not seen or was set aside, as safe lines of plain text."""
    lines = [*terminal.blind_spots(findings), *terminal.baseline_lines(findings, in_brief)]
    return render(lines, None, False).strip()


def refusal_text(findings: Findings) -> str:
    return f"{findings.refusal.reason}\n{findings.refusal.remedy}".strip() if findings.refusal else findings.exit_reason


def ending(returned: str | None, raised: str | None) -> str:
    return f"raised {raised}" if raised else f"returned {returned}" if returned else ""
