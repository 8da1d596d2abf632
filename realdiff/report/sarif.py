"""The findings as SARIF 2.1.0, for code scanning. Expected changes are no alerts, so they are left out."""

import json
import re
from hashlib import sha256
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from realdiff.findings import Findings, Member, TestChange
from realdiff.report import outline
from realdiff.report.text import safe

Object = dict[str, Any]
_RULES = {
    "unexpected-change": (
        "Code in an unedited file behaves differently",
        "If that is meant, assert it in a test, or accept it with `realdiff baseline write`.",
    ),
    "regressed-test": ("A test fails on the change only", "Fix the change or the test. No baseline suppresses this."),
    "divergent-function": (
        "An edited function behaves differently on a generated input",
        "If that is meant, accept it with `realdiff baseline write`. `realdiff probe --emit-test` writes its test.",
    ),
}


def document(findings: Findings) -> str:
    rules = [
        {"id": name, "shortDescription": {"text": what}, "fullDescription": {"text": f"{what}."}, "help": {"text": how}}
        for name, (what, how) in _RULES.items()
    ]
    notifications = [{"level": "note", "message": _message(line)} for line in outline.caveats(findings).splitlines()]
    if not findings.has_verdict:
        notifications.insert(0, {"level": "error", "message": _message(outline.refusal_text(findings))})
    invocation = {"executionSuccessful": findings.has_verdict, "exitCode": findings.final_exit_code}
    run = {
        "tool": {"driver": {"name": "realdiff", "version": version("realdiff"), "rules": rules}},
        "invocations": [invocation | {"toolExecutionNotifications": notifications}],
        "results": [
            *map(_regression, outline.regressed_tests(findings)),
            *(_change(member) for member in findings.members if member.attribution == "unexpected"),
        ],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _result(rule: str, level: str, text: str, name: str, place: Object) -> Object:
    return {
        "ruleId": rule,
        "ruleIndex": list(_RULES).index(rule),
        "level": level,
        "message": _message(text),
        "locations": [place | {"logicalLocations": [{"fullyQualifiedName": safe(name)}]}],
        "partialFingerprints": {"realdiff/v1": sha256(name.encode()).hexdigest()},
    }


def _regression(test: TestChange) -> Object:
    text = f"{outline.regression_text(test)}.\n{test.detail}"
    return _result("regressed-test", "error", text, test.test_id, _place(test.test_id.partition("::")[0], 1))


def _change(member: Member) -> Object:
    level = "warning" if member.confidence == "high" else "note"
    place = _place(member.file_path, member.line)
    result = _result(
        "divergent-function" if member.witness else "unexpected-change",
        level,
        outline.sentence(member),
        member.member_name,
        place,
    )
    result["properties"] = {"confidence": member.confidence, "testsThatDidNotReact": member.untested_call_site_count}
    result["relatedLocations"] = [
        {"id": number, "message": _message(f"Edited: {cause.name}"), **_place(cause.file_path, cause.line)}
        for number, cause in enumerate(member.causes, 1)
        if cause.file_path
    ]
    steps = [
        {"location": {"message": _message(frame.member_name), **_place(frame.file_path, frame.line)}}
        for evidence in member.evidence[:1]
        for frame in evidence.pr_call_path
        if frame.file_path
    ]
    if steps:
        result["codeFlows"] = [{"threadFlows": [{"locations": steps}]}]
    if rule := member.suppression:
        result["suppressions"] = [{"kind": "external", "justification": safe(rule.reason)}]
    return result


def _place(file: str | None, line: int | None) -> Object:
    region = {"startLine": max(line or 1, 1)}
    return {"physicalLocation": {"artifactLocation": {"uri": quote(file)}, "region": region}} if file else {}


def _message(text: str) -> Object:
    """Even in plain text, SARIF takes `[a](b)` for a link and `{0}` for a placeholder."""
    text = "\n".join(map(safe, text.strip().splitlines()))
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": re.sub(r"\{\d+\}", r"{\g<0>}", text)}
