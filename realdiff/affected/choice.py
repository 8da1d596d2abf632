"""Completes the picked tests into a set that can be run on its own."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from realdiff.affected.maps import TestMap
from realdiff.affected.picks import Picks
from realdiff.comparison.reach import family_of, with_preparers
from realdiff.trace.events import FAILURES
from realdiff.trace.plan import Selection


@dataclass
class Choice:
    reasons: dict[str, str] = field(default_factory=dict)
    """By the keys of the map's tests. Tests that the map lacks are always run."""
    everything: str = ""
    asks_runner: bool = False
    doubtful: set[str] = field(default_factory=set)

    def selection(self, found: TestMap | None) -> Selection:
        if found is None or self.everything:
            return Selection()
        tests = found.reach.tests
        skipped = tests.keys() - self.reasons.keys()
        needed = {tests[test].file for test in self.reasons}
        # With nothing to run, loading the tests still shows that the change loads.
        files = {tests[test].file for test in skipped} - needed - {""} if needed and not self.asks_runner else set()
        return Selection(skip=frozenset(skipped), skip_files=frozenset(files))


def is_always_run(pattern: str, test_id: str, file: str) -> bool:
    """A pattern is a glob over ids and files, or the start of one that ends where a part of the id does."""
    start = pattern.rstrip("/")
    return any(
        fnmatchcase(name, pattern)
        or name == start
        or name.startswith((f"{start}/", f"{start}::", f"{start}[", f"{start} > "))
        for name in (test_id, file)
    )


def choose(found: TestMap, picks: Picks, edits_code: bool, always_run: Sequence[str]) -> Choice:
    reasons, tests = picks.reasons(), found.reach.tests
    if edits_code or reasons or picks.asks_runner:
        for test, reached in tests.items():
            if reached.result in FAILURES:
                reasons.setdefault(test, "failed when the map was made, so not all that it uses is known")
            elif not reached.is_complete:
                reasons.setdefault(test, "starts an untraced process or writes to the checkout")
    for pattern in always_run:
        for test, known in found.tests.items():
            if is_always_run(pattern, known.id, tests[test].file):
                reasons.setdefault(test, f"is under always_run ({pattern})")
    masks = {test: int.from_bytes(reached.units) for test, reached in tests.items()}
    for test in with_preparers(found.reach, masks, set(reasons)):
        reasons.setdefault(test, "sets up state that an affected test uses")
    reasons = family_of(found.reach, set(reasons)) | reasons
    return Choice(reasons, picks.everything, picks.asks_runner, picks.doubtful)
