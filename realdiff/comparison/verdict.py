"""Weighs the evidence, and writes it down as findings. Clean is a claim, and needs evidence like any other."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from realdiff import findings
from realdiff.comparison.results import Ruling
from realdiff.engine.coverage import coverage_of
from realdiff.engine.redaction import Redactor
from realdiff.errors import RealdiffError, RefusalError, ToolError
from realdiff.findings import Findings, Member, TestChange
from realdiff.languages.toolchain import Toolchain
from realdiff.sides import SIDES

if TYPE_CHECKING:
    from realdiff.comparison.investigation import Investigation
    from realdiff.edits.model import Edits

_SPELLED = ("base_args", "pr_args", "base_return", "pr_return", "base_exception", "pr_exception")
_GAP_NOTES = {
    "child": "`{detail}` ignores the environment, so what it ran was not traced (started by {test}).",
    "unread": "Some calls could not be read ({detail}, first in {test}), so they were not compared.",
}


def scrubbed_member(member: Member, redactor: Redactor, toolchain: Toolchain) -> Member:
    member = member.model_copy(deep=True)
    member.observing_tests = list(map(redactor.scrub_id, member.observing_tests))
    for evidence in [*member.evidence, *(each for caller in member.consequences for each in caller.evidence)]:
        evidence.test_id = redactor.scrub_id(evidence.test_id)
        evidence.reproduce = toolchain.command_for(evidence.test_id)
        evidence.base_call_path[0].member_name = evidence.pr_call_path[0].member_name = evidence.test_id
        for name in _SPELLED:
            setattr(evidence, name, (text := getattr(evidence, name)) and redactor.scrub_again(text))
        for each in [*evidence.differences, *evidence.input_differences]:
            each.path = redactor.scrub_id(each.path)
            each.base, each.pr = map(redactor.scrub_again, (each.base, each.pr))
    return member


def without_verdict(error: RealdiffError, exit_code: int, reason: findings.ExitReason, redactor: Redactor) -> Findings:
    return Findings(
        status="refused" if exit_code == RefusalError.exit_code else "failed",
        verdict="could_not_analyze",
        classification="incomparable",
        is_clean_result=False,
        exit_code=exit_code,
        exit_reason=reason,
        refusal=findings.Refusal(reason=redactor.scrub(error.cause), remedy=error.remedy),
        complete=False,
    )


def nothing_to_run(edits: Edits, strict: bool) -> Findings:
    what = (
        "Only documentation or tool settings differ"
        if edits.kinds
        else "No file differs in more than comments or layout"
    )
    coverage = coverage_of(edits, {}, set(), {}, frozenset(), {})
    return analyzed([], findings.Tests(), coverage, strict, notes=[f"{what}, so no test was run."])


def verdict_of(investigation: Investigation, complete: bool, fails_run: Callable[[Member], bool]) -> Findings:
    context, survey = investigation.context, investigation.whole_round.survey
    edits, redactor = context.edits, investigation.redactor
    members = confirmed_members(investigation)
    tests = _tests(investigation)
    if complete and not tests.regressed and not any(map(fails_run, members)):
        _require_evidence(investigation, tests, members)
    notes = [*context.subject.dependencies.notes, *investigation.notes, *_gap_notes(investigation)]
    untraced = context.subject.toolchain.untraced()
    notes += _untraced_notes({name: reason for name, reason in untraced.items() if name not in edits.members})
    if any(map(investigation.whole_round.was_abandoned, SIDES)):
        complete = False
        notes.append("Too many tests hung or crashed, so the rest of the suite was not compared.")
    elif not complete:
        notes.append("Stopped at the first unexpected finding. The rest of the suite was not compared.")
    return analyzed(
        members,
        tests,
        coverage_of(edits, survey.usage, survey.causes, context.members, context.scope.excluded, untraced),
        context.options.strict,
        notes=list(map(redactor.scrub, notes)),
        complete=complete,
        dependencies=edits.dependencies,
        noisy_members=sorted({member for member, _ in investigation.ledger.noise}),
        surface=surface_of(edits),
    )


def surface_of(edits: Edits) -> list[findings.SurfaceEntry]:
    return [
        findings.SurfaceEntry(
            kind=each.kind, change=each.change, name=each.name, file_path=each.file, previously=each.previously
        )
        for each in edits.surface
    ]


def confirmed_members(investigation: Investigation) -> list[Member]:
    toolchain = investigation.context.subject.toolchain
    return [scrubbed_member(member, investigation.redactor, toolchain) for member in investigation.members]


def groups_of(members: list[Member]) -> list[findings.Group]:
    groups: dict[tuple[str, str], findings.Group] = {}
    for member in members:
        cause = member.causes[0]
        groups.setdefault((cause.file_path, cause.name), findings.Group(cause=cause, members=[])).members.append(
            member.member_name
        )
    return list(groups.values())


def _tests(investigation: Investigation) -> findings.Tests:
    results, survey, scrub = (
        investigation.confirmer.results,
        investigation.whole_round.survey,
        investigation.redactor.scrub,
    )

    def listed(rulings: dict[str, Ruling], prefix: str = "") -> list[TestChange]:
        return [
            TestChange(
                test_id=investigation.redactor.scrub_id(test),
                base=each.base,
                pr=each.change,
                detail=prefix + scrub(each.detail),
            )
            for test, each in rulings.items()
        ]

    failing = results.of("failing")
    unloadable = {test: ruling for test, ruling in failing.items() if ruling.change == "unloadable"}
    lost = [
        TestChange(test_id=investigation.redactor.scrub_id(test), detail=reason)
        for test, reason in sorted(survey.lost.items())
    ]
    lost += listed(unloadable, "cannot be loaded on either side: ")
    lost += listed(results.of("unfinished"), "does not finish on either side: ")
    lost += listed(results.of("unrepeatable"), "differs, but could not be run again")
    return findings.Tests(
        compared=survey.compared,
        skipped_by_cache=investigation.skipped_by_cache,
        regressed=listed(results.of("regressed")),
        fixed=listed(results.of("fixed")),
        lost=lost,
        flaky=listed(results.of("flaky")),
        disturbed=listed(results.of("disturbed")),
        failing_on_both=len(failing) - len(unloadable),
    )


def _require_evidence(investigation: Investigation, tests: findings.Tests, members: list[Member]) -> None:
    last, results = investigation.whole_round, investigation.confirmer.results
    command = investigation.context.subject.project.test
    set_command = "Check `test:` in .realdiff/config.yml; `realdiff detect` shows what is run."
    for side, loading in sorted(last.survey.loading.items()):
        if loading.failed and not any(run.facts.runners for run in last.runs[side]):
            raise RefusalError(
                f"`{command}` started no test runner that realdiff can trace on the {side}: {loading.message}",
                set_command,
            )
        if loading.failed:
            raise RefusalError(
                f"The tests could not be loaded on the {side}: {loading.message}", "Make them load in a fresh checkout."
            )
    for test, ruling in results.of("disturbed").items():
        if ruling.change == "unloadable":
            raise ToolError(
                f"{test} loads, but not while it is traced: {ruling.detail}",
                "This is a fault in realdiff. Leaving that file out in `test:` gets past it.",
            )
    for test, ruling in results.of("unfinished").items():
        raise RefusalError(
            f"{test} {ruling.base} on the base and {ruling.change} on the change: {ruling.detail}",
            "Fix it, leave it out in `test:`, or raise --timeout.",
        )
    for test in results.of("unrepeatable"):
        raise RefusalError(
            f"{test} differs between the sides, but could not be run again.", "Give it the same id in every run."
        )
    for side in filter(last.was_abandoned, SIDES):
        raise RefusalError(
            f"The test runner kept ending early on the {side}.", "Run the suite there by hand to see why."
        )
    if tests.skipped_by_cache:
        return
    if not last.survey.compared:
        first = next((f" {each.test_id} {each.detail}" for each in tests.lost), "")
        raise RefusalError(f"No test ran on both sides.{first}", set_command)
    if not (members or any(last.survey.passed.values())):
        first = next((f" The first: {test}: {each.detail}" for test, each in results.of("failing").items()), "")
        raise RefusalError(f"No test passes on either side.{first}", "Make the suite pass in a fresh checkout.")


def _untraced_notes(untraced: dict[str, str]) -> list[str]:
    """For the unedited members. Coverage lists the edited ones."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in untraced.items():
        by_reason.setdefault(reason, []).append(name.partition("::")[2])
    return [
        f"Not traced, so a change is reported at its caller: {', '.join(names[:3])}"
        f"{f' and {len(names) - 3} more' * (len(names) > 3)} ({reason})."
        for reason, names in sorted(by_reason.items(), key=lambda entry: -len(entry[1]))[:3]
    ]


