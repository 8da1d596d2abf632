"""Every situation gets its answer: by default, with --exhaustive, from a warm cache, and on each interpreter."""

import fcntl
import json
from dataclasses import asdict

import pytest

from tests.support.interpreters import environment_with, traceable_pythons
from tests.support.project import Project, Run
from tests.support.situations import read_books

BOOKS = read_books()
PACKAGES = {"libraries": ("numpy", "pandas", "pydantic", "attrs")}
INTERPRETER_SENSITIVE = ("suspension", "concurrency", "politeness", "mutation")
NEWER_VERSIONS = list(traceable_pythons())[1:]
CASES = [
    pytest.param(situation, mode, id=f"{book}-{mode}-{situation.name}")
    for book, situations in BOOKS.items()
    for mode in ["default", "exhaustive", "warm", *(NEWER_VERSIONS if book in INTERPRETER_SENSITIVE else [])]
    for situation in situations
    if not (situation.alone and mode in NEWER_VERSIONS)
]


def compare(folder, situations, mode):
    python = environment_with(*PACKAGES.get(situations[0].book, ()), version=mode if mode in NEWER_VERSIONS else None)
    project = Project(folder, python)
    project.sides({name: text for situation in situations for name, text in situation.marked_files().items()})
    if mode != "warm":
        return project.compare(*["--exhaustive"] * (mode == "exhaustive"))
    warming = project.run("warm", "--target", "main", "--cache-dir", folder / "warm")
    assert warming.exit_code == 0, warming
    run = project.compare("--cache-dir", folder / "warm")
    assert run.findings["baseTraceCache"]["status"] == "hit", run
    return run


@pytest.fixture
def run(situation, mode, request, tmp_path_factory):
    """Made once for a book, whichever xdist worker needs it first."""
    # With everything traced, a neighbour has nothing to widen.
    company = [each for each in BOOKS[situation.book] if mode == "exhaustive" or not each.alone]
    alone = situation not in company or request.config.getoption("--alone")
    name = f"{situation.name if alone else situation.book}-{mode}"
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if hasattr(request.config, "workerinput") else shared
    with (shared / f"{name}.json").open("a+") as saved:
        fcntl.flock(saved, fcntl.LOCK_EX)
        saved.seek(0)
        if text := saved.read():
            return Run(**json.loads(text))
        made = compare(tmp_path_factory.mktemp(name), [situation] if alone else company, mode)
        json.dump(asdict(made), saved)
        return made


@pytest.mark.parametrize(("situation", "mode"), CASES)
def test_answer(situation, run):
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
