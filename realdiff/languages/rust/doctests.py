"""Turns the programs that rustdoc made of the documentation's examples into tests that can be run again."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from realdiff.languages.rust.command import CargoTest
from realdiff.languages.rust.suite import Case, Program

_NAME = re.compile(r"(?P<file>.+?) - (?P<item>.*?) ?\(line (?P<line>\d+)\)")
_RESULT = re.compile(r"^test (.+\(line \d+\))(?: - [\w ]+)? \.\.\. (\w+)", re.MULTILINE)
_MERGED = re.compile(
    r'mod __doctest_(\d+) \{\n.*new_doctest\(\n"(.*)", (true|false), ".*", \d+, (true|false), (true|false),'
)
_MERGED_NUMBER = "RUSTDOC_DOCTEST_RUN_NB_TEST"
_VERDICTS = {"ok": "passed", "ignored": "skipped", "FAILED": "failed"}


@dataclass
class Doctest:
    case: Case
    item: str
    line: int


def doctests(
    programs: Sequence[Program], report: str, tree: Path, workspace: Path, command: CargoTest
) -> tuple[list[Doctest], list[str]]:
    """Also says what could not be compared. `report` is rustdoc's, from a run in which no program did anything."""
    named = dict(_standalone(programs, report))
    notes = []
    for program in (each for each in programs if Path(each.command[0]).parent.name.startswith("merged_doctest")):
        merged = dict(_merged(program, command))
        named |= {name: case for name, case in merged.items() if command.selects(name)}
        if not merged:
            notes.append("The documentation's examples were not run: this rustdoc builds them in an unknown way.")
    found = []
    for name, case in named.items():
        if parts := _NAME.match(name):
            case.file = os.path.relpath(workspace / parts["file"], tree)
            case.target = ["--workspace", "--doc", "--", *parts["item"].split()[:1]]
            found.append(Doctest(case, parts["item"], int(parts["line"])))
    found.sort(key=lambda each: (each.case.file, each.line))
    # Any edit above an example moves its line, so it is known by its position among those of its item.
    counts: Counter[str] = Counter()
    for each in found:
        name = f"{each.case.file}::{each.item}".removesuffix("::")
        counts[name] += 1
        each.case.id = f"{name} (example {counts[name]})"
    return found, notes


def _standalone(programs: Sequence[Program], report: str) -> Iterator[tuple[str, Case]]:
    by_folder = {Path(program.command[0]).parent.name.rpartition("_")[0]: program for program in programs}
    for name, result in _RESULT.findall(report):
        parts = _NAME.match(name)
        program = parts and by_folder.get(f"{re.sub(r'[^A-Za-z0-9]', '_', parts['file'])}_{parts['line']}")
        if program:
            # One that fails when its program does nothing must have wanted a panic.
            yield name, Case("", "", [], program, "program" if result == "ok" else "should_panic")
        else:
            words = report.partition(f"---- {name} stdout ----\n")[2].partition("\n---- ")[0].strip()
            yield name, Case("", "", [], verdict=(_VERDICTS.get(result, "failed"), words))


def _merged(program: Program, command: CargoTest) -> Iterator[tuple[str, Case]]:
    for source in Path(program.command[0]).parent.glob("doctest_runner*.rs"):
        for number, name, *flags in _MERGED.findall(source.read_text(errors="replace")):
            is_ignored, is_only_compiled, should_panic = (flag == "true" for flag in flags)
            case = Case("", "", [], program, "should_panic" if should_panic else "program")
            case.variables = {_MERGED_NUMBER: number}
            if is_ignored or is_only_compiled or "--ignored" in command.ignored_flags:
                case.verdict = ("passed" if is_only_compiled and not is_ignored else "skipped", "")
            yield name.replace("\\'", "'").replace('\\"', '"'), case
