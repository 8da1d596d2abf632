import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.providers.servers import TOKEN, GitHub, GitLab
from tests.reports.samples import installed
from tests.support.sample import SILENT_CHANGE

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
BIN = Path(sys.executable).parent


def shell(project, script, variables):
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    env = project.env | {"NO_PROXY": "127.0.0.1"} | variables
    return subprocess.run(command, cwd=project.root, env=env, capture_output=True, text=True)


def action_step(project, name, variables, **inputs):
    (step,) = (step for step in ACTION["runs"]["steps"] if step["id"] == name)
    given = {key: each["default"] for key, each in ACTION["inputs"].items()} | {"repo": str(project.root)} | inputs
    values = {f"inputs.{key}": value for key, value in given.items()} | {"steps.install.outputs.bin": str(BIN)}
    return shell(project, step["run"], {key: values[text.split()[1]] for key, text in step["env"].items()} | variables)


@pytest.fixture
def job(library):
    """The variables of a GitHub job for a pull request with one finding."""
    shas = {"base": library.git("rev-parse", "main"), "head": library.commit(SILENT_CHANGE)}
    event = {"number": 7, "pull_request": {end: {"sha": sha} for end, sha in shas.items()}}
    (library.folder / "pull.json").write_text(json.dumps(event))
    return {"GITHUB_EVENT_PATH": str(library.folder / "pull.json"), "GITHUB_OUTPUT": str(library.folder / "outputs")}


def test_the_action_warms_compares_and_posts(library, job):
    library.git("checkout", "main")
    assert action_step(library, "warm", job).returncode == 0
    library.git("checkout", "change")
    assert action_step(library, "compare", job, strict="true").returncode == 0
    outputs = dict(line.split("=") for line in Path(job["GITHUB_OUTPUT"]).read_text().splitlines())
    assert outputs.keys() == ACTION["outputs"].keys()
    assert (outputs["analysis-exit"], outputs["status"], outputs["verdict"]) == ("1", "analyzed", "findings")
    found = json.loads((library.root / outputs["findings"]).read_text())
    assert (found["baseTraceCache"]["status"], found["commentPolicy"]["mode"]) == ("hit", "strict")
    with GitHub(library.folder) as server:
        server.head = found["refs"]["prSha"]
        posted = action_step(library, "post", server.variables() | job, token=TOKEN, gate="fail-on-findings")
        server.shutdown()
    assert posted.returncode == 1
    assert "overdue_notice" in server.summaries[0].body


@pytest.mark.parametrize(
    ("inputs", "exit_code"), [({}, 0), ({"post": "false"}, 3), ({"cache-retention": "x"}, 3), ({"strict": "yes"}, 3)]
)
def test_a_refusal_fails_the_action_only_where_it_will_not_be_posted(library, job, inputs, exit_code):
    assert action_step(library, "compare", job | {"GITHUB_EVENT_PATH": ""}, **inputs).returncode == exit_code


def test_the_gitlab_job_compares_reports_and_posts(library):
    _, template = yaml.safe_load_all((ROOT / "pipelines/ci/gitlab-ci.yml").read_text())
    base, head = library.git("rev-parse", "main"), library.commit(SILENT_CHANGE)
    variables = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": base, "CI_COMMIT_SHA": head, "CI_PROJECT_DIR": str(library.root)}
    variables |= {"tool": str(BIN.parent), "REALDIFF_GATE": "warn-only", "GITLAB_TOKEN": TOKEN}
    with GitLab(library.folder) as server:
        server.head = head
        done = shell(library, "\n".join(template["realdiff"]["script"]), server.variables() | variables)
        server.shutdown()
    assert done.returncode == 0, done.stderr
    assert "overdue_notice" in server.summaries[0].body
    assert (library.root / template["realdiff"]["artifacts"]["reports"]["junit"]).is_file()


def test_the_azure_steps_compare_and_only_the_last_has_the_token(library):
    steps = yaml.safe_load((ROOT / "pipelines/ci/azure-pipelines.yml").read_text())["steps"]
    assert [step for step in steps if "AccessToken" in str(step)] == steps[-1:]
    library.change(SILENT_CHANGE).git("checkout", "--detach", "main")
    library.git("merge", "--no-ff", "-m", "Merge", "change")
    (library.folder / "realdiff").symlink_to(BIN.parent)
    variables = {
        **dict.fromkeys(("AGENT_TEMPDIRECTORY", "PIPELINE_WORKSPACE"), str(library.folder)),
        "BUILD_ARTIFACTSTAGINGDIRECTORY": str(library.folder / "out"),
        "BUILD_REPOSITORY_LOCALPATH": str(library.root),
        "BUILD_SOURCEVERSION": library.git("rev-parse", "HEAD"),
        "SYSTEM_PULLREQUEST_TARGETBRANCH": "main",
        "SYSTEM_PULLREQUEST_SOURCEBRANCH": "change",
    }
    (compare,) = (step["bash"] for step in steps if step.get("displayName") == "Compare")
    assert shell(library, compare, variables).returncode == 0
    assert "overdue_notice" in (library.folder / "out/realdiff/report.html").read_text()


def test_the_hook_stops_a_commit_with_a_finding(library):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    library.write(SILENT_CHANGE)
    library.git("add", "--all")
    done = shell(library, f"'{BIN}'/{hook['entry']}", {})
    assert done.returncode == 1
    assert "overdue_notice" in done.stdout


def test_the_example_workflows_pass_actionlint(project):
    documented = re.findall(r"```yaml\n(on:.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
    assert documented
    shutil.copy(ROOT / "action.yml", project.root)
    for number, text in enumerate([(ROOT / "pipelines/ci/github-actions.yml").read_text(), *documented]):
        # As a local action, its inputs and outputs are checked too.
        project.write({f".github/workflows/{number}.yml": text.replace("uses: OWNER/realdiff@main", "uses: ./")})
    done = subprocess.run([installed("actionlint")], cwd=project.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
