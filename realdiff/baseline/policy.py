"""Applies a baseline to findings. The raw verdict stays as it is, and a policy verdict joins it."""

from datetime import date
from typing import Any

from realdiff.baseline.rules import Acknowledgement, AnyRule, read_rules
from realdiff.config import BaselineFile
from realdiff.findings import AppliedBaseline, BaselineEntry, Findings, Member


class Baseline:
    def __init__(self, file: BaselineFile) -> None:
        self._path = file.path
        rules = read_rules(file).in_order
        self._live = [rule for rule in rules if not rule.has_expired]
        self._expired = [rule for rule in rules if rule.has_expired]

    def may_suppress(self, member: Member) -> bool:
        """For a finding whose evidence is still coming in, so that its digests are not final."""
        return any(rule.is_about(member) for rule in self._live)

    def suppression(self, member: Member) -> BaselineEntry | None:
        rules = [rule for rule in self._live if rule.is_about(member)] if member.attribution == "unexpected" else []
        acknowledgements = [rule for rule in rules if isinstance(rule, Acknowledgement)]
        if len(rules) > len(acknowledgements):
            return _entry(rules[0])
        pairs = _pairs(member)
        matching = [rule for rule in acknowledgements if rule.pair in pairs]
        if not pairs or pairs != {rule.pair for rule in matching}:
            return None
        return _entry(min(matching, key=lambda rule: rule.expires or date.max))

    def apply(self, findings: Findings) -> Findings:
        if not findings.has_verdict:
            return findings
        members = [member.model_copy(update={"suppression": self.suppression(member)}) for member in findings.members]
        unexpected = [member for member in members if member.attribution == "unexpected"]
        suppressed = [member for member in unexpected if member.suppression]
        actionable = [member for member in unexpected if not member.suppression]
        counts: dict[str, Any] = {
            "actionable_unexpected_members": len(actionable),
            "actionable_unexpected_call_sites": sum(member.call_site_count for member in actionable),
            "suppressed_members": len(suppressed),
            "suppressed_call_sites": sum(member.call_site_count for member in suppressed),
        }
        # A run that stopped early has not shown that the rest is clean, nor that a rule is of no use.
        is_excused = bool(suppressed) and not actionable and findings.complete and not findings.has_regressed
        is_clean = is_excused or (findings.is_clean_result and not actionable)
        stale = [rule for rule in self._live if findings.complete and not any(map(rule.is_about, unexpected))]
        applied = AppliedBaseline(
            path=str(self._path),
            stale_entries=list(map(_entry, stale)),
            digest_mismatch_entries=list(map(_entry, self._mismatched(unexpected))),
            expired_entries=list(map(_entry, self._expired)),
            **counts,
        )
        return findings.model_copy(
            update={
                "members": members,
                "summary": findings.summary and findings.summary.model_copy(update=counts),
                "baseline": applied,
                "policy_verdict": "clean" if is_clean else "findings",
                "policy_exit_code": int(not is_clean),
            }
        )

    def _mismatched(self, members: list[Member]) -> list[Acknowledgement]:
        return [
            rule
            for rule in self._live
            if isinstance(rule, Acknowledgement)
            and (hit := list(filter(rule.is_about, members)))
            and not any(rule.pair in _pairs(member) for member in hit)
        ]


def _pairs(member: Member) -> set[tuple[str, str]]:
    return {(each.base_digest, each.pr_digest) for each in member.digests}


def _entry(rule: AnyRule) -> BaselineEntry:
    entry = BaselineEntry(rule_id=rule.id, kind=rule.kind, reason=rule.reason, expires=rule.expires)
    if isinstance(rule, Acknowledgement):
        entry.member, entry.base_digest, entry.pr_digest = rule.member, *rule.pair
    return entry
