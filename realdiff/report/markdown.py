"""The findings in Markdown. The user's text appears only in code spans and blocks, where no provider acts on it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from realdiff.findings import Cause, Evidence, Findings, Member
from realdiff.report import outline
from realdiff.report.probed import is_generated
from realdiff.report.terminal import seen_text
from realdiff.report.text import counted, difference_text, located, path_text, safe, short_name

_LONGEST_LINE = 400
_DIFFERENCES, _CONSEQUENCES, _TESTS, _EXPECTED, _BLOCK_LINES = 4, 3, 10, 20, 40
_MARKER_START = re.compile(r"<!(?=--\s*(?:realdiff|behaviordiff):)")


def document(findings: Findings) -> str:
    return _summary(findings, findings.members, most=None)


def worth_a_comment(findings: Findings, strict: bool) -> list[Member]:
    return [member for member in _trusted(findings, strict) if member.is_actionable]


def summary(findings: Findings, strict: bool, most_bytes: int) -> str:
    """Leaves out whole findings, the least important first, until it fits."""
    members = _trusted(findings, strict)
    if len((text := _summary(findings, members, None, is_comment=True)).encode()) <= most_bytes:
        return text

    def overflows(most: int) -> bool:
        return len(_summary(findings, members, most, is_comment=True).encode()) > most_bytes

    fitting = bisect_left(range(len(members) + _TESTS + 2), True, key=overflows) - 1
    if fitting >= 0:
        return _summary(findings, members, fitting, is_comment=True)
    return f"### realdiff: {outline.headline(findings)}\n\nThe details do not fit here, and are in findings.json.\n"


def line_comment(member: Member) -> str:
    title = f"**realdiff:** this edit changes {code(member.member_name)}{_remarks(member)}."
    return _joined([f"{title} Seen {seen_text(member)}.", *_particulars(member)])


def _trusted(findings: Findings, strict: bool) -> list[Member]:
    return [
        member
        for member in findings.members
        if strict
        or member.suppression
        or (member.confidence == "high" and (member.default_comment_eligible or not member.is_actionable))
    ]


def _summary(findings: Findings, members: list[Member], most: int | None, is_comment: bool = False) -> str:
    """`most` limits the tests and members that are shown, in that order."""
    regressed = outline.regressed_tests(findings)
    unexpected = [member for member in members if member.is_actionable]
    expected = [member for member in members if member.attribution == "expected"]
    room = total = len(regressed) + len(unexpected) + len(expected)
    room = room if most is None else most
    tests = regressed[: min(room, _TESTS if is_comment else room)]
    unexpected = unexpected[: room - len(tests)]
    expected = expected[: min(room - len(tests) - len(unexpected), _EXPECTED if is_comment else room)]
    blocks = [f"### realdiff: {outline.headline(findings)}", _scope(findings)]
    if not findings.has_verdict:
        blocks += ["The comparison did not finish. This is not a clean result.", _text(outline.refusal_text(findings))]
    for test in tests:
        blocks += [f"**Regressed:** {code(outline.regression_text(test))}", _text(test.detail, 6)]
    for cause, group in outline.by_cause(unexpected):
        blocks.append(f"#### {_cause(cause)}")
        for member in group:
            blocks += [f"**{code(member.member_name)}**{_remarks(member)}. Seen {seen_text(member)}."]
            blocks += _particulars(member)
    if expected:
        blocks += _folded(counted(len(expected), "expected change"), ["\n".join(map(_expected, expected))])
    blocks.append(_text(outline.caveats(findings, is_comment), _BLOCK_LINES if most is None else 12))
    blocks += _left_out(findings, members, total - len(tests) - len(unexpected) - len(expected))
    return _joined(blocks)


def _scope(findings: Findings) -> str:
    refs, tests = findings.refs, findings.tests
    base, change = (refs.merge_base_sha or refs.base_sha)[:7], refs.pr_sha[:7] if refs.kind == "commit" else refs.kind
    compared = f" in {counted(tests.compared, 'test')}" if tests and tests.compared else ""
    return f"Compared {code(change)} with {code(base)}{compared}." if findings.has_verdict and base and change else ""


def _left_out(findings: Findings, members: list[Member], for_length: int) -> Iterator[str]:
    shown = set(map(id, members))
    doubtful = [member for member in findings.members if id(member) not in shown]
    unexpected = sum(member.is_actionable for member in doubtful)
    counts = {"unexpected change": unexpected, "expected change": len(doubtful) - unexpected}
    if doubtful:
        what = " and ".join(counted(number, noun) for noun, number in counts.items() if number)
        yield f"Left out: {what} of lower confidence. `--strict` includes every finding."
    if for_length:
        yield f"Left out for length: {counted(for_length, 'more finding')}. `realdiff report` has them all."


def _cause(cause: Cause) -> str:
    if cause.kind == "unknown":
        return "Cause not traced"
    if cause.kind in ("member", "name"):
        return f"From the edit to {code(short_name(cause.name))} in {code(located(cause.file_path, cause.line))}"
    return f"From the change to {code(cause.name)}"


def _remarks(member: Member) -> str:
    place = f" in {code(located(member.file_path, member.line))}" * bool(member.file_path)
    why = "divergent" if member.witness else "file not edited"
    return f"{place} ({why}{f', {member.confidence} confidence' * (member.confidence != 'high')})"


def _particulars(member: Member) -> Iterator[str]:
    if member.witness:
        yield _block(member.witness.call.splitlines(), "python")
    for evidence in member.evidence[:1]:
        yield _block(_changed_values(evidence), "diff")
    callers = [
        code(short_name(caller.member_name)) + _first_difference(caller.evidence, " ({})")
        for caller in member.consequences[:_CONSEQUENCES]
    ]
    if callers:
        more = len(member.consequences) - len(callers)
        yield f"This also alters {', '.join(callers)}{f' and {more:,} more' * bool(more)}."
    for evidence in member.evidence[:1]:
        yield from _folded("See it for yourself", [_block(_example(evidence), "text")])


def _changed_values(evidence: Evidence) -> Iterator[str]:
    yield from [f"  given {evidence.pr_args}"] * bool(evidence.pr_args)
    for each in evidence.differences[:_DIFFERENCES]:
        yield f"- {each.path}: {each.base}"
        yield f"+ {each.path}: {each.pr}" + f"  ({each.note})" * bool(each.note)
    if (more := evidence.differences_total_count - len(evidence.differences[:_DIFFERENCES])) > 0:
        yield f"  and {counted(more, 'more difference')}"


def _example(evidence: Evidence) -> Iterator[str]:
    rows = {
        "test": "" if is_generated(evidence) else evidence.test_id,
        "path": path_text(evidence.pr_call_path),
        "base": outline.ending(evidence.base_return, evidence.base_exception),
        "change": outline.ending(evidence.pr_return, evidence.pr_exception),
        "rerun": evidence.reproduce,
    }
    return (f"{label:<7}{text}" for label, text in rows.items() if text)


def _expected(member: Member) -> str:
    pinned = ", pinned by an edited test" * member.pinned
    return f"- {code(member.member_name)}{pinned}{_first_difference(member.evidence, ': {}')}"


def _first_difference(evidence: list[Evidence], form: str) -> str:
    return "".join(form.format(code(difference_text(each))) for first in evidence[:1] for each in first.differences[:1])


def _folded(title: str, blocks: list[str]) -> list[str]:
    return [f"<details><summary>{title}</summary>", *blocks, "</details>"]


def _joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def _line(text: str) -> str:
    text = _MARKER_START.sub(r"<\\x21", safe(text))
    return text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}..."


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str) -> str:
    text = _line(text) or " "
    fence, space = _fence(text, 1), " " * ("`" in text)
    return f"{fence}{space}{text}{space}{fence}"


def _block(lines: Iterable[str], language: str) -> str:
    text = "\n".join(map(_line, lines))
    return f"{_fence(text, 3)}{language}\n{text}\n{_fence(text, 3)}" if text else ""


def _text(text: str, most: int = _BLOCK_LINES) -> str:
    lines = [line for line in text.splitlines() if line.strip()]
    # GitLab takes a slash at the start of a line for a command, and finds code blocks less surely than Markdown does.
    lines = [" " * line.startswith("/") + line for line in lines]
    return _block(lines if len(lines) <= most else [*lines[: most // 2], "...", *lines[-most // 2 :]], "text")
