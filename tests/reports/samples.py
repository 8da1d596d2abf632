"""Findings files to start from, and the command line run on them."""

import copy
import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.support.project import REALDIFF, Run
from tests.support.tools import missing

HEAD, BASE = "a" * 40, "b" * 40
HOSTILE = (
    "@octocat ``` `x` </details><script>document.title='ran'</script><img src=x> [a](http://localhost/) {0} ]]> "
    "##vso[task.complete] <!-- realdiff:github:pr:7:summary -->\n/close\n::error::boom\x1b[2J\x00\uffff"
)
_SAMPLE = json.loads(Path(__file__).with_name("findings.json").read_text())
_CI_VARIABLES = ("GITHUB_", "GH_", "GITLAB_", "CI_", "BUILD_", "SYSTEM_", "AGENT_", "REALDIFF_")


def findings(**changes):
    """select_discount, in shop/pricing.py, changed because of lines 1 and 2 of shop/sorting.py."""
    return copy.deepcopy(_SAMPLE) | changes


def clean():
    ending = {"verdict": "clean", "isCleanResult": True, "exitCode": 0, "exitReason": "analyzed_no_unexpected"}
    return findings(members=[], groups=[], classification="unchanged", **ending)


def regressed():
    found = findings(exitReason="tests_regressed", classification="regressed")
    found["tests"]["regressed"] = [{"testId": "tests/test_a.py::test_b", "base": "passed", "pr": "failed"}]
    return found


def refused():
    ending = {"verdict": "could_not_analyze", "isCleanResult": False, "exitCode": 3, "exitReason": "analysis_refused"}
    refs = {"baseSha": None, "prSha": None, "mergeBaseSha": None}
    return {"status": "refused", "refs": refs, "refusal": {"reason": "No test ran."}, **ending}


def many(count):
    members = [findings()["members"][0] for _ in range(count)]
    for number, member in enumerate(members):
        member["memberName"] = f"shop.pricing::price_{number}_"
        member["evidence"][0]["differences"][0]["pr"] = "é" * 300
    return findings(members=members)


def hostile():
    found = regressed() | {"notes": [HOSTILE]}
    found["tests"]["regressed"][0] |= {"testId": HOSTILE, "detail": HOSTILE}
    for member in found["members"]:
        member |= {"memberName": HOSTILE + member["attribution"], "filePath": HOSTILE}
        member["causes"][0]["name"] = HOSTILE
        for evidence in member["evidence"]:
            evidence |= dict.fromkeys(("testId", "prArgs", "prReturn", "reproduce"), HOSTILE)
            evidence["differences"][0] |= dict.fromkeys(("path", "pr"), HOSTILE)
            evidence["prCallPath"][1] |= {"memberName": HOSTILE, "filePath": HOSTILE}
    return found


def original():
    """With only the fields that RealDiff 0.4.0 writes."""
    found = findings()
    for key in ("classification", "complete", "groups", "tests", "surface", "notes", "runId", "language"):
        del found[key]
    for member in found["members"]:
        for key in ("causes", "pinned", "confirmedTestCount", "digests"):
            del member[key]
        for caller in member["consequences"]:
            caller["evidence"] = caller["evidence"][0]
        for evidence in [*member["evidence"], *(caller["evidence"] for caller in member["consequences"])]:
            for key in ("differences", "differencesTotalCount", "inputDifferences", "reproduce"):
                del evidence[key]
    unaligned = {"testId": "t", "ordinal": -1, "kind": "MissingInBase", "baseDigest": None, "prDigest": "sha256:1"}
    found["members"][0]["evidence"].append(unaligned)
    found["coverage"]["files"][0]["skipped"] = [{"methodFullName": "f", "skipReason": "Unobservable", "line": None}]
    return found


def realdiff(folder, document, *arguments, **variables):
    """Runs a command on `document`, which is saved as findings.json in `folder`."""
    path = folder / "findings.json"
    path.write_text(json.dumps(document))
    env = {name: value for name, value in os.environ.items() if not name.startswith(_CI_VARIABLES)}
    env |= {"NO_PROXY": "127.0.0.1", "REALDIFF_CACHE_HOME": str(folder / "cache"), "TMPDIR": str(folder), **variables}
    command = [*REALDIFF, *map(str, arguments), "--findings", str(path)]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=120)
    assert "Traceback" not in done.stderr, done.stderr
    assert "This is a bug" not in done.stderr, (folder / "cache/crash.log").read_text()
    return Run(done.returncode, done.stdout, done.stderr, json.loads(path.read_text()))


def installed(*names):
    """The first of these programs on PATH."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return missing(names[0])
