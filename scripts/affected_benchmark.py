"""Measures `realdiff affected` on a checkout of a pytest project. Prints a JSON line for each change, then totals.

REALDIFF_PYTHON names the interpreter of the tests, which needs pytest and pytest-testmon. The checkout is cloned.

mutations  Seeded edits that break a test: what realdiff and pytest-testmon select, and which failures they miss.
history    The last commits, each against its parent: how often the whole suite is needed.
speed      Seeded edits, timed: a plain run, `affected`, `check` and pytest-testmon.
"""

import argparse
import json
import os
import resource
import shlex
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from affected_mutations import Mutation, draw

PLUGIN = """
import json, os
seen = {"collected": [], "failed": [], "unloadable": []}
def pytest_collection_finish(session):
    seen["collected"] = [item.nodeid for item in session.items]
def pytest_collectreport(report):
    seen["unloadable"] += [report.nodeid] * report.failed
def pytest_runtest_logreport(report):
    seen["failed"] += [report.nodeid] * report.failed
def pytest_sessionfinish():
    with open(os.environ["RESULTS"], "w") as file:
        json.dump(seen, file)
"""
_MEMORY_BYTES = 4 << 30
_TESTMON_FACTOR = 20
_MOST_DRAWS = 10_000
Row = dict[str, Any]


def _limit(seconds: int) -> None:
    """A mutation may loop for ever."""
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))


class Project:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder, self.root = options, folder, folder / "repo"
        self.realdiff = shlex.split(os.environ.get("REALDIFF", f"{shlex.quote(sys.executable)} -m realdiff"))
        subprocess.run(["git", "clone", "--quiet", options.repo, self.root], check=True)
        (self.root / ".git/info/exclude").write_text("__pycache__/\n.pytest_cache/\n.testmondata*\n")
        (folder / "results_plugin.py").write_text(PLUGIN)
        self.env = os.environ | {"REALDIFF_CACHE_HOME": os.environ.get("REALDIFF_CACHE_HOME", str(folder / "cache"))}

    def git(self, *arguments: str) -> list[str]:
        return subprocess.check_output(["git", *arguments], cwd=self.root, text=True).splitlines()

    def run(self, *arguments: str) -> Row:
        command = [*self.realdiff, *arguments, "--json"]
        done = subprocess.run(command, cwd=self.root, env=self.env, capture_output=True, text=True)
        if done.returncode > 1:
            sys.exit(done.stderr)
        return json.loads(done.stdout)

    def pytest(self, *arguments: str) -> Row | None:
        """None if it had to be stopped. Without results, nothing could load."""
        results = self.folder / "results.json"
        results.unlink(missing_ok=True)
        paths = os.pathsep.join(map(str, (self.root / "src", self.root, self.folder)))
        command = [os.environ["REALDIFF_PYTHON"], "-m", "pytest", "-p", "results_plugin", "--tb=no", "--maxfail=0"]
        command += ["--continue-on-collection-errors", *arguments]
        env = self.env | {"PYTHONPATH": paths, "RESULTS": str(results), "PYTHONHASHSEED": "0"}
        seconds = self.options.cpu_seconds * (_TESTMON_FACTOR if "--testmon" in arguments else 1)
        done = subprocess.run(command, cwd=self.root, env=env, capture_output=True, preexec_fn=partial(_limit, seconds))
        if done.returncode in (-signal.SIGXCPU, -signal.SIGKILL):
            return None
        return (
            json.loads(results.read_text()) if results.exists() else {"collected": [], "failed": [], "unloadable": [""]}
        )

    def testmon(self, *arguments: str) -> Row | None:
        """Always from what it recorded on the base."""
        for file in self.root.glob(".testmondata*"):
            file.unlink()
        for file in self.folder.glob(".testmondata*"):
            shutil.copy(file, self.root)
        return self.pytest("--testmon", *arguments)

    def warm(self) -> Row:
        self.run("affected", "--base", "HEAD", "--refresh")
        base = self.testmon()
        for file in self.root.glob(".testmondata*"):
            shutil.copy(file, self.folder)
        assert base is not None
        return base

    def mutations(self, base: Row) -> Iterator[tuple[Mutation, set[str], float]]:
        """Applies each in turn. Yields those that count, with the tests that they break and the suite's seconds."""
        files = [self.root / name for name in self.git("ls-files", self.options.package)]
        sources = [file for file in files if file.suffix == ".py" and "tests" not in file.relative_to(self.root).parts]
        data = [self.root / name for name in (self.git("ls-files", *self.options.data) if self.options.data else ())]
        random, seen = Random(self.options.seed), set()
        for mutation in (draw(random, sources, data) for _ in range(_MOST_DRAWS)):
            if mutation in seen:
                continue
            seen.add(mutation)
            original = mutation.file.read_bytes()
            self._write(mutation.file, mutation.content)
            began = time.monotonic()
            if whole := self.pytest():
                lost = (test for test in base["collected"] if test.startswith(tuple(whole["unloadable"])))
                broken = {*whole["failed"], *lost} - set(base["failed"])
                if broken or self.options.measure == "speed":
                    yield mutation, broken, time.monotonic() - began
            self._write(mutation.file, original)

    def _write(self, file: Path, content: bytes) -> None:
        file.write_bytes(content)
        # Bytecode is matched by size and whole seconds.
        for compiled in file.parent.glob(f"__pycache__/{file.stem}.*"):
            compiled.unlink()


