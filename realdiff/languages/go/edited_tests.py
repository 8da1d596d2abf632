"""Follows an edit of the tests through its package, whose files share their names without importing each other."""

import posixpath
from collections.abc import Mapping

from realdiff.edits.model import TestEdits
from realdiff.edits.source import last_name
from realdiff.languages.go.assertions import table_rows
from realdiff.languages.syntax.outlining import Definition, Source
from realdiff.sides import Side

Package = Mapping[str, Source]
"""The test files of one folder."""


def add_package_edits(tests: TestEdits, sides: Mapping[Side, Package]) -> None:
    before, after = (_definitions(sides[side]) for side in ("base", "change"))
    edited = [name for name in after if name in tests.inputs]
    tests.assertions |= {name for name in edited if name in before and _expects_otherwise(before[name], after[name])}
    tests.inputs |= _with_users(after, {name for name in {*before, *after} if name in tests.inputs})
    tests.assertions |= _with_users(after, {name for name in after if name in tests.assertions})
    if any(after[name].automatic for name in after if name in tests.inputs) or tests.whole_files & {*sides["change"]}:
        tests.whole_files.update(sides["change"])


def suite_methods(package: Package) -> dict[str, str]:
    """A suite runs each of these as a subtest of the method's name."""
    return {
        f"{posixpath.dirname(name.partition('::')[0]) or '.'}::{last_name(name)}": name
        for name, each in _definitions(package).items()
        if "." in each.name and last_name(name).startswith("Test")
    }


def _definitions(package: Package) -> dict[str, Definition]:
    named = ((file, each) for file, source in package.items() for each in source.definitions)
    return {f"{file}::{each.name}": each for file, each in named if each.kind in ("member", "value", "type")}


def _expects_otherwise(old: Definition, new: Definition) -> bool:
    """A row that is only added pins nothing that the other rows see."""
    before = table_rows(old.node)
    return any(before.get(inputs, expected) != expected for inputs, expected in table_rows(new.node).items())


def _with_users(definitions: Mapping[str, Definition], start: set[str]) -> set[str]:
    found, waiting = set(start), list(start)
    while waiting:
        qualified = waiting.pop().partition("::")[2]
        owner, _, name = qualified.rpartition(".")
        # The product calls the methods of a fake, so whoever makes one uses them.
        used = {name} if name.startswith("Test") else {name, owner}
        users = [user for user, each in definitions.items() if user not in found and not used.isdisjoint(each.words)]
        found.update(users)
        waiting += users
    return found
