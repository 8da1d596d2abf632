"""findings.json: the one model that every report is made from."""

from datetime import UTC, date, datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from realdiff.errors import RealdiffError

GENERATED = "(generated input)"
"""Stands for the test in evidence that comes from a probe."""

Attribution = Literal["unexpected", "expected"]
Confidence = Literal["high", "medium", "low"]
RuleKind = Literal["acknowledgement", "pathIgnore", "memberIgnore"]
ExitReason = Literal[
    "analyzed_no_unexpected",
    "unexpected_findings",
    "tests_regressed",
    "analysis_refused",
    "analysis_failed",
    "analysis_cancelled",
    "deadline_exceeded",
]


def _if_set() -> Any:
    return Field(default=None, exclude_if=lambda value: value is None)


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True, defer_build=True
    )


class Refs(Model):
    base_sha: str = ""
    pr_sha: str = ""
    merge_base_sha: str = Field(default="", description="The commit that ran as the base.")
    base_label: str = ""
    pr_label: str = ""
    kind: Literal["commit", "working-tree", "staged"] = "commit"


class Refusal(Model):
    reason: str
    remedy: str = ""


class Frame(Model):
    member_name: str
    file_path: str | None = None
    line: int | None = None
    is_harness: bool = False


class ValueDifference(Model):
    path: str
    base: str
    pr: str
    note: str = ""


class Evidence(Model):
    """One call of a member in one test, on both sides."""

    test_id: str
    ordinal: int = Field(description="Among the member's changed calls in the test; -1 if the calls do not align.")
    kind: Literal["DigestDiff", "CallCountChange"]
    detail: str
    digest_confidence: Literal["Exact", "Partial"]
    base_digest: str = Field(description="Of the differing fields alone, so it is free of noise.")
    pr_digest: str
    assertion_reacted: bool | None
    assertion_evidence: str
    changed_files_on_path: list[str]
    differences: list[ValueDifference]
    differences_total_count: int
    input_differences: list[ValueDifference] = []
    changed_call_count: int = 1
    base_args: str | None = None
    pr_args: str | None = None
    base_return: str | None = None
    pr_return: str | None = None
    base_exception: str | None = None
    pr_exception: str | None = None
    base_call_path: list[Frame]
    pr_call_path: list[Frame]
    reproduce: str = ""


class Consequence(Model):
    member_name: str
    file_path: str | None = None
    line: int | None = None
    evidence: list[Evidence]


class Cause(Model):
    """An edit that findings come from."""

    kind: Literal["member", "name", "file", "dependency", "unknown"]
    name: str
    file_path: str = ""
    line: int = 0
    end_line: int = 0


class ConfidenceFactors(Model):
    verified_frontier: bool
    exact_digest: bool
    causally_connected: bool


class Nondeterminism(Model):
    classification: Literal["none", "baseline-observed"]
    reasons: list[str]


class DigestPair(Model):
    base_digest: str
    pr_digest: str


class BaselineEntry(Model):
    rule_id: str
    kind: RuleKind
    reason: str
    expires: date | None = _if_set()
    member: str | None = _if_set()
    base_digest: str | None = _if_set()
    pr_digest: str | None = _if_set()


class AppliedBaseline(Model):
    schema_name: str = Field(default="realdiff.baseline/2", alias="schema")
    path: str
    actionable_unexpected_members: int
    actionable_unexpected_call_sites: int
    suppressed_members: int
    suppressed_call_sites: int
    stale_entries: list[BaselineEntry] = Field(description="Live rules that are about no unexpected member.")
    digest_mismatch_entries: list[BaselineEntry] = Field(description="Their member now changes in another way.")
    expired_entries: list[BaselineEntry]


class Witness(Model):
    """A generated input on which the sides differ."""

    call: str = Field(description="Python source, as the base spells it. Its last line is the call that is compared.")
    differences: list[ValueDifference]
    replayed: bool = Field(description="Every replay showed the difference.")
    doubt: str = Field(default="", description="Why it is exploratory, and no finding.")
    base_source_hash: str = Field(description="Of the target's file.")
    pr_source_hash: str
    test: str | None = Field(
        default=None, description="A pytest case that passed on the base and failed on the change."
    )


