"""Probes seeded edits to released libraries, beside `ordeal diff`. Prints a row for each edit, then the totals."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import repositories
from benchmark import Bench
from bootstrap import ensure_installed

NEEDS = ("freezegun", "ordeal==0.3.43")
SHOW = """
import datetime, importlib, re, sys
try:
    shown = repr(eval(sys.argv[2], vars(importlib.import_module(sys.argv[1])) | {"datetime": datetime}))
except Exception as error:
    shown = repr(error)
print(re.sub("0x[0-9a-f]+", "", shown))
"""


class Trial:
    """One edit, committed as the branch `change`."""

    def __init__(self, bench: Bench, repo: Path, case: dict) -> None:
        self.bench, self.repo, self.case = bench, repo, case
        self.file, _, self.name = case["target"].partition("::")
        self.module = self.file.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        self.python = bench.env["REALDIFF_PYTHON"]

    def run(self, *command: object, **variables: str) -> tuple[subprocess.CompletedProcess[str], float]:
        """With the CPU seconds of its whole process tree, which a busy machine does not inflate."""
        before, env = sum(os.times()[2:4]), self.bench.env | variables
        done = subprocess.run(list(map(str, command)), cwd=self.repo, env=env, capture_output=True, text=True)
        return done, sum(os.times()[2:4]) - before

    def commit(self, check: bool) -> None:
        repositories.git(self.repo, "checkout", "--quiet", "--force", "-B", "change", "main")
        before = self.shown() if check else ""
        path, start = self.repo / self.file, self.case.get("line", 1) - 1
        lines = path.read_text().splitlines(keepends=True)
        rest = "".join(lines[start:])
        for old, new in self.case["edits"]:
            if old not in rest:
                raise LookupError(f"{self.file} does not hold {old!r}")
            rest = rest.replace(old, new, 1)
        path.write_text("".join(lines[:start]) + rest)
        repositories.git(self.repo, "commit", "--all", "--message=Edit")
        if check and "shows" in self.case and self.shown() == before:
            sys.exit(f"{self.case['target']}: both sides show {before}")
        if (
            check
            and self.run(self.python, "-B", "-m", "pytest", "-xq", "-o", "addopts=", PYTHONPATH="src:.")[0].returncode
        ):
            sys.exit(f"{self.case['target']}: the tests reveal it")

    def shown(self) -> str:
        return self.run(self.python, "-Bc", SHOW, self.module, self.case.get("shows", "0"), PYTHONPATH="src")[0].stdout

    def probe(self) -> tuple[str, str, float]:
        done, seconds = self.run(
            sys.executable, "-m", "realdiff", "probe", "--base", "main", "--pr", "change", "--json"
        )
        if done.returncode not in (0, 1, 3):
            sys.exit(done.stderr)
        targets = json.loads(done.stdout)["probe"]["targets"]
        target = min(targets, key=lambda each: each["status"])
        witness = target.get("witness") or target.get("exploratory") or {"call": ""}
        return target["status"], f"{witness['call']} {target['reason']}".strip().replace("\n", "; "), seconds

    def ordeal(self, seconds: float) -> str:
        """It is told the target, and run with ever more examples until it has had at least as long."""
        command = [
            Path(self.python).with_name("ordeal"),
            "diff",
            f"{self.module}.{self.name.partition('.<locals>')[0]}",
        ]
        command += ["--base-ref", "main", "--candidate-ref", "change", "--include-private", "--json"]
        examples, status = 100, "no_divergence_observed"
        while seconds > 0 and status == "no_divergence_observed":
            done, spent = self.run("timeout", 300, *command, "--max-examples", examples)
            status = json.loads(done.stdout)["status"] if done.stdout.startswith("{") else "inconclusive"
            examples, seconds = examples * 3, seconds - spent
        return status


def main() -> None:
    import yaml

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the edits whose release, group, target or line has one of these")
    parser.add_argument("--check", action="store_true", help="verify each label, and that the tests pass on the edit")
    parser.add_argument("--no-ordeal", action="store_true")
    options = parser.parse_args()
    totals: Counter[tuple[str, str, str]] = Counter()
    with tempfile.TemporaryDirectory(prefix="realdiff-benchmark-") as folder:
        bench, is_equipped = Bench(Path(folder), options), False
        for release, groups in yaml.safe_load(Path(__file__).with_name("probe_cases.yml").read_text()).items():
            cases = [
                (group, case, f"{case['target']}:{case.get('line', '')}") for group in groups for case in groups[group]
            ]
            cases = [
                each
                for each in cases
                if any(word in f"{release} {each[0]} {each[2]}" for word in options.words or [""])
            ]
            if not cases:
                continue
            repo = repositories.create(bench.fetch(release), {})
            if not is_equipped:
                bench.equip(repo, NEEDS)
                is_equipped = True
            for group, case, label in cases:
                trial = Trial(bench, repo, case)
                trial.commit(options.check)
                status, detail, seconds = trial.probe()
                theirs = "" if options.no_ordeal else trial.ordeal(seconds)
                totals.update([(group, "realdiff", status), (group, "ordeal", theirs)])
                print(
                    f"| {release} | {group} | {label} | {status} | {seconds:.1f} | {theirs} | {detail[:200]} |",
                    flush=True,
                )
    for key, count in sorted(totals.items()):
        print(*key, count, sep="\t")


if __name__ == "__main__":
    ensure_installed()
    main()
