"""Adds acknowledgements for a run's findings to a baseline."""

import os
from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from itertools import count
from typing import Any

from realdiff.baseline.rules import SCHEMA, Acknowledgement, Rules, read_rules
from realdiff.baseline.splicing import Document
from realdiff.config import BaselineFile
from realdiff.errors import RefusalError
from realdiff.files import write_atomically
from realdiff.findings import DigestPair, Findings, Member

_NEW_FILE = f"""\
# Changes in behavior that were reviewed and accepted. Say why under `reason`.
schema: {SCHEMA}
acknowledgements: []
ignorePaths: []
ignoreMembers: []
"""


@dataclass(frozen=True)
class Written:
    members: list[Member]
    """Those for which a rule was added or renewed."""
    added: int
    renewed: int


def acknowledge(findings: Findings, file: BaselineFile, expires: date | None) -> Written:
    if not findings.has_verdict:
        reason = findings.refusal.reason if findings.refusal else ""
        raise RefusalError(f"The run has no verdict, so there is nothing to accept.\n{reason}", "Fix that, and rerun.")
    exists = os.path.isfile(file.path)
    rules = read_rules(file) if exists else Rules()
    members, added, renewed = _missing(findings, rules, expires)
    if members or not exists:
        document = Document(file, file.path.read_bytes() if exists else _NEW_FILE.encode())
        document.renew(renewed, expires)
        document.append(added)
        write_atomically(file.path, document.checked_bytes())
    return Written(members, len(added), len(renewed))


def _missing(
    findings: Findings, rules: Rules, expires: date | None
) -> tuple[list[Member], list[dict[str, Any]], list[int]]:
    """The members that lack a rule, the rules to add, and the positions of those to renew."""
    members: list[Member] = []
    added: list[dict[str, Any]] = []
    renewed: list[int] = []
    ids = {rule.id for rule in rules.in_order}
    ignores = [rule for rule in rules.in_order if not (isinstance(rule, Acknowledgement) or rule.has_expired)]
    for member in findings.members:
        if member.attribution != "unexpected" or any(rule.is_about(member) for rule in ignores):
            continue
        own = {index: rule for index, rule in enumerate(rules.acknowledgements) if rule.is_about(member)}
        before = len(added) + len(renewed)
        for pair in member.digests:
            same = [index for index, rule in own.items() if rule.pair == (pair.base_digest, pair.pr_digest)]
            if not same:
                added.append(_rule(member, pair, expires, ids))
                ids.add(added[-1]["id"])
            elif all(own[index].has_expired for index in same):
                renewed.append(same[0])
        members += [member] * (len(added) + len(renewed) > before)
    return members, added, renewed


def _rule(member: Member, pair: DigestPair, expires: date | None, taken: set[str]) -> dict[str, Any]:
    about = {
        "member": member.member_name,
        "path": member.file_path,
        "baseDigest": pair.base_digest,
        "prDigest": pair.pr_digest,
    }
    usual = "ack-" + sha256("\n".join(about.values()).encode()).hexdigest()[:12]
    names = (f"{usual}-{number}" if number > 1 else usual for number in count(1))
    rule = {"id": next(name for name in names if name not in taken), **about, "reason": "Reviewed and accepted."}
    return rule | ({"expires": expires} if expires else {})
