"""Where a run writes, and what it does when it cannot."""

import json
import subprocess

import pytest

from tests.support.project import DEADLINE_SECONDS, REALDIFF
from tests.support.sample import REFACTOR

OUTPUTS = ["--events", "events", "--timeline", "out/timeline.json", "--cache-dir", "cache", "--work", "work"]


def edited(run):
    return [file["filePath"] for file in run.findings["coverage"]["files"]]


def test_outputs_inside_the_repository_are_not_edits(library):
    library.write(REFACTOR)
    assert library.run(*OUTPUTS).exit_code == 0
    library.write({"work/findings.json": None, "cache.py": "SIZE = 1"})
    assert sorted(edited(library.compare(*OUTPUTS))) == sorted([*REFACTOR, "cache.py"])


def test_a_cache_among_tracked_files_hides_no_new_source(library):
    library.write({"lending/new.py": "def new(): ..."})
    assert edited(library.compare("--cache-dir", "lending")) == ["lending/new.py"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--findings", "-"], "--json"),
        (["--timeline", "-"], "takes a file"),
        (["--findings", "out", "--events", "./out"], "a file each"),
        (["--deadline", "0s"], "--deadline leaves no time"),
        (["--timeout", "0s"], "--timeout leaves no time"),
    ],
)
def test_options_that_cannot_work_are_refused(library, options, said):
    run = library.run(*options)
    assert (run.exit_code, said in run.stderr) == (3, True), run
    assert library.git("status", "--short") == ""


@pytest.mark.parametrize(("redirection", "exit_code"), [(">&-", 4), ("--json >&-", 4), ("2>&-", 0)])
def test_a_stream_that_is_closed_from_the_start(library, redirection, exit_code):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *REALDIFF]
    done = subprocess.run(command, cwd=library.root, env=library.env, capture_output=True, timeout=DEADLINE_SECONDS)
    assert (done.returncode, b"Traceback" in done.stderr) == (exit_code, False)


@pytest.mark.parametrize("command", [["report", "--format", "html"], ["show"], ["status"], ["--watch"]])
def test_a_closed_pipe_is_a_failure_of_any_command(library, command):
    library.run()
    with library.start(*command) as process:
        try:
            process.stdout.close()
            assert process.wait(DEADLINE_SECONDS) == 4
        finally:
            process.kill()
        assert "standard output" in process.stderr.read()


def test_help_is_a_command_too(library):
    assert library.run("help").stdout == library.run("--help").stdout
    assert "--gate" in library.run("help", "post").stdout


def test_printed_json_holds_no_ci_log_command(library):
    name = "##vso[task.complete].txt"
    library.write({name: "text"})
    compared, shown = library.run("--json"), library.run("show", "--json")
    assert compared.stdout == shown.stdout
    assert "##vso[" not in compared.stdout
    assert name in str(json.loads(compared.stdout))
    refused = library.run("--events", "-", "--base", name)
    assert ("task.complete" in refused.stdout, "##vso[" in refused.stdout) == (True, False)
