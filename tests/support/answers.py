"""Compares a repository of situations once, and checks the answer to each."""

import fcntl
import json
from dataclasses import asdict

from tests.support.project import Run


def compare_in_mode(project, mode):
    if mode != "warm":
        return project.compare(*["--exhaustive"] * (mode == "exhaustive"))
    warming = project.run("warm", "--target", "main", "--cache-dir", project.folder / "warm")
    assert warming.exit_code == 0, warming
    run = project.compare("--cache-dir", project.folder / "warm")
    assert run.findings["baseTraceCache"]["status"] == "hit", run
    return run


def made_once(name, request, tmp_path_factory, make):
    """By whichever xdist worker needs it first."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if hasattr(request.config, "workerinput") else shared
    with (shared / f"{name}.json").open("a+") as saved:
        fcntl.flock(saved, fcntl.LOCK_EX)
        saved.seek(0)
        if text := saved.read():
            return Run(**json.loads(text))
        made = make(tmp_path_factory.mktemp(name))
        json.dump(asdict(made), saved)
        return made


def check_answer(situation, run):
    assert run.findings.get("status") == "analyzed", run
    answer = situation.answer_in(run.findings)
    wanted = {kind: sorted(names) for kind in answer if (names := getattr(situation, kind)) is not None}
    members = situation.members_in(run.findings)
    shown = [
        "{path}: {base} -> {pr}".format(**difference)
        for member in members
        for evidence in member["evidence"]
        for difference in evidence["differences"]
    ]
    assert {kind: answer[kind] for kind in wanted} == wanted, shown
    assert [text for text in situation.shows if not any(text in line for line in shown)] == [], shown
    assert [text for text in situation.hides if text in json.dumps(run.findings) + run.stdout + run.stderr] == []
    causes = [member["causes"][0]["name"] for member in members if member["attribution"] == "unexpected"]
    assert [cause for cause in causes if not cause.endswith(situation.cause)] == []
    assert [test for test in run.findings["tests"]["disturbed"] if situation.owns(test["testId"])] == []
    counts = {situation.short(member["memberName"]): member["distinctTestCount"] for member in members}
    assert {name: counts.get(name) for name in situation.test_counts} == situation.test_counts
