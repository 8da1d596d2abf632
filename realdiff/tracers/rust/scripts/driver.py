"""Runs each test in a process of its own, and writes the runner's lines. `languages/rust/running.py` makes its job."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

TRACE_NOT_WRITTEN = 74
PANICKED = 101
_TAIL_BYTES = 1 << 16
_TALLY = re.compile(r"test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored")
_PANIC = re.compile(r"^thread '.*panicked at (.*):\n((?:(?!note: run with|stack backtrace:|\s*$).*\n)*)", re.MULTILINE)
_COMPLAINT = re.compile(r"^(?:Error: |note: (?:test|panic) did not |fatal runtime error: ).*", re.MULTILINE)


def verdict(kind: str, status: int, output: str) -> tuple[str, str]:
    """A test's result, and why it failed."""
    if kind == "libtest":
        tallies = _TALLY.findall(output)
        if not tallies or status not in (0, PANICKED) or tallies[-1] == ("0", "0", "0"):
            how = f"signal {-status}" if status < 0 else f"status {status}"
            return "crashed", "\n".join([f"the test's process ended with {how}", *_COMPLAINT.findall(output)[-1:]])
        if tallies[-1][2] != "0":
            return "skipped", ""
    if (status != 0) == (kind == "should_panic"):
        return "passed", ""
    reasons = [
        *_COMPLAINT.findall(output),
        *(f"{' '.join(text.split())} (at {place})" for place, text in _PANIC.findall(output)),
    ]
    return "failed", reasons[-1] if reasons else "it did not panic" if status == 0 else output[-500:].strip()


def run(test: dict[str, Any], job: dict[str, Any]) -> tuple[str, str]:
    program = job["programs"][test["program"]]
    # The runtime reads this as it starts, also in the test's children.
    Path(job["current"]).write_text(f"test\t{os.getpid()}\t{test['id']}\t{test['flags']}\n", encoding="utf-8")
    # A new file each time, as a child of the last test may still be writing to the old one.
    Path(job["output"]).unlink(missing_ok=True)
    with open(job["output"], "a+b") as output:
        command, env = [*program["command"], *test["arguments"]], program["env"] | test["env"]
        status = subprocess.call(command, cwd=program["cwd"], env=env, stdout=output, stderr=output)
        output.seek(max(0, output.seek(0, os.SEEK_END) - _TAIL_BYTES))
        text = output.read().decode(errors="replace")
    if status == TRACE_NOT_WRITTEN and "realdiff:" in text:
        sys.exit(status)
    return verdict(test["kind"], status, text)


def main(job: dict[str, Any]) -> None:
    with open(job["trace"], "a", buffering=1) as trace:

        def write(line: dict[str, Any]) -> None:
            trace.write(json.dumps(line) + "\n")

        for test in job["tests"]:
            write({"e": "begin", "test": test["id"]})
            began = time.monotonic()
            result, message = test["verdict"] or run(test, job)
            write(test["end"] | {"result": result, "message": message[:2000], "seconds": time.monotonic() - began})
        write({"e": "done"})


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_bytes()))
