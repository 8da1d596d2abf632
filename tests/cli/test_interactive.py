"""Runs caught in flight: streaming, cancelling, and what they leave behind."""

import json
import os
import signal

import pytest

from tests.support.project import DEADLINE_SECONDS
from tests.support.sample import LIBRARY, REFACTOR, SILENT_CHANGE
from tests.support.waiting import Gate, leftovers, wait_until


@pytest.fixture
def gate(project):
    gate = Gate(project)
    project.base(LIBRARY | gate.files).change(SILENT_CHANGE)
    yield gate
    gate.open()


@pytest.fixture
def start(project):
    """Starts a comparison that the test need not see to its end."""
    started = []

    def start(*options):
        outputs = ["--findings", project.folder / "findings.json", "--events", project.folder / "events"]
        started.append(project.start("--jobs", "2", *outputs, *options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.terminate()


def events(project, kind):
    path = project.folder / "events"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [event for event in map(json.loads, lines) if event["event"] == kind]


def findings(project):
    return json.loads((project.folder / "findings.json").read_text())


@pytest.mark.parametrize(("number", "exit_code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_keeps_what_was_found_and_leaves_nothing(project, gate, start, number, exit_code):
    process = start()
    gate.wait_for_a_test()
    wait_until(lambda: events(project, "finding"))
    process.send_signal(number)
    assert process.wait(30) == exit_code
    assert findings(project)["classification"] == "incomparable"
    assert findings(project)["members"][0]["memberName"] == "lending.notices::overdue_notice"
    assert (gate.survivors(), leftovers(project)) == ([], [])


def test_after_sigkill_the_tests_end_and_cleanup_frees_the_rest(project, gate, start):
    process = start("--run-id", "doomed")
    gate.wait_for_a_test()
    process.kill()
    process.wait()
    wait_until(lambda: not gate.survivors(), 30)
    assert [run["state"] for run in json.loads(project.run("status", "--json").stdout)["runs"]] == ["abandoned"]
    cleaned = json.loads(project.run("cleanup", "--json").stdout)
    assert (cleaned["removed"], cleaned["bytesFreed"] > 0, leftovers(project)) == (["doomed"], True, [])


def test_a_run_is_listed_spared_by_cleanup_and_cancelled_by_name(project, gate, start):
    process = start("--run-id", "nightly")
    gate.wait_for_a_test()
    (listed,) = json.loads(project.run("status", "--json").stdout)["runs"]
    assert (listed["runId"], listed["state"]) == ("nightly", "running")
    assert os.stat(listed["folder"]).st_mode & 0o077 == 0
    assert json.loads(project.run("cleanup", "--json").stdout)["removed"] == []
    assert project.run("cancel", "another").exit_code == 3
    assert project.run("cancel", "nightly").exit_code == 0
    assert process.wait(30) == 143
    assert (gate.survivors(), leftovers(project)) == ([], [])


def test_edits_made_during_a_run_are_not_compared(project, gate, start):
    process = start()
    gate.wait_for_a_test()
    project.write(REFACTOR)
    gate.open()
    assert process.wait(DEADLINE_SECONDS) == 1
    assert findings(project)["exitReason"] == "unexpected_findings"


def test_fail_fast_does_not_wait_for_the_rest(project, gate):
    run = project.compare("--fail-fast", "--jobs", "2")
    assert (run.exit_code, run.findings["complete"]) == (1, False), run
    assert "not compared" in run.stdout
    assert gate.survivors() == []


def test_a_deadline_ends_the_run_without_a_verdict(project, gate):
    run = project.compare("--deadline", "2s")
    assert (run.exit_code, run.findings["exitReason"]) == (3, "deadline_exceeded"), run
    assert (gate.survivors(), leftovers(project)) == ([], [])


def test_watch_compares_again_on_save(library, start):
    library.write(REFACTOR)
    process = start("--watch")
    wait_until(lambda: events(library, "verdict"))
    library.write(SILENT_CHANGE)
    wait_until(lambda: findings(library)["exitCode"] == 1 if (library.folder / "findings.json").exists() else False)
    assert events(library, "verdict")[0]["exitCode"] == 0
    assert findings(library)["baseTraceCache"]["status"] == "hit"
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130


def test_kept_checkouts_stay_until_cleanup(library):
    library.change(REFACTOR).compare("--keep")
    assert any(path.name == "fees.py" for path in leftovers(library))
    assert not any(path.suffix == ".ndjson" for path in leftovers(library))
    library.run("cleanup")
    assert leftovers(library) == []


def test_a_closed_pipe_is_never_clean(library, start):
    library.change(REFACTOR)
    process = start()
    process.stdout.close()
    assert process.wait(DEADLINE_SECONDS) == 4
    assert "Traceback" not in process.stderr.read()
    assert not findings(library)["isCleanResult"]


@pytest.mark.parametrize("option", ["--findings", "--events", "--timeline", "--work", "--cache-dir"])
def test_a_path_that_cannot_be_written_is_named(library, option):
    blocked = library.folder / "blocked"
    if os.getuid():
        blocked.mkdir(mode=0o500)
    else:  # Root can write to a read-only folder, but not below a file.
        blocked.touch()
    run = library.change(REFACTOR).run(option, blocked / "out")
    assert run.exit_code in (3, 4), run
    assert "blocked" in run.stderr
