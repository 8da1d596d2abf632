"""Derives the fields that a findings file of RealDiff 0.4.0 lacks from those that it has."""

from typing import Any

from realdiff.findings import Summary

Object = dict[str, Any]
_SKIP_REASONS = ("not_observed", "partly_compared", "excluded")
_UNALIGNED = {
    "MissingInBase": ("not called", "called"),
    "MissingInPr": ("called", "not called"),
    "MethodAdded": ("absent", "present"),
    "MethodRemoved": ("present", "absent"),
}


def upgraded(document: Object) -> Object:
    """A field that is there is kept as it is, and left for the model to judge."""
    given = _without_nulls(document)
    members = list(map(_member, given.get("members", ())))
    has_verdict = given.get("status") == "analyzed"
    unexpected = sum(member.get("attribution") == "unexpected" for member in members)
    defaults: Object = {"classification": "incomparable" if not has_verdict else "changed" if members else "unchanged"}
    given["members"] = members
    given["refs"] = _without_nulls(given.get("refs", {}))
    if has_verdict:
        zeros = {field.alias: 0 for field in Summary.model_fields.values() if field.is_required()}
        counted = {"unexpectedMembers": unexpected, "expectedMembers": len(members) - unexpected}
        given["summary"] = zeros | counted | given.get("summary", {})
    if cache := given.get("baseTraceCache"):
        given["baseTraceCache"] = _without_nulls(cache)
    if coverage := given.get("coverage"):
        given["coverage"] = {"summary": {}} | coverage | {"files": list(map(_file, coverage.get("files", ())))}
    return defaults | given


def _without_nulls(given: Object) -> Object:
    return {key: value for key, value in given.items() if value is not None}


def _member(member: Object) -> Object:
    given = _without_nulls(member)
    evidence = given["evidence"] = list(map(_evidence, given.get("evidence", ())))
    given["consequences"] = list(map(_consequence, given.get("consequences", ())))
    tests = given.get("observingTests") or list(dict.fromkeys(each["testId"] for each in evidence))
    pairs = dict.fromkeys((each["baseDigest"], each["prDigest"]) for each in evidence)
    is_confident = given.get("confidence", "high") == "high"
    defaults = {
        **dict.fromkeys(("line", "testsWithAssertionReaction", "descendantsCompared"), 0),
        **dict.fromkeys(("callSiteCount", "distinctTestCount", "confirmedTestCount"), len(tests)),
        **dict.fromkeys(("changedFilesReachingMember", "commentSuppressionReasons", "symptoms"), ()),
        **dict.fromkeys(("filePath", "assertionReactionSummary"), ""),
        **dict.fromkeys(("pinned", "evidenceTruncated"), False),
        "downgradeReasons": (),
        "observingTests": tests,
        "untestedCallSiteCount": len({each["testId"] for each in evidence if not each["assertionReacted"]}),
        "confidence": "high",
        "confidenceFactors": dict.fromkeys(("verifiedFrontier", "exactDigest", "causallyConnected"), is_confident),
        "defaultCommentEligible": is_confident and given.get("attribution") == "unexpected",
        "nondeterminism": {"classification": "none", "reasons": []},
        "digests": [{"baseDigest": base, "prDigest": change} for base, change in pairs],
        "evidenceTotalCount": len(evidence),
    }
    never_empty = {"causes": given.get("causes") or _causes(given), "evidence": evidence or [_evidence({})]}
    return defaults | given | never_empty


def _causes(member: Object) -> list[Object]:
    if member.get("attribution") == "expected":
        return [_edited_member(member)]
    frames = [frame for each in member["evidence"] for frame in each["prCallPath"] if not frame.get("isHarness")]
    on_paths = [file for each in member["evidence"] for file in each["changedFilesOnPath"]]
    causes = []
    for file in dict.fromkeys([*on_paths, *member.get("changedFilesReachingMember", ())]):
        frame = next((frame for frame in reversed(frames) if frame.get("filePath") == file), None)
        causes.append(_edited_member(frame) if frame else {"kind": "file", "name": file, "filePath": file})
    return causes or [{"kind": "unknown", "name": "an edit that was not traced"}]


def _edited_member(place: Object) -> Object:
    found = {"name": place.get("memberName", ""), "filePath": place.get("filePath"), "line": place.get("line")}
    return {"kind": "member", **_without_nulls(found)}


def _consequence(consequence: Object) -> Object:
    evidence = consequence.get("evidence") or {}
    return consequence | {"evidence": list(map(_evidence, [evidence] if isinstance(evidence, dict) else evidence))}


def _evidence(evidence: Object) -> Object:
    given = _without_nulls(evidence)
    differences = given.get("differences") or [_difference(given)]
    defaults = {
        **dict.fromkeys(("testId", "detail", "baseDigest", "prDigest", "assertionEvidence"), ""),
        **dict.fromkeys(("changedFilesOnPath", "baseCallPath", "prCallPath"), ()),
        "ordinal": -1,
        "kind": "DigestDiff",
        "digestConfidence": "Exact",
        "assertionReacted": None,
        "differencesTotalCount": len(differences),
    }
    kind = {"kind": "CallCountChange"} if given.get("kind") in _UNALIGNED else {}
    return defaults | given | kind | {"differences": differences}


def _difference(evidence: Object) -> Object:
    if evidence.get("kind") in _UNALIGNED:
        return dict(zip(("path", "base", "pr"), ("calls", *_UNALIGNED[evidence["kind"]]), strict=True))
    for path, field in (("raise", "Exception"), ("return", "Return"), ("arguments", "Args")):
        base, change = (evidence.get(f"{side}{field}", "nothing") for side in ("base", "pr"))
        if base != change:
            return {"path": path, "base": base, "pr": change}
    path = "calls" if evidence.get("kind") == "CallCountChange" else "value"
    return {"path": path, "base": "not recorded", "pr": "different", "note": evidence.get("detail", "")}


def _file(file: Object) -> Object:
    def skipped(entry: Object) -> Object:
        known = {} if entry.get("skipReason") in _SKIP_REASONS else {"skipReason": "partly_compared"}
        return {"line": 0, "detail": entry.get("skipReason", "")} | _without_nulls(entry) | known

    interpretation = "compared" if file.get("exercised") else "not observed"
    return (
        {"interpretation": interpretation}
        | _without_nulls(file)
        | {"skipped": list(map(skipped, file.get("skipped") or ()))}
    )
