"""Every case of cases.yml, in one repository and one probe."""

import subprocess
from pathlib import Path

import pytest
import yaml

from tests.probe.support import ProbedProject

CASES = yaml.safe_load(Path(__file__).with_name("cases.yml").read_text())


def named(key):
    marked = {name: [pytest.mark.thorough] * case.get("thorough", 0) for name, case in CASES.items() if key in case}
    return [pytest.param(name, marks=marks) for name, marks in marked.items()]


@pytest.fixture(scope="module")
def chosen(pytestconfig):
    is_thorough = pytestconfig.getoption("--thorough")
    return {name: case for name, case in CASES.items() if is_thorough or "thorough" not in case}


@pytest.fixture
def divergent(chosen):
    return [name for name, case in chosen.items() if "witness" in case]


@pytest.fixture(scope="module")
def probed(tmp_path_factory, chosen):
    files = {f"{name}.py": case["source"] for name, case in chosen.items()}
    tested = {name: case["test"] for name, case in chosen.items() if "test" in case}
    files |= {f"tests/test_{name}.py": f"from {name} import *\n{test}" for name, test in tested.items()}
    files[".realdiff/config.yml"] = "probe: {call_seconds: 1, call_memory_mib: 500, target_seconds: 600}"
    project = ProbedProject(tmp_path_factory.mktemp("probe")).sides(files)
    return project, project.probe("--max-examples", 400, "--emit-test", "test_witnesses.py")


def target_of(run, name):
    member = f"{name}::{CASES[name].get('target', 'f')}"
    (target,) = (each for each in run.findings["probe"]["targets"] if each["memberName"] == member)
    return target


@pytest.mark.parametrize("name", named("witness"))
def test_a_change_is_found_with_its_smallest_witness(probed, name):
    target = target_of(probed[1], name)
    assert target["status"] == "divergent", target
    assert CASES[name]["witness"] in (True, target["witness"]["call"])
    assert target["witness"]["replayed"]
    assert target["witness"]["test"]


@pytest.mark.parametrize("name", named("quiet"))
def test_a_refactor_is_no_divergence(probed, name):
    targets = [each for each in probed[1].findings["probe"]["targets"] if each["filePath"] == f"{name}.py"]
    assert {each["status"] for each in targets} == {"no_divergence_observed"}, targets
    assert target_of(probed[1], name)["compared"] > 50


@pytest.mark.parametrize("name", named("inconclusive"))
def test_what_was_not_compared_says_why(probed, name):
    target = target_of(probed[1], name)
    assert target["status"] == "inconclusive", target
    assert CASES[name]["inconclusive"] in target["reason"]
    assert target["remedy"]


def test_what_was_read_in_part_is_counted(probed):
    endless, whole = (target_of(probed[1], name) for name in ("endless", "refactored"))
    assert (endless["partlyRead"], whole["partlyRead"]) == (endless["compared"], 0)
    assert "only partly compared" in probed[0].run("report", "--format", "markdown").stdout


def test_the_divergent_targets_are_the_members(probed, divergent):
    _, run = probed
    assert (run.exit_code, run.findings["exitReason"]) == (1, "unexpected_findings")
    assert sorted(member["filePath"] for member in run.findings["members"]) == sorted(
        f"{name}.py" for name in divergent
    )
    assert all(
        member["witness"]["baseSourceHash"] != member["witness"]["prSourceHash"] for member in run.findings["members"]
    )
    assert {
        "kind": "member",
        "change": "signature",
        "name": "f",
        "filePath": "new_required_parameter.py",
        "previously": "(price)",
    } in run.findings["surface"]


def test_a_witness_that_does_not_replay_is_kept_as_exploratory(probed):
    target = target_of(probed[1], "differs_once")
    assert "witness" not in target
    assert target["exploratory"]["replayed"] is False


def test_the_emitted_tests_pass_on_the_base_and_fail_on_the_change(probed, divergent):
    project, _ = probed

    def summary(branch):
        project.git("checkout", branch)
        command = [project.env["REALDIFF_PYTHON"], "-B", "-m", "pytest", "-q", "test_witnesses.py"]
        return subprocess.run(command, cwd=project.root, capture_output=True, text=True).stdout.splitlines()[-1]

    assert summary("main").startswith(f"{len(divergent)} passed in")
    assert summary("change").startswith(f"{len(divergent)} failed in")


@pytest.mark.parametrize("format_name", ["markdown", "html", "sarif", "junit"])
def test_every_report_shows_the_witness_and_the_inconclusive(probed, format_name):
    report = probed[0].run("report", "--format", format_name).stdout
    assert "f(2500)" in report
    assert "could not be imported" in report
    assert "file not edited" not in report


def test_nothing_is_left_behind(probed):
    project, _ = probed
    assert list(project.temporary.glob("*/*")) == []
    assert project.git("status", "--porcelain") == "?? test_witnesses.py"
