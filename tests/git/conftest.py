import os
import subprocess
from pathlib import Path

import pytest

from realdiff.git.environment import without_git_variables
from realdiff.git.repository import Repository


class Checkout:
    """A real repository, driven as a user would."""

    def __init__(self, root: Path, scratch: Path):
        self.root = root
        self.scratch = scratch

    def git(self, *arguments, check=True):
        env = without_git_variables(os.environ)
        done = subprocess.run(["git", *map(str, arguments)], cwd=self.root, env=env, capture_output=True)
        assert done.returncode == 0 or not check, done.stderr
        return os.fsdecode(done.stdout).strip()

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                path.unlink()
            else:
                path.write_text(text)

    def commit(self, files, message="Edit"):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def at(self, root):
        return Checkout(root, self.scratch)

    def new(self, name, *options):
        self.git("init", "-b", "main", *options, self.scratch.parent / name)
        return self.at(self.scratch.parent / name)

    def clone(self, *options):
        self.git("clone", *options, self.root.as_uri(), self.scratch.parent / "clone")
        return self.at(self.scratch.parent / "clone")

    def open(self):
        return Repository(self.root, self.scratch)

    def every_byte(self):
        return {path: path.is_file() and path.read_bytes() for path in self.root.rglob("*")}


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A folder to make repositories in, out of reach of the machine's git settings."""
    settings = tmp_path / "gitconfig"
    settings.write_text(
        "[user]\nname = Test\nemail = test@example.com\n[protocol]\nallow = always\n"
        "[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n[maintenance]\nauto = false\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return Checkout(tmp_path, tmp_path / "scratch")


@pytest.fixture(params=["sha1", "sha256"])
def repo(request, home):
    """SHA-256 is read by the git command, and SHA-1 by libgit2."""
    checkout = home.new("my repo", f"--object-format={request.param}")
    checkout.commit({"a.py": "a = 1\n", "lib/b.py": "b = 1\n", ".gitignore": "*.log\n"}, "First")
    return checkout
