"""Reads the digests of what outlives a test: globals, class attributes, caches and shared fixtures."""

from collections.abc import Iterable, Sequence

from realdiff.edits.model import Edits
from realdiff.edits.source import last_name
from realdiff.engine.difference import is_cache

Digests = dict[str, int]
MOMENTS = ("initial", "final")
_FIXTURE = "(fixture)"


def differing(base: Digests, change: Digests) -> set[str]:
    return {name for name, digest in base.items() if change.get(name, digest) != digest}


def stored_differences(names: Iterable[str], edits: Edits) -> set[str]:
    """The names that code would read them by, leaving out those whose readers are traced already."""
    known = {*edits.names, *map(last_name, edits.members), *edits.one_sided}
    edited_tests = {name for _, name in edits.tests.set_up}
    return {
        short
        for name in names
        if ((short := last_name(name)) not in known or "(cache)" in name or name.startswith(_FIXTURE))
        and name.partition("::")[0] not in edits.tests.files
        and not (name.startswith(_FIXTURE) and (short in edited_tests or edits.tests.everything))
    }


def came_later(name: str, loaded_late: set[str]) -> bool:
    """Whether the state was first made while a test ran."""
    return name.startswith(_FIXTURE) or name.partition("::")[0] in loaded_late


def changed_by_tests(state: dict[str, Digests]) -> set[str]:
    return {name for name in differing(state["initial"], state["final"]) if not is_cache(name)}


def left_for_other_shards(shards: Sequence[dict[str, Digests]]) -> list[str]:
    """State that one part of a split suite changed and another did not: run whole, a later test would see it."""
    changed = {name for shard in shards for name in changed_by_tests(shard)}
    return sorted(
        name for name in changed if len({shard["final"][name] for shard in shards if name in shard["final"]}) > 1
    )
