"""Works out which suites and classes a run needs. The agent chooses among their tests."""

from collections.abc import Sequence

from msgspec.structs import replace

from realdiff.languages.java.listing import Suite
from realdiff.trace.plan import Selection, key_of


def in_order_of(model: Sequence[Suite], suites: Sequence[Suite]) -> list[Suite]:
    """A build tool may take its classes as the file system lists them, or at random. Both sides need one order."""
    places = {entry.selector: place for place, entry in enumerate(each for suite in model for each in suite.entries)}
    return [
        replace(suite, entries=sorted(suite.entries, key=lambda entry: places.get(entry.selector, len(places))))
        for suite in suites
    ]


def skipped_files(suites: Sequence[Suite], selection: Selection) -> frozenset[str]:
    """Tests whose file is not known count as those of the file ""."""
    files = list(dict.fromkeys(file for suite in suites for entry in suite.entries for file in entry.files))
    wanted = set(files if selection.only_files is None else selection.only_files)
    if selection.company and selection.only is not None:
        named = {test.partition("::")[0] for test in selection.only}
        if named <= wanted:
            wanted = set(files[: max((place + 1 for place, file in enumerate(files) if file in named), default=0)])
    # The tests of a class share their set-up, so they stay together.
    ours = {file for file in wanted if int(key_of(file), 16) % selection.shards == selection.shard}
    return frozenset(files) - (ours - selection.skip_files)


def selectors(suite: Suite, skipped: frozenset[str]) -> list[str]:
    return [entry.selector for entry in suite.entries if not skipped.issuperset(entry.files)]
