import marshal
import os
import py_compile
import shutil
from pathlib import Path

import anyio
import pytest

from realdiff.files import write_atomically
from realdiff.workspace.trees import TreePool

pytestmark = pytest.mark.asyncio


@pytest.fixture
def pool(tmp_path):
    pool = TreePool(tmp_path)
    for side in ("base", "change"):
        template = pool.template(side)
        for name in ("a.py", "run.sh", "pkg/b.py", "data/x", "locked/y"):
            write_atomically(template / name, b"x = 1\n")
        (template / "run.sh").chmod(0o755)
        (template / "link").symlink_to("data")
        (template / "locked").chmod(0o555)
    return pool


def picture(root):
    def describe(path):
        content = os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
        return path.lstat().st_mode, path.lstat().st_mtime_ns, content

    return {path.relative_to(root): describe(path) for path in root.rglob("*")}


async def test_simultaneous_leases_are_separate_exact_copies(pool, tmp_path):
    async with pool.lease("base") as one, pool.lease("base") as two, pool.lease("change") as three:
        assert [lease.tree for lease in (one, two, three)] == [tmp_path / it / "src" for it in ("b01", "b02", "c01")]
        assert picture(one.tree) == picture(pool.template("base"))
        (one.tree / "a.py").write_text("edited")
        assert picture(two.tree) == picture(pool.template("base"))


async def test_a_returned_tree_is_reset(pool, tmp_path):
    write_atomically(tmp_path / "outside/precious", b"")
    async with pool.lease("base") as first:
        times = (first.tree / "a.py").stat()
        await anyio.sleep(0.02)  # Past the file system's clock tick.
        (first.tree / "a.py").write_text("x = 2\n")
        os.utime(first.tree / "a.py", ns=(times.st_atime_ns, times.st_mtime_ns))
        (first.tree / "run.sh").chmod(0o600)
        shutil.rmtree(first.tree / "pkg")
        (first.tree / "pkg").symlink_to(tmp_path / "outside")
        (first.tree / "data/x").unlink()
        for path in (first.tree / "data/x/inner", first.tree / "new/file", first.tmp / "file"):
            write_atomically(path, b"litter")
        (first.tree / "data").chmod(0)
    async with pool.lease("base") as second:
        assert second == first
        assert picture(second.tree) == picture(pool.template("base"))
        assert os.listdir(second.tmp) == []
    assert os.listdir(tmp_path / "outside") == ["precious"]


async def test_bytecode_is_kept_and_shared_unless_its_source_was_edited(pool):
    async with pool.lease("base") as first:
        (first.tree / "a.py").write_text("x = 22\n")
        stale, good = (Path(py_compile.compile(first.tree / name)) for name in ("a.py", "pkg/b.py"))
        good.with_suffix(".pyc.123").touch()
        async with pool.lease("base") as second:
            [shared] = second.tree.rglob("__pycache__/*")
            assert marshal.loads(shared.read_bytes()[16:]).co_filename == str(second.tree / "pkg/b.py")
    async with pool.lease("base"):
        assert (good.exists(), stale.exists()) == (True, False)


async def test_a_link_into_the_template_follows_the_copy(pool):
    (pool.template("base") / "absolute").symlink_to(pool.template("base") / "data")
    async with pool.lease("base") as lease:
        assert (lease.tree / "absolute").readlink() == lease.tree / "data"


async def test_a_cancelled_copy_is_finished_by_the_next_lease(pool):
    for number in range(300):
        (pool.template("base") / f"file{number}").touch()
    with anyio.move_on_after(0.003):
        async with pool.lease("base"):
            await anyio.sleep_forever()
    async with pool.lease("base") as lease:
        assert picture(lease.tree) == picture(pool.template("base"))


async def test_differences_between_the_built_sides(pool):
    assert await pool.differences() == []
    for name in ("a.py", "pkg/generated.py", ".git/HEAD", "pkg/__pycache__/b.pyc"):
        write_atomically(pool.template("change") / name, b"x = 2\n")
    (pool.template("change") / "data/x").unlink()
    assert await pool.differences() == ["a.py", "data/x", "pkg/generated.py"]
