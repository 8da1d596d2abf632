import os
import subprocess
import sys
from pathlib import Path

import pytest

from realdiff.errors import ToolError
from realdiff.files import remove_tree, user_cache, write_atomically


def test_writing_makes_folders_follows_links_and_keeps_the_mode(tmp_path):
    file, link = tmp_path / "a/b/file", tmp_path / "link"
    write_atomically(file, b"old")
    file.chmod(0o600)
    link.symlink_to(file)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (file.read_bytes(), file.stat().st_mode & 0o777, os.listdir(file.parent)) == (b"new", 0o600, ["file"])


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(tmp_path / "pipe", b"data")
        assert reader.read() == b"data"


def test_redirected_standard_output_keeps_what_came_before(tmp_path):
    script = "from realdiff.files import *; print('a', flush=True); write_atomically(Path('/dev/stdout'), b'b')"
    with (tmp_path / "out").open("w") as out:
        subprocess.run([sys.executable, "-c", script], stdout=out, check=True)
    assert (tmp_path / "out").read_text() == "a\nb"


@pytest.mark.parametrize(("name", "words"), [("file/below", "Not a directory"), (".", "not of a folder")])
def test_a_bad_destination_is_explained(tmp_path, name, words):
    (tmp_path / "file").touch()
    with pytest.raises(ToolError, match=words):
        write_atomically(tmp_path / name, b"")


def test_removal_opens_locked_folders_and_follows_no_link(tmp_path):
    write_atomically(tmp_path / "tree/locked/file", b"")
    write_atomically(tmp_path / "precious/file", b"")
    (tmp_path / "tree/link").symlink_to(tmp_path / "precious")
    (tmp_path / "tree/locked").chmod(0)
    remove_tree(tmp_path / "tree")
    remove_tree(tmp_path / "tree")
    assert [path.name for path in tmp_path.rglob("*")] == ["precious", "file"]


def test_the_cache_folder(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "/shared")
    monkeypatch.setenv("REALDIFF_CACHE_HOME", "/chosen")
    assert user_cache() == Path("/chosen")
    monkeypatch.delenv("REALDIFF_CACHE_HOME")
    assert user_cache() == Path("/shared/realdiff")
