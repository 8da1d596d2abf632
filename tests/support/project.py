"""A git repository made from inline files, and the real command line run on it."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.support.interpreters import ENVIRONMENTS, environment_with
from tests.support.sources import Files, both_sides, tidy

DEADLINE_SECONDS = 400
REALDIFF = (sys.executable, "-m", "realdiff")
_MANIFEST = {
    "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\n',
    ".gitignore": "__pycache__/\n",
}
_NOT_INHERITED = ("GIT_", "GITHUB_", "REALDIFF_", "PYTEST_", "PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX", "TF_BUILD")


@dataclass
class Run:
    exit_code: int
    stdout: str
    stderr: str
    findings: dict[str, Any]
    """Empty if the command wrote none."""

    def __repr__(self) -> str:
        return f"exit {self.exit_code}\n{self.stdout}\n{self.stderr}"

    def members(self, attribution: str) -> list[str]:
        """Their names, without the module."""
        found = (member for member in self.findings["members"] if member["attribution"] == attribution)
        return sorted(member["memberName"].partition("::")[2] for member in found)

    def member(self, name: str) -> dict[str, Any]:
        (found,) = (member for member in self.findings["members"] if member["memberName"].endswith(f"::{name}"))
        return found

    def tests(self, kind: str) -> list[str]:
        """The tests that are regressed, fixed, lost, flaky or disturbed, without their files."""
        return sorted(test["testId"].rpartition("::")[2] for test in self.findings["tests"][kind])


class Project:
    """Everything lives under `folder`: the repository, realdiff's cache, and the temporary files of its runs."""

    def __init__(self, folder: Path, python: Path | None = None) -> None:
        self.folder, self.root, self.temporary = folder, folder / "repo", folder / "tmp"
        self.manifest: Files = _MANIFEST
        self.root.mkdir(parents=True)
        self.temporary.mkdir()
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)} | {
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "REALDIFF_CACHE_HOME": str(folder / "cache"),
            "REALDIFF_PYTHON": str(python or environment_with()),
            "TMPDIR": str(self.temporary),
        }
        self.git("init", "-b", "main")

    def without_python(self) -> "Project":
        """For another language. Its tracer and dependencies are built once for all tests."""
        self.manifest = {}
        self.env["REALDIFF_CACHE_HOME"] = str(ENVIRONMENTS / "realdiff")
        return self

    def git(self, *arguments: object) -> str:
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files: Files) -> None:
        """Dedents each text. None deletes a file."""
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                path.unlink()
            else:
                path.write_text(tidy(text))

    def commit(self, files: Files) -> str:
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", "Edit")
        return self.git("rev-parse", "HEAD")

    def base(self, files: Files) -> "Project":
        """Commits to `main`, then starts the branch `change`."""
        self.commit(self.manifest | files)
        self.git("checkout", "-b", "change")
        return self

    def change(self, files: Files) -> "Project":
        self.commit(files)
        return self

    def sides(self, files: dict[str, str]) -> "Project":
        """Commits both sides of files that are marked with `<<old|new>>`."""
        base, change = both_sides(files)
        return self.base(base).change(change)

    def run(self, *arguments: object, **variables: str) -> Run:
        """Any realdiff command, in the repository."""
        with self.start(*arguments, **variables) as process:
            try:
                stdout, stderr = process.communicate(timeout=DEADLINE_SECONDS)
            finally:
                process.kill()
        assert "Traceback (most recent call last)" not in stderr, stderr
        return Run(process.returncode, stdout, stderr, {})

    def start(self, *arguments: object, **variables: str) -> subprocess.Popen[str]:
        command, pipe = [*REALDIFF, *map(str, arguments)], subprocess.PIPE
        return subprocess.Popen(command, cwd=self.root, env=self.env | variables, stdout=pipe, stderr=pipe, text=True)

    def compare(self, *options: object, **variables: str) -> Run:
        """Compares the working tree with `main`, unless the options say otherwise."""
        path = self.folder / "findings.json"
        path.unlink(missing_ok=True)
        run = self.run("--findings", path, *options, **variables)
        run.findings = json.loads(path.read_text()) if path.exists() else {}
        return run