class ProbeTarget(Model):
    member_name: str
    file_path: str
    line: int
    status: Literal["divergent", "no_divergence_observed", "inconclusive"]
    tried: int
    compared: int = Field(description="The inputs that were in its domain, and ran it on both sides.")
    partly_read: int = Field(default=0, description="Those of them whose outcome could be read only in part.")
    unreached_lines: list[int] = Field(description="Edited lines of the change that none of them ran.")
    guessed_parameters: list[str] = Field(description="No hint, strategy or test says what these take.")
    reason: str = Field(default="", description="Why it is inconclusive.")
    remedy: str = ""
    witness: Witness | None = _if_set()
    exploratory: Witness | None = _if_set()


class Probe(Model):
    seed: int
    max_examples: int
    targets: list[ProbeTarget]


class Member(Model):
    member_name: str
    attribution: Attribution
    file_path: str
    line: int
    causes: list[Cause] = Field(description="The likeliest first.")
    pinned: bool = Field(description="An edited assertion sees this very change, which makes it expected.")
    call_site_count: int
    distinct_test_count: int
    confirmed_test_count: int = Field(description="The tests that were repeated; the others differed in the survey.")
    untested_call_site_count: int
    observing_tests: list[str]
    tests_with_assertion_reaction: int
    assertion_reaction_summary: str
    changed_files_reaching_member: list[str]
    verified: bool = True
    confidence: Confidence
    confidence_factors: ConfidenceFactors
    default_comment_eligible: bool
    comment_suppression_reasons: list[str]
    nondeterminism: Nondeterminism
    symptoms: list[str]
    downgrade_reasons: list[str]
    descendants_compared: int
    source_generated: bool = False
    source_generated_note: str | None = None
    digests: list[DigestPair] = Field(description="Stand for the whole finding, and are the same in every run.")
    evidence_total_count: int
    evidence_truncated: bool
    evidence: list[Evidence]
    consequences: list[Consequence]
    witness: Witness | None = _if_set()
    suppression: BaselineEntry | None = _if_set()

    @property
    def is_actionable(self) -> bool:
        return self.attribution == "unexpected" and self.suppression is None

    @property
    def is_gap(self) -> bool:
        return self.untested_call_site_count > 0


class Group(Model):
    cause: Cause
    members: list[str]


class TestChange(Model):
    __test__ = False

    test_id: str
    base: str | None = None
    pr: str | None = None
    detail: str = ""


class Tests(Model):
    __test__ = False

    compared: int = 0
    skipped_by_cache: int = 0
    regressed: list[TestChange] = []
    fixed: list[TestChange] = []
    lost: list[TestChange] = Field(default=[], description="Deleted, newly skipped, or unable to run on either side.")
    flaky: list[TestChange] = []
    disturbed: list[TestChange] = Field(default=[], description="Failing under the tracer only.")
    failing_on_both: int = 0


class SurfaceEntry(Model):
    kind: Literal["member", "field", "global", "type"]
    change: Literal["added", "removed", "moved", "renamed", "signature"]
    name: str
    file_path: str
    previously: str = ""


class CallCounts(Model):
    traced_members: int = 0
    observed_call_sites: int = 0
    base_call_count: int = 0
    pr_call_count: int = 0
    total_call_count: int = 0
    skipped_members: int = 0


class Skipped(Model):
    method_full_name: str
    skip_reason: Literal["not_observed", "partly_compared", "excluded", "untraceable"]
    detail: str
    line: int


class FileCoverage(CallCounts):
    file_path: str
    exercised: bool
    skipped: list[Skipped] = []
    interpretation: str


class CoverageSummary(CallCounts):
    edited_files: int = 0
    exercised_edited_files: int = 0


class Coverage(Model):
    summary: CoverageSummary
    files: list[FileCoverage]


