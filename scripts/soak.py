"""Runs many comparisons at once on one repository, cancelling some, and checks that nothing goes wrong or is left."""

import argparse
import json
import os
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import repositories
from bootstrap import ensure_installed

MARKER = "SOAK_FOLDER"
SECONDS_TO_STOP, SECONDS_TO_FINISH = 5, 300
ANSWERS = {"clean": [], "changed": ["shop.invoice::invoice"]}


@dataclass
class Outcome:
    kind: str
    seconds: float
    """For a cancelled run, from the signal to the exit."""
    problem: str = ""


class Soak:
    def __init__(self, folder: Path) -> None:
        self.folder, self.temporary = folder, folder / "tmp"
        self.temporary.mkdir()
        self.repo = repositories.create(folder / "repo", repositories.SHOP)
        repositories.branch(self.repo, "clean", repositories.REORDERS_FACTORS)
        repositories.branch(self.repo, "changed", repositories.ROUNDS_TO_EVEN)
        own = {"TMPDIR": str(self.temporary), "REALDIFF_CACHE_HOME": str(folder / "cache"), MARKER: str(folder)}
        self.env = os.environ | own

    def run(self, number: int, branch: str, cancel: tuple[float, int] | None = None) -> Outcome:
        """`cancel` is a delay and a signal."""
        path = self.folder / f"findings-{number}.json"
        command = [sys.executable, "-m", "realdiff", "--base", "main", "--pr", branch, "--findings", path]
        began, stopped, quiet = time.monotonic(), [], subprocess.DEVNULL
        with subprocess.Popen(command, cwd=self.repo, env=self.env, stdout=quiet, stderr=quiet) as process:
            try:
                process.wait(cancel[0] if cancel else SECONDS_TO_FINISH)
            except subprocess.TimeoutExpired:
                number = cancel[1] if cancel else signal.SIGTERM
                # Before realdiff has set its handlers, a signal ends it outright.
                began, stopped = time.monotonic(), [128 + number, -number]
                process.send_signal(number)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(SECONDS_TO_FINISH)
                process.kill()
        seconds, findings = time.monotonic() - began, json.loads(path.read_text()) if path.exists() else {}
        if cancel and process.returncode in stopped:
            return Outcome("cancelled", seconds, f"took {seconds:.1f} s to stop" * (seconds > SECONDS_TO_STOP))
        found = [each["memberName"] for each in findings.get("members", []) if each["attribution"] == "unexpected"]
        is_right = (process.returncode, found) == (len(ANSWERS[branch]), ANSWERS[branch])
        problem = "" if is_right else f"exit {process.returncode}, {found}, {findings.get('refusal')}"
        return Outcome("ended before its signal" if cancel else branch, seconds, problem)

    def contents(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.repo.rglob("*") if path.is_file()}

    def processes_left(self) -> list[int]:
        import psutil

        described = (process.info for process in psutil.process_iter(["pid", "environ"]))
        return [each["pid"] for each in described if (each["environ"] or {}).get(MARKER) == str(self.folder)]

    def files_left(self) -> list[Path]:
        # uv keeps an empty lock file in the temporary folder.
        return [path for path in self.temporary.rglob("*") if path.is_file() and not path.match("uv-*.lock")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100, help="a tenth have a change, and a tenth are cancelled")
    parser.add_argument("--at-once", type=int, default=4)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.runs < 3 or options.at_once < 1:
        parser.error("it takes at least 3 runs, and 1 at once")
    ensure_installed()
    chance, tenth = random.Random(options.seed), max(options.runs // 10, 1)
    with tempfile.TemporaryDirectory() as folder:
        soak = Soak(Path(folder))
        before = soak.contents()
        # The first run may build an environment. The second shows how long a run lasts.
        trial = [soak.run(-1, "changed") for _ in range(2)][-1]
        if trial.problem:
            sys.exit(f"The trial run failed: {trial.problem}")
        signals = [signal.SIGINT, signal.SIGTERM]
        plan = [("changed", (chance.uniform(0.1, 1.5) * trial.seconds, chance.choice(signals))) for _ in range(tenth)]
        plan += [("changed", None)] * tenth + [("clean", None)] * (options.runs - 2 * tenth)
        chance.shuffle(plan)
        began = time.monotonic()
        with ThreadPoolExecutor(options.at_once) as pool:
            outcomes = list(pool.map(lambda number: soak.run(number, *plan[number]), range(len(plan))))
        print(f"{len(plan)} runs, {options.at_once} at once, in {time.monotonic() - began:.0f} s\n")
        problems = [
            f"run {number} ({each.kind}): {each.problem}" for number, each in enumerate(outcomes) if each.problem
        ]
        problems += [f"process left: {pid}" for pid in soak.processes_left()]
        problems += [f"file left: {path}" for path in soak.files_left()]
        problems += ["the repository changed"] * (soak.contents() != before)
    print("| Kind | Runs | Wrong | Median | Longest |\n|---|---|---|---|---|")
    for kind in sorted({each.kind for each in outcomes}):
        some = [each for each in outcomes if each.kind == kind]
        seconds, wrong = [each.seconds for each in some], sum(bool(each.problem) for each in some)
        print(f"| {kind} | {len(some)} | {wrong} | {statistics.median(seconds):.1f} s | {max(seconds):.1f} s |")
    print("\nA cancelled run is timed from its signal.")
    print("\n".join(problems) or "No process or file was left, and the repository is unchanged.")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
