"""Results cut to what an agent needs. Every list says how long it really is."""

from collections.abc import Sequence
from typing import Any

from realdiff.affected.results import Affected, Checked
from realdiff.errors import RealdiffError, RefusalError
from realdiff.findings import Evidence, Findings, Frame, Member
from realdiff.mcp.runs import Run
from realdiff.report import outline
from realdiff.report.text import cause_text, difference_text, located, short_name

Answer = dict[str, Any]
MOST_LISTED = 50
_FEW, _LONGEST_TEXT, _LONGEST_NOTE = 10, 400, 1500


def brief(value: Any, longest: int = _LONGEST_TEXT) -> Any:
    if isinstance(value, dict):
        return {
            name: brief(each, _LONGEST_NOTE if name in ("error", "not_seen") else longest)
            for name, each in value.items()
        }
    if isinstance(value, list):
        return [brief(each, longest) for each in value]
    if isinstance(value, str):
        text = value.encode(errors="backslashreplace").decode()
        return text if len(text) <= longest else f"{text[: longest // 2]} ... {text[-longest // 2 :]}"
    return value


def page(name: str, items: Sequence[Any], limit: int = _FEW, offset: int = 0) -> Answer:
    offset = max(offset, 0)
    shown = list(items[offset : offset + min(max(limit, 1), MOST_LISTED)])
    more = {f"{name}_next_offset": offset + len(shown)} if offset + len(shown) < len(items) else {}
    return {name: shown, f"{name}_total": len(items), **more}


def failure(error: RealdiffError) -> Answer:
    return {"error": error.cause, "remedy": error.remedy, "is_clean_result": False}


def status(run: Run, limit: int = MOST_LISTED, offset: int = 0) -> Answer:
    answer: Answer = {"run_id": run.id, "status": run.status}
    if run.error:
        return answer | failure(run.error)
    match run.result:
        case Findings():
            return answer | verdict(run.result)
        case Affected():
            return answer | _affected(run.result, limit, offset)
        case Checked():
            return answer | _checked(run.result)
    following = "No result yet. Call get_run_status with waitSeconds."
    return answer | {"is_clean_result": False, "progress": run.progress, "found_so_far": run.found, "next": following}


def findings_of(run: Run) -> Findings:
    if run.error:
        raise RealdiffError(f"The run is {run.status}, and has no verdict: {run.error.cause}", run.error.remedy)
    if run.result is None:
        raise RefusalError(f"The run is {run.status}, and has no verdict yet.", "Call get_run_status with waitSeconds.")
    if not isinstance(run.result, Findings):
        raise RefusalError("That run compared no behavior.", "Start one with run_analysis.")
    return run.result


def verdict(findings: Findings) -> Answer:
    """Goes with every list of divergences, as an empty one does not mean that the change is clean."""
    regressed = [{"test": test.test_id, "detail": test.detail} for test in outline.regressed_tests(findings)]
    return {
        "is_clean_result": findings.is_clean_result,
        "verdict": outline.headline(findings),
        "unexpected": sum(member.attribution == "unexpected" for member in findings.members),
        "expected": sum(member.attribution == "expected" for member in findings.members),
        "tests_compared": findings.tests.compared if findings.tests else 0,
        **(page("regressed_tests", regressed) if regressed else {}),
        "not_seen": outline.caveats(findings, in_brief=True),
    }


def _affected(affected: Affected, limit: int, offset: int) -> Answer:
    tests = {} if affected.full_suite else page("tests", affected.as_json()["tests"], limit, offset)
    return {"full_suite": affected.full_suite, "reason": affected.reason, "notes": affected.notes, **tests}


def _checked(checked: Checked) -> Answer:
    failed = [
        {"id": each.id, "message": each.message, "failed_on_base": each.failed_on_base, "command": each.command}
        for each in checked.failed
    ]
    return {
        "result": "failed" if failed else "passed" if checked.passed else "no test ran",
        **page("failed", failed),
        "passed": len(checked.passed),
        "skipped": len(checked.skipped),
        "left_out": checked.left_out,
        "saved_seconds": round(checked.saved_seconds, 1),
        "full_suite": checked.full_suite,
        "reason": checked.reason,
        "tree": checked.tree,
        "notes": checked.notes,
    }


def member_named(findings: Findings, name: str) -> Member:
    exact = [member for member in findings.members if member.member_name == name]
    found = exact or [
        member
        for member in findings.members
        if name in (short_name(member.member_name), *(each.member_name for each in member.consequences))
    ]
    if len(found) != 1:
        names = ", ".join(member.member_name for member in (found or findings.members)[:_FEW])
        raise RefusalError(f"{name[:200]!r} names {len(found)} divergences.", f"Give one of: {names or '(none)'}")
    return found[0]


def in_brief(member: Member) -> Answer:
    return {
        "member_name": member.member_name,
        "category": member.attribution,
        "at": located(member.file_path, member.line),
        "summary": outline.sentence(member),
        "confidence": member.confidence,
        "untested_call_sites": member.untested_call_site_count,
        **({"suppressed": member.suppression.reason} if member.suppression else {}),
    }


def in_full(member: Member) -> Answer:
    return in_brief(member) | {
        "causes": [" ".join(cause_text(cause).split()) for cause in member.causes[:_FEW]],
        "evidence": list(map(_evidence, member.evidence[:3])),
        "evidence_total": member.evidence_total_count,
        "consequences": [each.member_name for each in member.consequences[:_FEW]],
        "consequences_total": len(member.consequences),
    }


def _evidence(evidence: Evidence) -> Answer:
    return {
        "test": evidence.test_id,
        "given": evidence.pr_args,
        "base": outline.ending(evidence.base_return, evidence.base_exception),
        "change": outline.ending(evidence.pr_return, evidence.pr_exception),
        "differences": list(map(difference_text, evidence.differences[:5])),
        "test_noticed": evidence.assertion_reacted,
        "reproduce": evidence.reproduce,
    }


def call_path(member: Member) -> Answer:
    def frames(path: list[Frame]) -> list[str]:
        rows = [f"{frame.member_name} {located(frame.file_path, frame.line)}".strip() for frame in path]
        return rows if len(rows) <= 2 * _FEW else [*rows[:_FEW], f"({len(rows) - 2 * _FEW} more)", *rows[-_FEW:]]

    evidence = member.evidence[0]
    paths = {"base_call_path": frames(evidence.base_call_path), "pr_call_path": frames(evidence.pr_call_path)}
    return {"member_name": member.member_name, "test": evidence.test_id, **paths}
