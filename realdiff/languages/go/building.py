"""Has the user's own test command compile one side, through an overlay that leaves the checkout as it is."""

import json
import os
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import anyio

from realdiff.files import remove_tree, write_atomically
from realdiff.languages.go.binaries import Binary, kept_binaries
from realdiff.languages.go.installation import Installation
from realdiff.languages.instrumented.compiling import Complaint, Failure
from realdiff.scheduler.processes import run_process

_COMPLAINT = re.compile(r"^\s*(\S.*?\.go):(\d+)(?::\d+)?: (.+)$", re.MULTILINE)
_PROGRESS = re.compile(r"(ok |\? |FAIL|go: (downloading|finding) )")
_MOST_LINES = 30


@dataclass
class Build:
    """With probes, or plain. The standard library has its hooks in both."""

    installation: Installation
    tree: Path
    """Where it is compiled."""
    folder: Path
    rewritten: list[str] = field(default_factory=list)
    binaries: list[Binary] = field(default_factory=list)
    seconds: float = 0.0

    def rewrite(self, files: Mapping[str, bytes]) -> None:
        self.rewritten = list(files)
        for file, content in files.items():
            write_atomically(self.folder / "source" / file, content)

    def variables(self, tree: Path, overlay: Path) -> dict[str, str]:
        """They make the go command compile the rewritten files in place of those in `tree`."""
        replaced = self.installation.overlay | {
            str(tree / file): str(self.folder / "source" / file) for file in self.rewritten
        }
        write_atomically(overlay, json.dumps({"Replace": replaced}).encode())
        return self.installation.variables | {"REALDIFF_GO_OVERLAY": str(overlay)}

    async def compile(self, command: str, workdir: str, env: Mapping[str, str], is_script: bool) -> Failure | None:
        """Runs the command with a stub in place of each test binary, so that it only compiles and links."""
        kept, temporary, log = self.folder / "binaries", self.folder / "tmp", self.folder / "build.log"
        for each in (kept, temporary, log):
            await anyio.to_thread.run_sync(remove_tree, each)
        kept.mkdir(parents=True)
        temporary.mkdir()
        cwd, began = self.tree / workdir, time.monotonic()
        variables = {**env, **self.variables(self.tree, self.folder / "overlay.json")}
        variables |= {"REALDIFF_GO_KEPT": str(kept), "TMPDIR": str(temporary), "PWD": str(cwd)}
        status = await run_process(["/bin/sh", "-c", command], cwd=cwd, env=variables, log=log)
        self.binaries, self.seconds = kept_binaries(kept, self.tree, variables), time.monotonic() - began
        output = _plain_text(log.read_text(errors="replace"))
        # A script may fail at a later step, for want of the results that no test gave.
        has_failed = "[build failed]" in output or "[setup failed]" in output or (status and not is_script)
        return self._failure(output, cwd) if has_failed else None

    def _failure(self, output: str, cwd: Path) -> Failure:
        complaints = [
            Complaint(self._in_checkout(path, cwd), int(line), message)
            for path, line, message in _COMPLAINT.findall(output)
        ]
        lines = [line for line in output.splitlines() if not _PROGRESS.match(line)] or output.splitlines()
        return Failure("\n".join(lines[:_MOST_LINES]).replace(f"{self.tree}/", ""), complaints)

    def _in_checkout(self, path: str, cwd: Path) -> str:
        """The compiler names a file by the checkout's copy or by the overlay's."""
        _, is_rewritten, file = path.partition(f"/{self.folder.name}/source/")
        return file if is_rewritten else os.path.relpath(cwd / path, self.tree)


def _plain_text(output: str) -> str:
    """With -json, the compiler's words are inside events."""

    def words(line: str) -> str:
        try:
            return str(json.loads(line).get("Output", "")) if line.startswith('{"') else line
        except ValueError:
            return line

    return "".join(map(words, output.splitlines(keepends=True)))