def mutations(project: Project) -> Iterator[Row]:
    base = project.warm()
    for mutation, broken, _ in project.mutations(base):
        ours = project.run("affected", "--base", "HEAD")
        named = {test["id"] for test in ours["tests"]}
        chosen = {test for test in {*base["collected"], *broken} if {test, test.partition("[")[0]} & named}
        chosen = {*base["collected"], *broken} if ours["fullSuite"] else chosen
        listed = project.testmon("--collect-only") or {"collected": [], "unloadable": []}
        theirs = {*listed["collected"], *(test for test in broken if test.startswith(tuple(listed["unloadable"])))}
        yield {
            "kind": mutation.kind,
            "place": f"{mutation.file.relative_to(project.root)}:{mutation.line}",
            "tests": len(base["collected"]),
            "failures": len(broken),
            "selected": len(chosen),
            "fullSuite": ours["fullSuite"],
            "missed": len(broken - chosen),
            "testmonSelected": len(theirs),
            "testmonMissed": len(broken - theirs),
            "detail": sorted(broken - chosen)[:3] or Counter(test["reason"] for test in ours["tests"]).most_common(2),
        }


def history(project: Project) -> Iterator[Row]:
    for commit in project.git(
        "rev-list", "--first-parent", "--reverse", f"--max-count={project.options.count}", "HEAD"
    ):
        project.git("checkout", "--quiet", commit)
        ours = project.run("affected", "--commit", commit)
        counts = {"tests": ours["total"] or 0, "selected": len(ours["tests"])}
        yield {"commit": commit[:7], **counts, "fullSuite": ours["fullSuite"], "detail": ours["reason"]}


def speed(project: Project) -> Iterator[Row]:
    def timed(work: Any, *arguments: str) -> float:
        began = time.monotonic()
        work(*arguments)
        return round(time.monotonic() - began, 2)

    for mutation, _, plain in project.mutations(project.warm()):
        ours = {f"{name}Seconds": timed(project.run, name, "--base", "HEAD") for name in ("affected", "check")}
        yield {"kind": mutation.kind, "plainSeconds": round(plain, 2), **ours, "testmonSeconds": timed(project.testmon)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["mutations", "history", "speed"])
    parser.add_argument("repo", type=Path)
    parser.add_argument("--package", default=".", help="the folder whose source is mutated")
    parser.add_argument("--data", action="append", help="a pathspec of data files to mutate")
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cpu-seconds", type=int, default=12, help="an edit that makes pytest take longer is dropped")
    options, rows = parser.parse_args(), []
    measure = {"mutations": mutations, "history": history, "speed": speed}[options.measure]
    with tempfile.TemporaryDirectory() as folder:
        for _, row in zip(range(options.count), measure(Project(options, Path(folder))), strict=False):
            print(json.dumps(row), flush=True)
            rows.append(row)
    numbers = [name for name, value in rows[0].items() if isinstance(value, int | float)]
    total = statistics.median if options.measure == "speed" else sum
    print(total.__name__, json.dumps({name: round(total(row[name] for row in rows), 2) for name in numbers}))


if __name__ == "__main__":
    main()
