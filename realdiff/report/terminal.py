"""The report that ends a run. Its words carry the meaning; colour only points."""

from collections.abc import Iterator

from realdiff.findings import BaselineEntry, Evidence, Findings, Member, TestChange, Tests
from realdiff.report.lines import Line
from realdiff.report.probed import is_generated, probe_scope, probe_topics, was_probed
from realdiff.report.text import cause_text, counted, difference_text, located, path_text, short_name

_IN_FULL, _IN_BRIEF, _LISTED, _DIFFERENCES = 6, 12, 5, 3
_LABEL = 7
_SHORT_DIFFERENCE = 76


def report(findings: Findings) -> list[Line]:
    lines = [*_heading(findings), *_regressions(findings), *_members(findings), Line(), *blind_spots(findings)]
    return [*lines, *baseline_lines(findings), *_closing(findings)]


def in_full(findings: Findings, number: int) -> list[Line]:
    member = findings.members[number - 1]
    lines = [_title(member, number)]
    lines += [_field("cause", cause_text(cause)) for cause in member.causes]
    lines += [_field("seen", seen_text(member)), _field("sure", f"{member.confidence} confidence")]
    lines += _call(member)
    lines += [_field("noise", reason) for reason in member.nondeterminism.reasons]
    for evidence in member.evidence[:_LISTED]:
        lines += [Line(), *_evidence_in_full(evidence)]
    for caller in member.consequences:
        lines += [
            Line(),
            Line(
                "Consequence  ", f"{short_name(caller.member_name)}  {located(caller.file_path, caller.line)}", "strong"
            ),
        ]
        lines += _differences(caller.evidence[0], _DIFFERENCES)
    others = [
        test for test in member.observing_tests if test not in {each.test_id for each in member.evidence[:_LISTED]}
    ]
    if others:
        lines += [Line(), Line("Also seen in", "", "strong"), *(Line("  ", test) for test in others[:20])]
        lines += [Line("  ", f"and {member.distinct_test_count - _LISTED - 20} more")] * (len(others) > 20)
    return lines


def _evidence_in_full(evidence: Evidence) -> Iterator[Line]:
    if is_generated(evidence):
        yield Line("Generated input  ", f"({evidence.assertion_evidence})", "strong")
    else:
        yield Line("Test  ", f"{evidence.test_id} ({evidence.assertion_evidence})", "strong")
    yield from _inputs(evidence)
    yield from _differences(evidence, len(evidence.differences))
    outcomes = [
        ("base", evidence.base_return, evidence.base_exception),
        ("change", evidence.pr_return, evidence.pr_exception),
    ]
    for side, returned, raised in outcomes:
        if raised or returned:
            yield _field(side, f"raised {raised}" if raised else f"returned {returned}")
    for depth, frame in enumerate(frame for frame in evidence.pr_call_path if not frame.is_harness):
        place = located(frame.file_path, frame.line)
        yield _field("" if depth else "path", f"{'> ' * bool(depth)}{short_name(frame.member_name)}  {place}")
    yield _field("rerun", evidence.reproduce)


def _field(label: str, text: str, style: str = "quiet") -> Line:
    return Line(f"    {label:<{_LABEL}}", text, style)


def _heading(findings: Findings) -> Iterator[Line]:
    refs = findings.refs
    change = refs.pr_label if refs.kind != "commit" else _revision(refs.pr_label, refs.pr_sha)
    yield Line(f"{_revision(refs.base_label, refs.merge_base_sha)} -> {change}", "", "strong")


def _revision(label: str, sha: str) -> str:
    return sha[:7] if sha.startswith(label) else f"{label} ({sha[:7]})"


def _regressions(findings: Findings) -> Iterator[Line]:
    regressed = findings.tests.regressed if findings.tests else []
    yield from [Line()] * bool(regressed)
    for test in regressed[:_LISTED]:
        verb = {"hung": "hangs", "crashed": "crashes", "unloadable": "cannot be loaded"}.get(test.pr or "", "fails")
        yield Line(
            "REGRESSED  ", f"{test.test_id} {verb}{' (new test)' * (test.base is None and verb == 'fails')}", "alarm"
        )
        details = [line for line in test.detail.splitlines() if line.strip()]
        for line in details[:1] if test.pr == "failed" else details[-4:]:
            yield Line("  | ", line[:200], "quiet")
    if len(regressed) > _LISTED:
        yield Line("REGRESSED  ", f"and {counted(len(regressed) - _LISTED, 'more test')}", "alarm")


