"""Works out which tests the change edited, and whether in what they pass or in what they expect."""

from collections import Counter
from collections.abc import Callable

from realdiff.edits.model import Edits
from realdiff.edits.outline import Outline, Part
from realdiff.edits.source import FilePair, last_name
from realdiff.sides import SIDES


def add_test_edits(edits: Edits, pairs: list[FilePair], holds_tests: Callable[[str], bool]) -> None:
    tests = edits.tests
    for pair in pairs:
        edits.kinds[pair.path] = "test"
        tests.files.update(pair.paths.values())
        if pair.paths["base"] != pair.path:
            tests.renamed_files[pair.paths["base"]] = pair.path
        old, new = (pair.outlines[side] for side in SIDES)
        if not (old.digest and new.digest) and holds_tests(pair.path):
            continue
        changed, expecting = _changed_parts(old, new)
        changed, expecting = _with_users(new, changed), _with_users(new, expecting)
        tests.inputs |= {f"{pair.path}::{name}" for name in changed}
        tests.assertions |= {f"{pair.path}::{name}" for name in expecting}
        for name, part in new.members.items():
            tests.expected_names[f"{pair.path}::{name}"] = set(part.expected_names)
            # A constant of the file may hold the expected value.
            if any(each in changed and each in old.names for each in part.expected_names):
                tests.assertions.add(f"{pair.path}::{name}")
        parts = {**old.names, **new.names, **old.members, **new.members}
        is_shared = not holds_tests(pair.path)
        tests.set_up |= {("" if is_shared else pair.path, last_name(name)) for name in changed}
        statements = [[part.digest for part in outline.statements] for outline in (old, new)]
        reaches_all = statements[0] != statements[1] or any(_is_set_up(parts[name]) for name in changed)
        if not is_shared:
            tests.whole_files |= {pair.path} if reaches_all else set()
        elif reaches_all or any(not parts[name].fixture and _is_in(old, name) for name in changed):
            tests.everything = True


def _is_set_up(part: Part) -> bool:
    return part.automatic and part.kind in ("member", "value")


def _is_in(outline: Outline, name: str) -> bool:
    return name in outline.members or name in outline.names


def _changed_parts(old: Outline, new: Outline) -> tuple[set[str], set[str]]:
    changed, expecting = set(), set()
    for before, after in ((old.members, new.members), (old.names, new.names)):
        for name in {*before, *after}:
            was, now = before.get(name), after.get(name)
            if not (was and now and was.digest == now.digest):
                changed.add(name)
            if was and now and Counter(now.expectations) - Counter(was.expectations):
                expecting.add(name)
    return changed, expecting


def _with_users(outline: Outline, start: set[str]) -> set[str]:
    """Adds the parts of the file that name a changed one, and those that name them."""
    users: dict[str, list[str]] = {}
    for name, part in [*outline.members.items(), *outline.names.items()]:
        for used in part.uses:
            users.setdefault(used, []).append(name)
    found, waiting = set(start), list(start)
    while waiting:
        name = waiting.pop()
        enclosing = name.rpartition(".<locals>.")[0]
        for user in [*users.get(last_name(name), ()), *([enclosing] if _is_in(outline, enclosing) else [])]:
            if user not in found:
                found.add(user)
                waiting.append(user)
    return found