def _gap_notes(investigation: Investigation) -> list[str]:
    gaps = {
        gap: test
        for runs in investigation.whole_round.runs.values()
        for run in runs
        for gap, test in run.facts.gaps.items()
    }
    notes = [
        _GAP_NOTES[kind].format(detail=detail, test=test) for (kind, detail), test in gaps.items() if kind in _GAP_NOTES
    ]
    return notes[:5]


def analyzed(
    members: list[Member], tests: findings.Tests, coverage: findings.Coverage, strict: bool, **rest: Any
) -> Findings:
    unexpected = [member for member in members if member.attribution == "unexpected"]
    expected = [member for member in members if member.attribution == "expected"]
    confident = [member for member in unexpected if member.confidence == "high"]
    doubtful = [member for member in unexpected if member.confidence != "high"]
    eligible, suppressed = (unexpected, []) if strict else (confident, doubtful)

    def sites(some: list[Member]) -> int:
        return sum(member.call_site_count for member in some)

    is_clean = not (unexpected or tests.regressed)
    improved = bool(tests.fixed) and not unexpected
    return Findings(
        status="analyzed",
        verdict="clean" if is_clean else "findings",
        classification="regressed"
        if tests.regressed
        else "improved"
        if improved
        else "changed"
        if members
        else "unchanged",
        is_clean_result=is_clean,
        exit_code=int(not is_clean),
        exit_reason="tests_regressed"
        if tests.regressed
        else "unexpected_findings"
        if unexpected
        else "analyzed_no_unexpected",
        summary=findings.Summary(
            unexpected_members=len(unexpected),
            unexpected_call_sites=sites(unexpected),
            high_confidence_unexpected_members=len(confident),
            high_confidence_unexpected_call_sites=sites(confident),
            default_comment_suppressed_members=len(doubtful),
            default_comment_suppressed_call_sites=sites(doubtful),
            expected_members=len(expected),
            expected_call_sites=sites(expected),
            nondeterministic_unexpected_members=sum(
                each.nondeterminism.classification != "none" for each in unexpected
            ),
            untested_members=sum(member.untested_call_site_count > 0 for member in unexpected),
            edited_files=coverage.summary.edited_files,
            exercised_edited_files=coverage.summary.exercised_edited_files,
            traced_members=coverage.summary.traced_members,
            observed_call_sites=coverage.summary.observed_call_sites,
            total_call_count=coverage.summary.total_call_count,
        ),
        comment_policy=findings.CommentPolicy(
            mode="strict" if strict else "high-confidence",
            eligible_unexpected_members=len(eligible),
            eligible_unexpected_call_sites=sites(eligible),
            suppressed_unexpected_members=len(suppressed),
            suppressed_unexpected_call_sites=sites(suppressed),
        ),
        members=members,
        groups=groups_of(members),
        tests=tests,
        coverage=coverage,
        **rest,
    )