def _members(findings: Findings) -> Iterator[Line]:
    numbers = range(1, len(findings.members) + 1)
    by_need = sorted(numbers, key=lambda number: not findings.members[number - 1].is_actionable)
    full, brief = set(by_need[:_IN_FULL]), set(by_need[_IN_FULL : _IN_FULL + _IN_BRIEF])
    suppressed = {number for number in full if findings.members[number - 1].suppression}
    full, brief = full - suppressed, brief | suppressed
    cause, was_full = None, False
    for number, member in zip(numbers, findings.members, strict=True):
        if number not in full | brief:
            continue
        if member.witness and member.causes[0].name == member.member_name:
            cause = None
        elif member.causes[0] != cause:
            cause, was_full = member.causes[0], True
            yield from [Line(), Line("Cause: ", cause_text(cause), "strong")]
        yield from [Line()] * (was_full or number in full)
        was_full = number in full
        yield _title(member, number)
        if number in full:
            yield from _summary_of(member)
        else:
            yield from _call(member)
    if hidden := len(numbers) - len(full | brief):
        yield Line("  ", f"and {counted(hidden, 'more member')} in the findings file")


def _title(member: Member, number: int) -> Line:
    is_unexpected = member.attribution == "unexpected"
    remark = "pinned by an edited test" if member.pinned else "file not edited" * (is_unexpected and not member.witness)
    remarks = ", ".join(filter(None, [remark, f"{member.confidence} confidence" * (member.confidence != "high")]))
    text = f"{short_name(member.member_name)}  {located(member.file_path, member.line)}" + f"  ({remarks})" * bool(
        remarks
    )
    if member.suppression:
        return Line(f"{number:>2}  suppressed  ", text, "quiet")
    label = "DIVERGENT" if member.witness else "UNEXPECTED" if is_unexpected else "expected"
    return Line(f"{number:>2}  {label}  ", text, "alarm" if is_unexpected else "warn")


def _call(member: Member) -> Iterator[Line]:
    for number, line in enumerate(member.witness.call.splitlines() if member.witness else ()):
        yield _field("" if number else "call", line)


def _summary_of(member: Member) -> Iterator[Line]:
    evidence = member.evidence[0]
    yield from _call(member) if member.witness else _inputs(evidence)
    yield from _differences(evidence, _DIFFERENCES)
    if member.attribution == "unexpected" and " > " in (path := path_text(evidence.pr_call_path)):
        yield _field("via", path)
    if member.consequences:
        yield _field("alters", _some([short_name(caller.member_name) for caller in member.consequences]))
    yield _field("seen", seen_text(member))
    yield from [_field("e.g.", each.test_id) for each in member.evidence if not is_generated(each)][:1]


def _inputs(evidence: Evidence) -> Iterator[Line]:
    if evidence.input_differences:
        yield _field("given", f"another {difference_text(evidence.input_differences[0])}")
    elif evidence.pr_args:
        yield _field("given", evidence.pr_args)


def _differences(evidence: Evidence, most: int) -> Iterator[Line]:
    for number, difference in enumerate(evidence.differences[:most]):
        label, text = "" if number else "now", difference_text(difference)
        if len(text) <= _SHORT_DIFFERENCE:
            yield _field(label, text)
        else:
            yield _field(label, difference.path + f" ({difference.note})" * bool(difference.note))
            yield Line(f"    {'':<{_LABEL}}- ", difference.base, "old")
            yield Line(f"    {'':<{_LABEL}}+ ", difference.pr, "new")
    if (more := evidence.differences_total_count - min(most, len(evidence.differences))) > 0:
        yield _field("", f"and {counted(more, 'more difference')}")


def seen_text(member: Member) -> str:
    tests, silent = member.distinct_test_count, member.untested_call_site_count
    if member.witness and not tests:
        return "on a generated input"
    if silent == tests:
        return f"in {counted(tests, 'test')}, " + ("which did not react" if tests == 1 else "and none reacted")
    if silent == 0:
        return f"in {counted(tests, 'test')}, " + ("which reacted" if tests == 1 else "and all reacted")
    return f"in {counted(tests, 'test')}, and {silent:,} did not react"


def _some(names: list[str], most: int = 4) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def _topic(label: str, texts: list[str], most: int = _LISTED) -> Iterator[Line]:
    shown = texts if len(texts) <= most else [*texts[: most - 1], f"and {len(texts) - most + 1} more"]
    for number, text in enumerate(shown):
        yield Line(f"{'' if number else label + ':':<17}", text, "quiet")


def _tests_text(tests: list[TestChange]) -> list[str]:
    return [test.test_id + f" ({test.detail.splitlines()[0][:160]})" if test.detail else test.test_id for test in tests]


