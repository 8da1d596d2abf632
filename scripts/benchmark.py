"""Times realdiff beside the plain suite, on released packages and synthetic suites. Prints Markdown tables."""

import argparse
import asyncio
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import repositories
from benchmark_cases import CASES, RATE_EDIT, Case, synthetic_suite
from bootstrap import ensure_installed


@dataclass
class Measure:
    seconds: float
    mib: float
    """The peak of the first process alone."""
    exit_code: int | None
    """None if it passed the time limit."""

    def against(self, plain: "Measure") -> str:
        return f"{'over ' * (self.exit_code is None)}{self.seconds:.1f} s ({self.seconds / plain.seconds:.1f}x)"


class Bench:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder, self.options = folder, options
        self.env = os.environ | {"REALDIFF_CACHE_HOME": str(folder / "cache")}
        self.log = folder / "output.log"

    def fetch(self, release: str) -> Path:
        from uv import find_uv_bin

        name, folder = release.partition("==")[0], Path(tempfile.mkdtemp(dir=self.folder))
        pip = [find_uv_bin(), "--quiet", "tool", "run", "--python", sys.executable, "pip", "--quiet"]
        subprocess.run([*pip, "download", "--no-deps", "--no-binary", name, "--dest", folder, release], check=True)
        with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
            archive.extractall(folder, filter="data")
        return next(path for path in folder.iterdir() if path.is_dir())

    def equip(self, repo: Path, needs: tuple[str, ...] = ()) -> None:
        """Gives the plain suite and realdiff one environment, on the Python that realdiff would choose."""
        from uv import find_uv_bin

        import realdiff
        from realdiff.languages.python.environments import choose_interpreter

        found = asyncio.run(choose_interpreter(repo, asyncio.run(realdiff.detect(repo)), os.environ))
        venv, uv = tempfile.mkdtemp(dir=self.folder), [find_uv_bin(), "--quiet"]
        subprocess.run([*uv, "venv", "--python", found.executable, venv], check=True)
        subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", venv, "pytest", *needs], check=True)
        self.env["REALDIFF_PYTHON"] = f"{venv}/bin/python"

    def once(self, repo: Path, command: list[str]) -> Measure:
        import psutil

        began, peak = time.monotonic(), 0
        with (
            self.log.open("w") as log,
            psutil.Popen(command, cwd=repo, env=self.env, stdout=log, stderr=log) as process,
        ):
            while process.poll() is None:
                if (seconds := time.monotonic() - began) > self.options.limit:
                    process.terminate()
                    return Measure(seconds, peak / 2**20, None)
                with suppress(psutil.Error):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(0.02)
        if process.returncode not in (0, 1):
            sys.exit(f"{' '.join(command)} exited {process.returncode}:\n{self.log.read_text()[-2000:]}")
        return Measure(time.monotonic() - began, peak / 2**20, process.returncode)

    def median(self, repo: Path, command: list[str]) -> Measure:
        runs = [self.once(repo, command)]
        while len(runs) < self.options.repeats and runs[-1].exit_code is not None:
            runs.append(self.once(repo, command))
        middle = statistics.median_low(run.seconds for run in runs)
        return next(run for run in runs if run.seconds == middle)

    def plain(self, repo: Path) -> Measure:
        return self.median(repo, [self.env["REALDIFF_PYTHON"], "-m", "pytest", "-q"])

    def compare(self, repo: Path, *options: str) -> tuple[Measure, str]:
        """With the answer, in a few words."""
        path = self.folder / "findings.json"
        measure = self.median(repo, _realdiff("--base", "main", "--pr", "change", "--findings", str(path), *options))
        findings = json.loads(path.read_text())
        if measure.exit_code is None:
            return measure, ""
        return measure, f"{findings['classification']}, {findings['summary']['unexpectedMembers']} unexpected"

    def release_row(self, name: str, case: Case) -> list[str]:
        repo = self.fetch(case.release)
        if case.base_edit:
            repositories.edit(repo, *case.base_edit)
        repositories.branch(repositories.create(repo, {}), "change", case.edit)
        self.equip(repo, case.needs)
        cache = ["--cache-dir", str(self.folder / "warm")]
        if case.base_edit:  # Environments are built once, and that is not timed.
            self.once(repo, _realdiff("--base", "main", "--pr", "change", *cache))
        self.once(repo, _realdiff("warm", "--target", "main", *cache))
        plain = self.plain(repo)
        results = [self.compare(repo, *options) for options in ([], cache, ["--exhaustive"])]
        answers = " / ".join(dict.fromkeys(answer for _, answer in results if answer))
        return [name, case.release, f"{plain.seconds:.1f} s", *(each.against(plain) for each, _ in results), answers]

    def synthetic(self, tests: int, calls: int, sleep: float = 0.0) -> Path:
        repo = repositories.create(Path(tempfile.mkdtemp(dir=self.folder)), synthetic_suite(tests, calls, sleep))
        repositories.branch(repo, "change", RATE_EDIT)
        self.equip(repo)
        return repo

    def scaling(self) -> None:
        repo = self.synthetic(tests=160, calls=1, sleep=0.1)
        plain = self.plain(repo)
        _header(f"160 tests that sleep: {plain.seconds:.1f} s plain", "--jobs", "Time", "Answer")
        for jobs in self.options.jobs:
            measure, answer = self.compare(repo, "--jobs", str(jobs))
            _row(str(jobs), measure.against(plain), answer)

    def memory(self) -> None:
        _header("Memory of realdiff's own process", "Calls a side", "Tests", "Peak", "Time", "Answer")
        for tests, calls in ((10, 500), (1000, 500), (1, 500_000)):
            measure, answer = self.compare(self.synthetic(tests, calls))
            _row(f"{2 * tests * calls:,}", f"{tests:,}", f"{measure.mib:.0f} MiB", f"{measure.seconds:.1f} s", answer)


def _realdiff(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "realdiff", *arguments]


def _header(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    _row(*columns)
    print(f"{'|---' * len(columns)}|")


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def numbers(text: str) -> list[int]:
    return list(map(int, text.split(",")))


def main() -> None:
    known = [*CASES, "scaling", "memory"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--repeats", type=int, default=3, help="runs behind each median (default 3)")
    parser.add_argument("--limit", type=float, default=180, help="seconds for one run (default 180)")
    parser.add_argument("--jobs", type=numbers, default=[2, 4, 8, 16], help="for scaling (default 2,4,8,16)")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(known):
        parser.error(f"no such case: {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
    ensure_installed()
    chosen = options.cases or known
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options)
        if releases := [name for name in chosen if name in CASES]:
            _header("Released packages", "Edit", "Package", "Plain", "Default", "Warm", "--exhaustive", "Answer")
            for name in releases:
                _row(*bench.release_row(name, CASES[name]))
        if "scaling" in chosen:
            bench.scaling()
        if "memory" in chosen:
            bench.memory()


if __name__ == "__main__":
    main()
