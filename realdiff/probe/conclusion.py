"""Turns what the probe found into findings, through the engine's own ledger."""

import re
from dataclasses import dataclass, field

from realdiff import findings
from realdiff.edits.model import Edits
from realdiff.engine.evidence import Witness
from realdiff.engine.ledger import Ledger
from realdiff.engine.redaction import REDACTED, Redactor
from realdiff.engine.survey import Suspect
from realdiff.probe.inquiry import Result
from realdiff.probe.judging import trace_of
from realdiff.probe.pinning import Pin
from realdiff.probe.search import Divergence
from realdiff.probe.spelling import Speller
from realdiff.probe.standing import DOUBTS, why_inconclusive
from realdiff.probe.targets import Target
from realdiff.report.text import short_name
from realdiff.sides import SIDES
from realdiff.trace.events import Member


@dataclass
class Conclusions:
    edits: Edits
    places: dict[str, Member]
    redactor: Redactor
    rerun: str
    """The options that make the probe take the same course."""
    results: list[Result] = field(default_factory=list)

    def add(self, result: Result) -> None:
        self.results.append(result)
        for found in filter(None, (result.divergence, result.tally.exploratory)):
            calls = filter(None, (found.trial.base.call, found.trial.change.call))
            Witness(self.redactor, self.places).learn_secrets(calls)

    def members(self) -> list[findings.Member]:
        """A caller that several targets were reached through is one member."""
        members: dict[str, findings.Member] = {}
        for result in sorted(self.results, key=lambda each: (each.target.file, each.target.line)):
            if result.divergence:
                member = self.member(result.target, result.divergence, result.pin)
                members.setdefault(member.member_name, member)
        return list(members.values())

    def member(self, target: Target, found: Divergence, pin: Pin | None) -> findings.Member:
        member = self._drafted(found)
        member.attribution, member.pinned = "unexpected", False
        member.witness = self._witness(target, found, pin)
        member.distinct_test_count = member.confirmed_test_count = 0
        member.observing_tests, member.assertion_reaction_summary = [], "found on a generated input"
        member.default_comment_eligible = not member.comment_suppression_reasons
        ran = [name for side in SIDES for name in found.trial.runs[side][0].note["ran"]]
        if places := [
            self.edits.members[name] for name in dict.fromkeys([target.name, *ran]) if name in self.edits.members
        ]:
            member.causes = [
                findings.Cause(kind=each.kind, name=each.name, file_path=each.file, line=each.line, end_line=each.end)
                for each in places[:5]
            ]
        for evidence in member.evidence:
            evidence.assertion_evidence = f"replayed {len(found.trial.runs['base'])} times on each side"
            evidence.reproduce = f"realdiff probe --target {target.name.replace('.<locals>', '')}{self.rerun}"
            for name in ("base_args", "pr_args", "base_return", "pr_return", "base_exception", "pr_exception"):
                setattr(evidence, name, (text := getattr(evidence, name)) and self.redactor.scrub_again(text))
        return member

    def _drafted(self, found: Divergence) -> findings.Member:
        ledger = Ledger(self.edits, self.places, Witness(self.redactor, self.places))
        traces = {side: trace_of(found.trial.runs[side][0]) for side in SIDES}
        suspect = Suspect(findings.GENERATED, dict.fromkeys(SIDES, findings.GENERATED), traces)
        ledger.noise |= found.assessment.noise
        ledger.record(ledger.draft(suspect, found.assessment, ("ran", "ran")))
        return ledger.members()[0]

    def _witness(self, target: Target, found: Divergence, pin: Pin | None = None) -> findings.Witness:
        is_hidden = self.redactor.hides_file(target.file)
        script = Speller(found.door, "base", self.redactor.scrub).spell(found.trial.example, bound=())
        call = "\n".join([*script.setup, script.call])
        test = pin.source("_".join(re.findall(r"[^\W_]+", short_name(target.name).lower()))) if pin else None
        # A test that holds a secret can be neither stored nor, without it, run.
        is_secret = is_hidden or REDACTED in call or bool(test and self.redactor.scrub_again(test) != test)
        differences = (
            [each.evidence[0].differences for each in [self._drafted(found)]] if found.assessment.changes else [[]]
        )
        is_secret |= any(REDACTED in each.base for each in differences[0])
        return findings.Witness(
            call=REDACTED if is_hidden else call,
            differences=differences[0][:3],
            replayed=found.doubt in ("", "private"),
            doubt=DOUBTS.get(found.doubt, ""),
            base_source_hash=target.source_hashes["base"],
            pr_source_hash=target.source_hashes["change"],
            test=None if is_secret else test,
        )

    def targets(self) -> list[findings.ProbeTarget]:
        return sorted(map(self._target, self.results), key=lambda each: (each.file_path, each.line))

    def _target(self, result: Result) -> findings.ProbeTarget:
        target, tally, found = result.target, result.tally, result.divergence
        obstacle = None if found else why_inconclusive(result)
        reason, remedy = obstacle or ("", "")
        return findings.ProbeTarget(
            member_name=target.name,
            file_path=target.file,
            line=target.line,
            status="divergent" if found else "inconclusive" if obstacle else "no_divergence_observed",
            tried=tally.tried,
            compared=tally.compared,
            partly_read=tally.partly_read,
            unreached_lines=[] if found else sorted(result.edited_lines["change"] - tally.lines["change"]),
            guessed_parameters=sorted(set(result.guessed)),
            reason=self.redactor.scrub(reason),
            remedy=remedy,
            witness=self._witness(target, found, result.pin) if found else None,
            exploratory=self._witness(target, tally.exploratory) if tally.exploratory and not found else None,
        )
