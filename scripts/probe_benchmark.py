"""Probes seeded edits to released libraries, beside `ordeal diff`. Prints a row for each edit, then the totals."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import repositories
from benchmark import Bench
from bootstrap import ensure_installed

NEEDS = ("freezegun", "pytz", "text-unidecode", "ordeal==0.3.43")
# The count of inputs ends each probe, and no clock does, so that a busy machine gives the same results.
CONFIG = "probe: {target_seconds: 3600, tests_seconds: 3600}\n"
SHOW = """
import datetime, importlib, re, sys
try:
    shown = repr(eval(sys.argv[2], {"datetime": datetime} | vars(importlib.import_module(sys.argv[1]))))
except Exception as error:
    shown = repr(error)
print(re.sub("0x[0-9a-f]+", "", shown))
"""


@dataclass
class Case:
    release: str
    group: str
    target: str
    edits: list[tuple[int, str, str]]
    shows: str = ""

    @property
    def label(self) -> str:
        return f"{self.release} {self.group} {self.target}:{self.edits[0][0]}"

    def applied_to(self, source: str) -> str:
        for line, old, new in sorted(self.edits, reverse=True):
            start = len("".join(source.splitlines(keepends=True)[: line - 1]))
            pattern = re.compile("[^\n]*?(" + ".*?".join(map(re.escape, old.split("…"))) + ")", re.DOTALL)
            if not (found := pattern.match(source, start)):
                sys.exit(f"{self.label}: line {line} does not hold {old!r}")
            source = source[: found.start(1)] + new + source[found.end(1) :]
        return source


class Trial:
    """One edit, committed as the branch `change`."""

    def __init__(self, bench: Bench, repo: Path, case: Case) -> None:
        self.bench, self.repo, self.case = bench, repo, case
        self.file, _, self.name = case.target.partition("::")
        self.module = self.file.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        self.python = bench.env["REALDIFF_PYTHON"]

    def run(self, *command: object, **variables: str) -> tuple[subprocess.CompletedProcess[str], float]:
        """With the CPU seconds of its whole process tree, which a busy machine inflates least."""
        before, env = sum(os.times()[2:4]), self.bench.env | variables
        done = subprocess.run(list(map(str, command)), cwd=self.repo, env=env, capture_output=True, text=True)
        return done, sum(os.times()[2:4]) - before

    def commit(self, check: bool) -> None:
        repositories.git(self.repo, "checkout", "--quiet", "--force", "-B", "change", "main")
        before, path = self.shown() if check else "", self.repo / self.file
        path.write_text(self.case.applied_to(path.read_text()))
        repositories.git(self.repo, "commit", "--all", "--message=Edit")
        if before and self.shown() == before:
            sys.exit(f"{self.case.label}: both sides show {before}")
        tests = [self.python, "-B", "-m", "pytest", "-xq", "-o", "addopts="]
        if check and self.run(*tests, PYTHONPATH="src:.")[0].returncode:
            sys.exit(f"{self.case.label}: the tests reveal it")

    def shown(self) -> str:
        shows = self.case.shows
        return shows and self.run(self.python, "-Bc", SHOW, self.module, shows, PYTHONPATH="src")[0].stdout

    def probe(self) -> tuple[str, str, float]:
        sides = ["--base", "main", "--pr", "change"]
        done, seconds = self.run(sys.executable, "-m", "realdiff", "probe", *sides, "--json")
        if not (probe := json.loads(done.stdout or "{}").get("probe")):
            sys.exit(done.stderr)
        target = min(probe["targets"], key=lambda each: each["status"])
        witness = target.get("witness") or target.get("exploratory") or {"call": ""}
        detail = f"{witness['call']} {target['reason']}".strip().replace("\n", "; ")
        is_unpinned = target["status"] == "divergent" and not witness["test"]
        return target["status"], "(no test) " * is_unpinned + detail, seconds

    def ordeal(self, seconds: float) -> str:
        """It is told the target, and run with ever more examples until it has had at least as long."""
        command = [Path(self.python).with_name("ordeal"), "diff", f"{self.module}.{self.name.partition('.<')[0]}"]
        command += ["--base-ref", "main", "--candidate-ref", "change", "--include-private", "--json"]
        examples, status = 100, "no_divergence_observed"
        while seconds > 0 and status == "no_divergence_observed":
            done, spent = self.run("timeout", 300, *command, "--max-examples", examples)
            status = json.loads(done.stdout)["status"] if done.stdout.startswith("{") else "failed"
            examples, seconds = examples * 3, seconds - spent
        return status


def cases(words: list[str]) -> Iterator[Case]:
    import yaml

    listed = yaml.safe_load(Path(__file__).with_name("probe_cases.yml").read_text("utf-8"))
    for release, groups in listed.items():
        every = (Case(release, group, **each) for group in groups for each in groups[group])
        yield from (case for case in every if any(word in case.label for word in words or [""]))


def checkout(bench: Bench, release: str, folder: Path) -> Path:
    if not (repo := folder / release).exists():
        fetched = bench.fetch(release)
        # The release holds its generated files, and with those committed nothing needs a build.
        (fetched / ".gitignore").unlink(missing_ok=True)
        repositories.create(fetched, {".realdiff/config.yml": CONFIG}).rename(repo)
    return repo


def measure(bench: Bench, options: argparse.Namespace) -> None:
    # The tools in the environment are no part of the libraries' tests.
    bench.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    totals: Counter[tuple[str, str, str]] = Counter()
    for case in cases(options.words):
        repo = checkout(bench, case.release, bench.folder)
        if "REALDIFF_PYTHON" not in bench.env:
            bench.equip(repo, NEEDS)
        trial = Trial(bench, repo, case)
        trial.commit(options.check)
        status, detail, seconds = trial.probe()
        theirs = "not run" if options.no_ordeal else trial.ordeal(seconds)
        totals.update([(case.group, "realdiff", status), (case.group, "ordeal", theirs)])
        print(f"| {case.label} | {status} | {seconds:.1f} | {theirs} | {detail[:200]} |", flush=True)
    for key, count in sorted(totals.items()):
        print(*key, count, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the edits whose label has one of these")
    parser.add_argument("--check", action="store_true", help="verify each label, and that the tests pass on the edit")
    parser.add_argument("--no-ordeal", action="store_true")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the releases here, for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="realdiff-benchmark-") as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        measure(Bench(folder, options), options)


if __name__ == "__main__":
    ensure_installed()
    main()