def blind_spots(findings: Findings) -> Iterator[Line]:
    unseen, partly, untraced = [], [], []
    for file in findings.coverage.files if findings.coverage else ():
        by_reason: dict[str, list[str]] = {}
        for skipped in file.skipped:
            if skipped.skip_reason == "untraceable":
                untraced.append(f"{file.file_path}: {short_name(skipped.method_full_name)} ({skipped.detail})")
            else:
                by_reason.setdefault(skipped.skip_reason, []).append(short_name(skipped.method_full_name))
        if names := by_reason.pop("not_observed", None):
            names = [name for name in names if not was_probed(findings.probe, file.file_path, name)]
            unseen += [f"{file.file_path}: no test runs {_some(names)}"] * bool(names)
        elif file.interpretation == "not observed":
            unseen.append(f"{file.file_path}: no test was seen to use the edit")
        partly += [f"{file.file_path}: {_some(names)}" for names in by_reason.values()]
    if findings.complete:
        yield from _topic("Not observed", unseen)
    yield from _topic("Not traced", untraced)
    for label, texts in probe_topics(findings.probe):
        yield from _topic(label, texts, _IN_BRIEF)
    yield from _topic("Partly compared", partly, 3)
    if tests := findings.tests:
        yield from _topic("Lost evidence", _tests_text(tests.lost))
        yield from _topic("Fixed", [test.test_id for test in tests.fixed], 3)
        yield from _topic("Flaky", [test.test_id for test in tests.flaky], 3)
        yield from _topic("Tracing broke", [f"{test.test_id} (it passes untraced)" for test in tests.disturbed], 3)
        yield from _topic("Already failing", [counted(tests.failing_on_both, "test")] * bool(tests.failing_on_both))
    noisy = _some([short_name(name) for name in findings.noisy_members])
    yield from _topic("Set aside", [f"what varies between runs in {noisy}"] * bool(noisy))
    surface = [
        f"{each.name} {'has a new signature' if each.change == 'signature' else each.change}"
        for each in findings.surface
    ]
    yield from _topic("Structure", [_some(surface, 6)] * bool(surface))
    yield from _topic("Dependencies", [_some(findings.dependencies)] * bool(findings.dependencies))
    yield from _topic("Note", findings.notes, 6)


def baseline_lines(findings: Findings, in_brief: bool = False) -> Iterator[Line]:
    if (baseline := findings.baseline) is None:
        return

    def named(entry: BaselineEntry) -> str:
        return entry.rule_id + f" for {short_name(entry.member or '')}" * bool(entry.member)

    rules = {member.member_name: member.suppression for member in findings.members if member.suppression}
    suppressed = [
        f"{short_name(name)} by {rule.rule_id}{f', through {rule.expires}' * bool(rule.expires)}: {rule.reason}"
        for name, rule in rules.items()
    ]
    brief = [f"{counted(len(rules), 'change')}, by the baseline"] * bool(rules)
    yield from _topic("Suppressed", brief if in_brief else suppressed)
    yield from _topic("Expired rules", [f"{named(each)}, on {each.expires}" for each in baseline.expired_entries])
    if changed := [each for each in baseline.digest_mismatch_entries if each.member not in rules]:
        yield from _topic("Changed rules", list(map(named, changed)))
        yield Line(" " * 17, "The behavior changed again, or RealDiff 0.4.0 wrote the rule: its digests cannot match.")
        yield Line(" " * 17, "To accept what it does now, run `realdiff baseline write --findings FILE`.")
    stale = [f"{named(each)} matches no finding" for each in baseline.stale_entries]
    stale += [f"{named(each)} was replaced" for each in baseline.digest_mismatch_entries if each.member in rules]
    yield from _topic("Stale rules", stale, 3)


def _closing(findings: Findings) -> Iterator[Line]:
    if findings.summary is None and findings.probe and not findings.members:
        return
    if findings.summary is None:
        yield Line("No verdict: ", "what is shown was confirmed, and the rest was not compared.", "warn")
        return
    summary, tests = findings.summary, findings.tests or Tests()
    suppressed = summary.suppressed_members or 0
    divergent = sum(bool(member.witness) for member in findings.members if member.is_actionable)
    unexpected = summary.unexpected_members - suppressed - divergent
    found = [
        f"{counted(len(tests.regressed), 'test')} regressed" * bool(tests.regressed),
        counted(unexpected, "unexpected change") * bool(unexpected),
        counted(divergent, "divergent function") * bool(divergent),
        f"{counted(suppressed, 'change')} suppressed by the baseline" * bool(suppressed),
        counted(summary.expected_members, "expected change") * bool(summary.expected_members),
    ]
    if findings.is_clean_result:
        found.insert(0, "Nothing unexpected" if findings.members else "No change in behavior observed")
    scope = [
        f"{counted(tests.compared, 'test')} compared" * bool(tests.compared or not findings.probe),
        probe_scope(findings.probe),
        f"{tests.skipped_by_cache:,} cannot reach the edit" * bool(tests.skipped_by_cache),
    ]
    scope += [f"{findings.timings.measured_total_milliseconds / 1000:.1f} s"] if findings.timings else []
    style = "good" if findings.final_exit_code == 0 else "alarm"
    yield Line(", ".join(filter(None, found)), f" ({', '.join(filter(None, scope))})", style)
