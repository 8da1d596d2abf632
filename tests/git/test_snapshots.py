import shutil

import anyio
import pytest

from realdiff.errors import RefusalError
from realdiff.git.request import Request
from realdiff.git.watch import wait_for_edit

pytestmark = pytest.mark.asyncio


async def edits(repo, **options):
    opened = repo.open()
    found = await opened.resolve(Request(**options))
    changes = await opened.changed_files(found.merge_base_sha, found.change_sha)
    return {change.path: await opened.read(found.change_sha, change.path) for change in changes}


async def test_the_working_tree_and_the_index_are_told_apart(repo):
    repo.write({"a.py": "a = 2\n"})
    repo.git("add", "a.py")
    repo.write({"a.py": "a = 3\n", "new.py": "new", "noise.log": "", "lib/b.py": None})
    assert await edits(repo) == {"a.py": b"a = 3\n", "new.py": b"new", "lib/b.py": None}
    assert await edits(repo, staged=True) == {"a.py": b"a = 2\n"}


async def test_the_same_work_gives_the_same_commit(repo):
    repo.write({"new.py": "new"})
    first = await repo.open().resolve(Request())
    repo.git("add", "new.py")
    assert first.kind == "working-tree"
    assert (await repo.open().resolve(Request(staged=True))).change_sha == first.change_sha


async def test_the_repository_is_untouched_and_no_hook_runs(repo, tmp_path, monkeypatch):
    repo.git("config", "core.splitIndex", "true")
    repo.git("update-index", "--split-index")
    for hook in ("post-index-change", "post-checkout", "reference-transaction"):
        repo.write({f".git/hooks/{hook}": f"#!/bin/sh\ntouch '{repo.root}/hook-ran'\n"})
        (repo.root / ".git/hooks" / hook).chmod(0o755)
    repo.write({"a.py": "a = 2\n", "new.py": "new"})
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    before, opened = repo.every_byte(), repo.open()
    await opened.resolve(Request(staged=True))
    await opened.checkout((await opened.resolve(Request())).change_sha, tmp_path / "out")
    await wait_for_edit(repo.root, None)
    assert repo.every_byte() == before
    assert (tmp_path / "out/new.py").read_text() == "new"


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
async def test_edits_hidden_from_git_status_count(repo, flag):
    repo.git("update-index", flag, "a.py")
    repo.write({"a.py": "a = 22\n"})
    assert await edits(repo) == {"a.py": b"a = 22\n"}


async def test_a_sparse_checkout_deletes_nothing(repo, tmp_path):
    head = repo.commit({"app/c.py": ""})
    repo.git("sparse-checkout", "set", "--cone", "--sparse-index", "app")
    repo.write({"outside/new.py": "new"})
    assert await edits(repo) == {"outside/new.py": b"new"}
    await repo.open().checkout(head, tmp_path / "out")
    assert (tmp_path / "out/lib/b.py").exists()


async def test_an_untracked_repository_inside_the_working_tree(home):
    outer, inner = home.new("outer"), home.new("outer/inner")
    outer.git("commit", "--allow-empty", "-m", "First")
    with pytest.raises(RefusalError, match="inner"):
        await edits(outer)
    inner.commit({"i.py": "committed"})
    inner.write({"i.py": "edited"})
    assert await edits(outer) == {"inner/i.py": b"edited"}


async def test_a_reftable_repository(home, tmp_path):
    if "--ref-format" not in home.git("init", "-h", check=False):
        pytest.skip("needs git 2.45")
    repo = home.new("repo", "--ref-format=reftable")
    head = repo.commit({"a.py": "a = 1\n"})
    repo.git("tag", "v1")
    repo.write({"a.py": "a = 2\n"})
    assert await edits(repo) == {"a.py": b"a = 2\n"}
    await repo.open().checkout(head, tmp_path / "out")
    assert repo.at(tmp_path / "out").git("describe", "--tags") == "v1"


async def test_a_linked_worktree(repo, tmp_path):
    repo.git("worktree", "add", "-b", "topic", tmp_path / "linked")
    linked = repo.at(tmp_path / "linked")
    linked.commit({"a.py": "a = 2\n"})
    linked.write({"new.py": "new"})
    assert await edits(linked) == {"a.py": b"a = 2\n", "new.py": b"new"}


async def test_a_hooks_index_is_honoured_only_if_it_is_this_repositorys(repo, tmp_path, monkeypatch):
    repo.write({"a.py": "a = 2\n"})
    repo.git("add", "a.py")
    shutil.copy(repo.root / ".git/index", repo.root / ".git/next-index")
    shutil.copy(repo.root / ".git/index", tmp_path / "foreign")
    repo.git("reset")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/next-index")
    assert await edits(repo, staged=True) == {"a.py": b"a = 2\n"}
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "foreign"))
    assert await edits(repo, staged=True) == {}


async def test_a_merge_in_progress(repo):
    repo.git("branch", "topic")
    repo.commit({"a.py": "a = 2\n", "from_main.py": ""})
    repo.git("checkout", "topic")
    repo.commit({"a.py": "a = 3\n"})
    repo.git("merge", "main", check=False)
    for staged in (False, True):
        with pytest.raises(RefusalError, match=r"conflicts in: a\.py"):
            await edits(repo, staged=staged)
    repo.write({"a.py": "a = 4\n"})
    repo.git("add", "a.py")
    assert await edits(repo) == {"a.py": b"a = 4\n"}


async def test_watching_sees_edits_but_not_ignored_files(repo):
    first = await wait_for_edit(repo.root, None)
    repo.write({"noise.log": "x"})
    assert await wait_for_edit(repo.root, None) == first
    with anyio.move_on_after(0.05) as waiting:
        await wait_for_edit(repo.root, first)
    assert waiting.cancelled_caught
    repo.write({"lib/new.py": "x"})
    with anyio.fail_after(30):
        assert await wait_for_edit(repo.root, first) != first