class Summary(Model):
    unexpected_members: int
    unexpected_call_sites: int
    high_confidence_unexpected_members: int
    high_confidence_unexpected_call_sites: int
    default_comment_suppressed_members: int
    default_comment_suppressed_call_sites: int
    expected_members: int
    expected_call_sites: int
    nondeterministic_unexpected_members: int
    untested_members: int
    edited_files: int
    exercised_edited_files: int
    traced_members: int
    observed_call_sites: int
    total_call_count: int
    actionable_unexpected_members: int | None = _if_set()
    actionable_unexpected_call_sites: int | None = _if_set()
    suppressed_members: int | None = _if_set()
    suppressed_call_sites: int | None = _if_set()


class CommentPolicy(Model):
    mode: Literal["high-confidence", "strict"]
    eligible_unexpected_members: int
    eligible_unexpected_call_sites: int
    suppressed_unexpected_members: int
    suppressed_unexpected_call_sites: int


class BaseTraceCache(Model):
    status: Literal["hit", "miss", "disabled"] = "disabled"
    key: str = ""
    backend: Literal["local-directory", "none"] = "none"
    saved_wall_clock_milliseconds: int = 0


class StageTiming(Model):
    name: str
    state: str
    start_milliseconds: int
    milliseconds: int
    lane: int
    detail: str = ""


class Timings(Model):
    """Each figure is wall time in which that kind of work was going on, so they overlap."""

    build_milliseconds: int = 0
    weave_milliseconds: int = 0
    instrumented_run_milliseconds: int = 0
    cache_restore_milliseconds: int = 0
    cache_store_milliseconds: int = 0
    diff_milliseconds: int = 0
    frontier_milliseconds: int = 0
    measured_total_milliseconds: int = 0
    stages: list[StageTiming] = []


class Findings(Model):
    schema_name: Literal["realdiff.findings/1"] = Field(default="realdiff.findings/1", alias="schema")
    generated_utc: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    run_id: str = ""
    language: str = ""
    status: Literal["analyzed", "refused", "failed"]
    verdict: Literal["clean", "findings", "could_not_analyze"]
    classification: Literal["regressed", "improved", "changed", "unchanged", "incomparable"]
    is_clean_result: bool
    exit_code: int
    exit_reason: ExitReason
    policy_verdict: Literal["clean", "findings"] | None = Field(default=None, description="After the baseline.")
    policy_exit_code: int | None = None
    baseline: AppliedBaseline | None = None
    refs: Refs = Field(default_factory=Refs)
    refusal: Refusal | None = None
    complete: bool = Field(default=True, description="False if the run stopped before every test was compared.")
    summary: Summary | None = None
    comment_policy: CommentPolicy | None = None
    members: list[Member] = Field(default=[], description="In the order in which a reviewer should read them.")
    groups: list[Group] = []
    tests: Tests | None = None
    surface: list[SurfaceEntry] = []
    coverage: Coverage | None = None
    probe: Probe | None = None
    noisy_members: list[str] = Field(default=[], description="Some field of each varies between runs of the base.")
    dependencies: list[str] = []
    notes: list[str] = []
    base_trace_cache: BaseTraceCache | None = None
    timings: Timings | None = None
    peak_memory_mib: float | None = None

    @property
    def has_verdict(self) -> bool:
        return self.status == "analyzed"

    @property
    def has_regressed(self) -> bool:
        return self.exit_reason == "tests_regressed" or bool(self.tests and self.tests.regressed)

    @property
    def final_exit_code(self) -> int:
        return self.exit_code if self.policy_exit_code is None else self.policy_exit_code

    def spoiled_by(self, error: RealdiffError) -> "Findings":
        """A verdict that could not be delivered is none."""
        failure = {"status": "failed", "verdict": "could_not_analyze", "classification": "incomparable"}
        ending = {"is_clean_result": False, "exit_code": error.exit_code, "exit_reason": "analysis_failed"}
        policy = dict.fromkeys(("policy_verdict", "policy_exit_code", "baseline"))
        return self.model_copy(
            update={**failure, **ending, **policy, "refusal": Refusal(reason=error.cause, remedy=error.remedy)}
        )

    def to_json(self) -> bytes:
        absent = {name for name, value in self if value is None}
        return self.model_dump_json(indent=2, exclude=absent).encode() + b"\n"
