"""Follows an edit of the tests where one file's outline does not show it."""

import re
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from realdiff.edits.model import TestEdits
from realdiff.edits.source import last_name
from realdiff.languages.java.definitions import Method
from realdiff.languages.syntax.outlining import Source
from realdiff.sides import SIDES, Side


def add_edited_rows(tests: TestEdits, file: str, sides: Mapping[Side, Source]) -> None:
    """A row that keeps its inputs and expects something else is an edited assertion. A new row is none."""
    before, after = (_tables(sides[side]) for side in SIDES)
    for name in before.keys() & after.keys():
        expected = tests.expected_names.get(f"{file}::{name}", set())
        old, new = (_expectations(each[name], expected) for each in (before, after))
        if any(old.get(inputs, cells) != cells for inputs, cells in new.items()):
            tests.assertions.add(f"{file}::{name}")


def _tables(source: Source) -> dict[str, Method]:
    return {each.name: each for each in source.members if isinstance(each, Method) and each.rows}


def _expectations(test: Method, expected: set[str]) -> dict[tuple[str, ...], tuple[str, ...]]:
    """Each row by its inputs."""
    rows = (row for row in test.rows if len(row) == len(test.parameters))
    return {
        tuple(cell for name, cell in zip(test.parameters, row, strict=True) if name not in expected): row
        for row in rows
    }


def add_users(tests: TestEdits, files: list[str], read: Callable[[str], str]) -> None:
    """A class of tests may also be the parent, or the helper, of another."""
    waiting = sorted(tests.files | tests.whole_files)
    words = {file: set(re.findall(r"[\w$]+", read(file))) for file in files} if waiting else {}
    while waiting:
        edited = waiting.pop()
        names = {last_name(name) for name in tests.inputs if name.startswith(f"{edited}::")}
        for file, used in words.items():
            is_user = PurePosixPath(edited).stem in used and (edited in tests.whole_files or not names.isdisjoint(used))
            if is_user and file != edited and file not in tests.whole_files:
                tests.whole_files.add(file)
                waiting.append(file)
