"""The tests of one build: the programs that cargo would run, and what is in each."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from realdiff.errors import BuildError
from realdiff.languages.rust.command import CargoTest
from realdiff.languages.rust.messages import Artifact
from realdiff.languages.syntax.outlining import Source
from realdiff.scheduler.processes import capture

# A text that only the standard harness holds.
_LIBTEST = b"RUST_TEST_NOCAPTURE"


@dataclass(frozen=True, eq=False)
class Program:
    command: list[str]
    cwd: str
    variables: dict[str, str]
    """Those that cargo adds."""


@dataclass
class Case:
    id: str
    file: str
    target: list[str]
    """The arguments that make `cargo test` run it alone."""
    program: Program | None = None
    kind: Literal["libtest", "program", "should_panic"] = "program"
    arguments: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    verdict: tuple[str, str] | None = None
    """For one with nothing to run: its result, and why it failed."""
    definition: str = ""
    """Its name in the outline of its file, unless a macro made it."""
    included: frozenset[str] = frozenset()
    """The files that were compiled into its program."""

    @property
    def source(self) -> str:
        return f"{self.file}::{self.definition}" if self.definition else f"{self.file}::({self.id})"

    @property
    def is_example(self) -> bool:
        return "--doc" in self.target


@dataclass
class Suite:
    cases: list[Case]
    executables: list[Path]
    """The project's programs and examples, which tests may run."""
    notes: list[str]
    sources: dict[str, Source]
    """What each file has of the tests' code."""


def read_programs(notes: Path, given: Mapping[str, str]) -> list[Program]:
    runs = map(json.loads, notes.read_text().splitlines()) if notes.exists() else ()
    return [
        Program(
            run["command"],
            run["cwd"],
            {name: text for name, text in run["env"].items() if _is_added(name, text, given)},
        )
        for run in runs
    ]


def _is_added(name: str, text: str, given: Mapping[str, str]) -> bool:
    # The rest come from rustdoc's wrapper, and from the recorder's own Python.
    return given.get(name) != text and name not in ("RUSTC_BOOTSTRAP", "LC_CTYPE", "PWD")


async def cases_of(
    program: Program, artifact: Artifact, tree: Path, command: CargoTest, env: Mapping[str, str]
) -> list[Case]:
    root = os.path.relpath(artifact.root, tree)
    kind = artifact.kind if artifact.kind in ("bin", "test", "example", "bench") else "lib"
    target = ["-p", artifact.package, f"--{kind}", *[artifact.name] * (kind != "lib")]
    if _LIBTEST not in Path(program.command[0]).read_bytes():
        return [Case(f"{root}::main", root, target, program, definition="main")]
    listing = [*program.command, "--list", "--format=terse"]
    done = await capture(listing, cwd=Path(program.cwd), env={**env, **program.variables})
    if done.returncode:
        cause = f"The tests of {root} do not start:\n{done.stderr.decode(errors='replace')[-1000:]}"
        raise BuildError(cause, "Make `cargo test` work in a fresh checkout.")
    lines = [line.rpartition(": ") for line in done.stdout.decode(errors="replace").splitlines()]
    alone = Program(program.command[:1], program.cwd, program.variables)
    flags = ["--nocapture", "--test-threads=1", *command.ignored_flags]
    return [
        Case(f"{root}::{name}", root, [*target, "--", "--exact", name], alone, "libtest", ["--exact", name, *flags])
        for name, _, sort in lines
        if sort in ("test", "benchmark")
    ]
