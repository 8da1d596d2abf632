import json

import pytest

from tests.support.sample import SILENT_CHANGE

SYSTEMS = ["github", "azuredevops", "gitlab"]


class PullRequest:
    """Its target moved on after it was opened, and the CI system has checked out a merge of the two."""

    def __init__(self, project):
        self.project = project
        self.start = project.commit({"test_a.py": "def test_a(): pass"})
        project.git("checkout", "-b", "change")
        self.head = project.commit({"README.md": "Mine", "NEWS.md": "Mine"})
        project.git("checkout", "main")
        self.target = project.commit({"HISTORY.md": "Theirs"})
        project.git("checkout", "--detach")
        project.git("merge", "--no-ff", "-m", "Merge", "change")
        self.built = project.git("rev-parse", "HEAD")

    def compare(self, system, **changes):
        event = {"number": 7, "pull_request": {"base": {"sha": self.start, "ref": "main"}, "head": {"sha": self.head}}}
        (event_path := self.project.folder / "event.json").write_text(json.dumps(event))
        variables = {
            "GITHUB_EVENT_PATH": str(event_path),
            "BUILD_SOURCEVERSION": self.built,
            "SYSTEM_PULLREQUEST_TARGETBRANCH": "refs/heads/main",
            "SYSTEM_PULLREQUEST_SOURCEBRANCH": "refs/heads/change",
            "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
            "CI_COMMIT_SHA": self.built,
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": self.start,
            "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": self.head * (self.head != self.built),
        }
        variables |= dict.fromkeys(("GITHUB_WORKSPACE", "BUILD_REPOSITORY_LOCALPATH", "CI_PROJECT_DIR"), "")
        return self.project.compare(f"--ci={system}", **variables | changes)


@pytest.fixture
def pull(project):
    return PullRequest(project)


def commits(run):
    assert run.exit_code == 0, run
    return [run.findings["refs"][key] for key in ("baseSha", "prSha", "mergeBaseSha")]


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_synthetic_merge_gives_its_parents(pull, system):
    assert commits(pull.compare(system)) == [pull.target, pull.head, pull.start]


@pytest.mark.parametrize("system", ["github", "gitlab"])
def test_a_head_that_took_in_its_target_is_not_blamed_for_it(pull, system):
    pull.project.git("checkout", "change")
    pull.project.git("merge", "-m", "Update", "main")
    pull.project.git("update-ref", "refs/remotes/origin/main", "main")
    pull.head = pull.built = pull.project.git("rev-parse", "HEAD")
    assert commits(pull.compare(system)) == [pull.target, pull.head, pull.target]


@pytest.mark.parametrize(
    ("system", "variable"),
    list(zip(SYSTEMS, ["GITHUB_WORKSPACE", "BUILD_REPOSITORY_LOCALPATH", "CI_PROJECT_DIR"], strict=True)),
)
def test_a_shallow_clone_is_refused_with_the_fix(pull, system, variable):
    clone = pull.project.folder / "shallow"
    pull.project.git("clone", "--depth=1", pull.project.root.as_uri(), clone)
    run = pull.compare(system, **{variable: str(clone)})
    assert (run.exit_code, run.findings["status"]) == (3, "refused")
    assert "git fetch --unshallow" in run.stderr


@pytest.mark.parametrize(
    ("system", "changes", "complaint"),
    [
        ("github", {"GITHUB_EVENT_PATH": ""}, "on: pull_request"),
        ("github", {"GITHUB_EVENT_PATH": "README.md"}, "cannot be read"),
        ("github", {"REALDIFF_MAX_CHANGED_FILES": "1"}, "REALDIFF_MAX_CHANGED_FILES=2"),
        ("github", {"REALDIFF_MAX_CHANGED_FILES": "many"}, "whole number"),
        ("azuredevops", {"BUILD_SOURCEVERSION": "f" * 40}, "git fetch origin"),
        ("gitlab", {"CI_MERGE_REQUEST_DIFF_BASE_SHA": ""}, "merge_request_event"),
    ],
)
def test_a_job_that_names_no_pull_request_is_refused(pull, system, changes, complaint):
    run = pull.compare(system, **changes)
    assert run.exit_code == 3
    assert complaint in run.stderr


def test_azure_refuses_a_build_that_is_no_merge_or_is_out_of_date(pull):
    assert "two parents" in pull.compare("azuredevops", BUILD_SOURCEVERSION=pull.head).stderr
    pull.project.git("update-ref", "refs/remotes/origin/change", pull.start)
    assert "out of date" in pull.compare("azuredevops").stderr


@pytest.mark.parametrize("option", ["--base", "--pr"])
def test_refs_cannot_be_given_twice(library, option):
    assert library.run("--ci=github", option, "main").exit_code == 3


def test_no_token_reaches_the_build_or_the_tests(library):
    seen = library.folder / "seen"
    config = f"build: env >> {seen}\ntest: env >> {seen}; python -m pytest\n"
    names = ("GITHUB_TOKEN", "SYSTEM_ACCESSTOKEN", "GITLAB_TOKEN", "CI_JOB_TOKEN")
    variables = {name: f"made-up-value-of-{name}" for name in names}
    copied = {"REMOTE": "https://ci:made-up-value-of-CI_JOB_TOKEN@localhost/", "HARMLESS": "kept"}
    run = library.change(SILENT_CHANGE | {".realdiff/config.yml": config}).compare("-v", **variables, **copied)
    assert run.exit_code == 1, run
    assert "HARMLESS=kept" in seen.read_text()
    assert "made-up-value" not in seen.read_text() + repr(run)
