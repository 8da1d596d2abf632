import os
import shutil
import sys

import pytest

from realdiff.errors import RefusalError
from realdiff.git.repository import FileChange
from realdiff.git.request import Request
from tests.support.tools import require

pytestmark = pytest.mark.asyncio

LONG = "".join(f"line {number}\n" for number in range(50))


async def test_each_kind_of_change(repo):
    old = repo.commit({"old.py": LONG, "run.sh": "true\n"})
    (repo.root / "run.sh").chmod(0o755)
    new = repo.commit({"old.py": None, "new é.py": LONG + "more\n", "a.py": "a = 2\n", "lib/b.py": None, "c\n.py": "c"})
    assert await repo.open().changed_files(old, new) == [
        FileChange("a.py", None, "modified"),
        FileChange("c\n.py", None, "added"),
        FileChange("lib/b.py", None, "deleted"),
        FileChange("new é.py", "old.py", "renamed"),
        FileChange("run.sh", None, "modified"),
    ]


async def test_reading_listing_and_searching(repo):
    head, opened = repo.commit({"notes.txt": "b = 1", "c.py": "-x.*"}), repo.open()
    assert await opened.list_files(head) == [".gitignore", "a.py", "c.py", "lib/b.py", "notes.txt"]
    assert [await opened.read(head, path) for path in ("lib/b.py", "lib", "absent")] == [b"b = 1\n", None, None]
    assert await opened.mentions(head, ["b = ", "-x.*", ""], ["*.py"]) == {"lib/b.py", "c.py"}
    assert await opened.mentions(head, ["absent"], []) == await opened.mentions(head, [], []) == set()


@pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse the name")
async def test_a_name_that_is_not_utf8(repo):
    name = os.fsdecode(b"caf\xe9.py")
    head = repo.commit({name: "latin"})
    assert await repo.open().read(head, name) == b"latin"
    assert await repo.open().mentions(head, ["latin"], []) == {name}


async def test_a_checkout_is_a_repository_wherever_it_is_copied(repo, tmp_path):
    repo.git("tag", "-a", "-m", "Release", "v1.0")
    repo.git("config", "filter.shout.smudge", 'tr "a-z" "A-Z"')
    repo.git("config", "filter.shout.clean", "tr A-Z a-z")
    repo.write({".gitattributes": "*.txt filter=shout\na.py export-ignore\n", "word.txt": "HELLO"})
    opened = repo.open()
    sha = (await opened.resolve(Request())).change_sha
    await opened.checkout(sha, tmp_path / "out")
    copy = repo.at(shutil.copytree(tmp_path / "out", tmp_path / "far/away"))
    shutil.rmtree(tmp_path / "out")
    shutil.rmtree(repo.scratch)
    assert (copy.root / "word.txt").read_text() == "HELLO"
    assert (copy.root / "a.py").exists()
    assert copy.git("rev-parse", "HEAD") == sha
    assert copy.git("describe", "--dirty").startswith("v1.0-1-g")
    assert copy.git("status", "--porcelain") == ""


async def test_a_partial_clone_fetches_into_scratch(repo, tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    old = repo.commit({"a.py": "a = 2\n"})
    repo.commit({"a.py": "a = 3\n"})
    clone = repo.clone("--filter=blob:none")
    before = clone.every_byte()
    await clone.open().checkout(old, tmp_path / "out")
    assert (tmp_path / "out/a.py").read_bytes() == await clone.open().read(old, "a.py") == b"a = 2\n"
    assert clone.every_byte() == before


@pytest.fixture
def parent(home):
    """Holds the submodule vendor/lib, which holds the submodule deep."""
    deep, lib, top = home.new("deep"), home.new("lib"), home.new("top")
    deep.commit({"d.py": "needle"})
    lib.git("submodule", "add", deep.root, "deep")
    lib.commit({"l.py": "old", "l.txt": "needle"})
    top.git("submodule", "add", "--name", "the lib", lib.root, "vendor/lib")
    top.git("submodule", "update", "--init", "--recursive")
    top.commit({"t.py": ""})
    return top


async def test_a_moved_submodule_is_expanded_and_filled_in(parent, tmp_path):
    old = parent.git("rev-parse", "HEAD")
    parent.at(parent.root / "vendor/lib").commit({"l.py": "new"})
    new, opened = parent.commit({}), parent.open()
    assert await opened.changed_files(old, new) == [FileChange("vendor/lib/l.py", None, "modified")]
    assert await opened.read(new, "vendor/lib/l.py") == b"new"
    assert await opened.mentions(new, ["needle"], ["vendor/*.py"]) == {"vendor/lib/deep/d.py"}
    await opened.checkout(old, tmp_path / "out")
    assert (tmp_path / "out/vendor/lib/l.py").read_text() == "old"
    assert (tmp_path / "out/vendor/lib/deep/d.py").exists()
    assert parent.at(tmp_path / "out").git("status", "--porcelain") == ""


async def test_uncommitted_work_inside_a_submodule(parent, tmp_path):
    parent.write({"vendor/lib/deep/d.py": "edited"})
    before, opened = parent.every_byte(), parent.open()
    found = await opened.resolve(Request())
    await opened.checkout(found.change_sha, tmp_path / "out")
    assert [it.path for it in await opened.changed_files(found.base_sha, found.change_sha)] == ["vendor/lib/deep/d.py"]
    assert (tmp_path / "out/vendor/lib/deep/d.py").read_text() == "edited"
    assert parent.every_byte() == before


async def test_a_removed_submodule_is_still_found(parent, tmp_path):
    old = parent.git("rev-parse", "HEAD")
    parent.git("rm", "vendor/lib")
    await parent.open().checkout(old, tmp_path / "out")
    assert (tmp_path / "out/vendor/lib/deep/d.py").exists()


async def test_a_submodule_that_cannot_be_filled_is_named(parent, tmp_path):
    clone = parent.clone()
    with pytest.raises(RefusalError, match=r"(?s)vendor/lib has no local copy.*git submodule update --init"):
        await clone.open().checkout(clone.git("rev-parse", "HEAD"), tmp_path / "out")
    parent.git("update-index", "--cacheinfo", f"160000,{'1' * 40},vendor/lib")
    parent.git("commit", "-m", "Pin a commit that was never fetched")
    with pytest.raises(RefusalError, match=r"(?s)vendor/lib lacks the commit.*fetch origin 1111"):
        await parent.open().checkout(parent.git("rev-parse", "HEAD"), tmp_path / "out")


async def test_an_lfs_pointer_is_refused_by_name(repo, tmp_path):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
    head = repo.commit({".gitattributes": "*.bin filter=lfs\n", "data/model.bin": pointer, "example.txt": pointer})
    with pytest.raises(RefusalError, match=r"pointers: data/model\.bin\.\n"):
        await repo.open().checkout(head, tmp_path / "out")


async def test_lfs_files_are_filled_in(repo, tmp_path):
    require("git-lfs")
    repo.git("lfs", "install", "--local", "--skip-repo")
    repo.commit({".gitattributes": "*.bin filter=lfs\n", "old.bin": "committed"})
    repo.write({"new.bin": "uncommitted"})
    before, opened = repo.every_byte(), repo.open()
    await opened.checkout((await opened.resolve(Request())).change_sha, tmp_path / "out")
    assert [(tmp_path / "out" / name).read_text() for name in ("old.bin", "new.bin")] == ["committed", "uncommitted"]
    assert repo.every_byte() == before
