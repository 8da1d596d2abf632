import os

import pytest

from realdiff.errors import RefusalError, ToolError
from realdiff.git.environment import without_git_variables
from realdiff.git.repository import find_root
from realdiff.git.request import Request


def fork(repo):
    """Leaves `topic` checked out, and `main` one commit beyond their merge base."""
    start = repo.git("rev-parse", "HEAD")
    main = repo.commit({"later.py": ""})
    repo.git("checkout", "-b", "topic", start)
    return start, main, repo.commit({"a.py": "a = 2\n"}, "Raise a")


@pytest.mark.asyncio
@pytest.mark.parametrize(
    "asked",
    [
        Request(),
        Request(pr="topic"),
        Request(base="main", pr=":/Raise a"),
        Request(base="v1", pr="@"),
        Request(range="main..topic"),
        Request(range="main..."),
    ],
)
async def test_the_base_is_the_merge_base(repo, asked):
    start, main, topic = fork(repo)
    repo.git("tag", "-a", "-m", "Release", "v1", "main")
    found = await repo.open().resolve(asked)
    assert (found.merge_base_sha, found.base_sha, found.change_sha) == (start, main, topic)


@pytest.mark.asyncio
async def test_one_commit_is_compared_with_its_parent(repo):
    start, main, _ = fork(repo)
    found = await repo.open().resolve(Request(commit="main"))
    assert (found.merge_base_sha, found.change_sha, found.kind) == (start, main, "commit")


@pytest.mark.asyncio
async def test_the_default_branch(repo):
    repo.git("branch", "-m", "develop")
    assert (await repo.clone().open().resolve(Request())).base_label == "origin/develop"
    with pytest.raises(RefusalError, match="no default branch"):
        await repo.open().resolve(Request())
    repo.git("config", "init.defaultBranch", "develop")
    assert (await repo.open().resolve(Request())).base_label == "develop"


@pytest.mark.asyncio
@pytest.mark.parametrize(
    ("asked", "words"),
    [
        (Request(base="mian"), r"(?s)'mian' is not.*Did you mean 'main'"),
        (Request(pr="--all"), "'--all' is not"),
        (Request(pr="HEAD:a.py"), "is not a branch"),
        (Request(pr="^main"), "is not a branch"),
        (Request(pr="HEAD~9"), "is not a branch"),
        (Request(commit="HEAD"), "root commit"),
        (Request(range="main"), "not a range"),
        (Request(range="a..b..c"), "not a range"),
    ],
)
async def test_requests_that_name_nothing(repo, asked, words):
    with pytest.raises(RefusalError, match=words):
        await repo.open().resolve(asked)


@pytest.mark.parametrize("options", [{"pr": "a", "staged": True}, {"base": "a", "commit": "b"}, {"base": ""}])
def test_conflicting_options(options):
    with pytest.raises(RefusalError, match="--"):
        Request(**options)


@pytest.mark.asyncio
async def test_unborn_and_unrelated_branches(repo):
    repo.git("checkout", "--orphan", "island")
    with pytest.raises(RefusalError, match="no commits yet"):
        await repo.open().resolve(Request())
    repo.commit({})
    with pytest.raises(RefusalError, match="unrelated histories"):
        await repo.open().resolve(Request())


@pytest.mark.asyncio
async def test_a_shallow_clone_is_told_what_to_fetch(repo, tmp_path):
    fork(repo)
    clone = repo.clone("--depth=1", "--no-single-branch")
    for asked in (Request(base="origin/main"), Request(commit="HEAD"), Request(base="elsewhere")):
        with pytest.raises(RefusalError, match=r"(?s)shallow.*git fetch"):
            await clone.open().resolve(asked)
    await clone.open().checkout(clone.git("rev-parse", "HEAD"), tmp_path / "out")
    assert clone.at(tmp_path / "out").git("rev-list", "--count", "HEAD") == "1"


@pytest.mark.asyncio
async def test_another_users_repository(repo, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(RefusalError, match=r"safe\.directory '.*my repo'"):
        await repo.open().resolve(Request())


@pytest.mark.asyncio
async def test_no_git_command(repo, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(ToolError, match="Install git"):
        await repo.open().resolve(Request())


def test_finding_the_root(repo, home):
    assert find_root(repo.root / "lib") == repo.root
    with pytest.raises(RefusalError, match="does not exist"):
        find_root(repo.root / "typo")
    with pytest.raises(RefusalError, match="bare"):
        find_root(home.new("bare", "--bare").root)
    with pytest.raises(RefusalError, match="not in a git repository"):
        find_root(home.root)


def test_only_repository_variables_are_stripped():
    kept = {"GIT_SSL_CAINFO": "ca", "GIT_AUTHOR_NAME": "me", "PATH": "/bin"}
    assert without_git_variables({**kept, "GIT_DIR": ".git", "GIT_INDEX_FILE": "index"}) == kept
