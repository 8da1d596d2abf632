"""Follows an edit of the tests to where one file's outline cannot: other files, tables, documents and included data."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping

from realdiff.edits.harness import add_test_edits
from realdiff.edits.model import Edits, TestEdits
from realdiff.edits.source import FilePair, last_name
from realdiff.languages.rust.assertions import changed_rows
from realdiff.languages.rust.outliner import EXAMPLE, is_test_function
from realdiff.languages.rust.suite import Suite
from realdiff.languages.syntax.outlining import Definition, Source
from realdiff.sides import SIDES, Side

_Part = tuple[str, Definition]
_TYPE = re.compile(r"\b[A-Z]\w*")


def add_edits_of_tests(edits: Edits, suites: Mapping[Side, Suite], package_of: Callable[[str], object]) -> None:
    base, change, tests = suites["base"], suites["change"], edits.tests
    _add_documents(edits, suites)
    parts = [(file, each) for file, source in change.sources.items() for each in source.definitions]
    included = list(_including_edited_data(edits, change, parts))
    pinning = list(_with_other_rows(tests, base, change))
    for marked, more in ((tests.inputs, included), (tests.assertions, included + pinning)):
        start = [(file, each) for file, each in parts if each.name and f"{file}::{each.name}" in marked]
        for file, each in _with_users(parts, start + more, package_of):
            marked.add(f"{file}::{each.name}")
            tests.files.add(file)
    # Nothing says what a test uses if a macro made it.
    tests.inputs |= {case.source for case in change.cases if not case.definition and case.file in tests.files}


def _add_documents(edits: Edits, suites: Mapping[Side, Suite]) -> None:
    """Those whose examples rustdoc runs."""
    for path in edits.files_of("documentation", "data"):
        if all(path in suite.sources for suite in suites.values()):
            kind, outlines = edits.kinds[path], {side: suites[side].sources[path].outline() for side in SIDES}
            add_test_edits(edits, [FilePair(dict.fromkeys(SIDES, path), outlines)], lambda _: True)
            edits.kinds[path] = kind
        if path.endswith(".md"):
            # Rustdoc may put an example down to the source file that includes its document.
            edits.tests.files |= {
                case.file for case in suites["change"].cases if case.is_example and not case.definition
            }


def _including_edited_data(edits: Edits, suite: Suite, parts: list[_Part]) -> Iterator[_Part]:
    """The tracer sees a file that a test opens, but not one that `include_str!` compiled in."""
    for path in edits.files_of("test-data"):
        if cases := [case for case in suite.cases if path in case.included]:
            naming = [(file, each) for file, each in parts if posixpath.basename(path) in each.text]
            yield from naming
            if not naming:
                edits.tests.inputs |= {case.source for case in cases}
                edits.tests.files |= {case.file for case in cases}


def _with_other_rows(tests: TestEdits, base: Suite, change: Suite) -> Iterator[_Part]:
    """What holds a table in which the same inputs now expect something else."""
    defined = (each for source in change.sources.values() for each in source.definitions)
    helpers = {each.name.rpartition(".")[2] for each in defined if each.kind in ("member", "value")}
    for file in tests.files & base.sources.keys() & change.sources.keys():
        before, after = (_by_name(suite.sources[file]) for suite in (base, change))
        for name in before.keys() & after.keys():
            rows = changed_rows(before[name], after[name], helpers)
            if name:
                yield from ((file, each) for each in after[name] if rows)
            else:
                # A macro that makes a test of each row takes its name from the first cell.
                named = {row[0] for row in rows}
                cases = (case for case in change.cases if case.file == file)
                tests.assertions |= {case.source for case in cases if last_name(case.id) in named}


def _by_name(source: Source) -> dict[str, list[Definition]]:
    found: dict[str, list[Definition]] = {}
    for each in source.definitions:
        if each.kind in ("member", "value", "statement"):
            found.setdefault(each.name, []).append(each)
    return found


def _with_users(parts: list[_Part], start: list[_Part], package_of: Callable[[str], object]) -> set[_Part]:
    own = {
        (file, last_name(each.name)) for file, each in parts if each.kind != "import" and not _TYPE.search(each.name)
    }
    found, waiting = set(start), list(start)
    while waiting:
        home, used = waiting.pop()
        words = _words_for(used)
        for file, each in parts if words else ():
            if (file, each) in found or each.kind == "function" or not words <= each.words:
                continue
            if file == home or (package_of(file) == package_of(home) and (file, last_name(used.name)) not in own):
                found.add((file, each))
                waiting.append((file, each))
    return found


def _words_for(definition: Definition) -> set[str]:
    """What other code must name to use it."""
    name = definition.name
    if definition.kind not in ("member", "value", "type") or is_test_function(definition) or EXAMPLE in name:
        return set()
    owner = _TYPE.findall(name)[:1]
    # The product calls the methods of a fake, so whoever makes one uses them.
    return set(owner) if owner and " as " in name else {*owner, last_name(name)}
