"""Chooses which of the tests that differed are repeated next. None is dismissed without being repeated."""

from collections import ChainMap, Counter
from collections.abc import Sequence
from typing import Protocol, TypeVar

from realdiff.engine.survey import Suspect

T = TypeVar("T")
ALL_UP_TO = 12
FIRST_SAMPLE = 4
_GROWTH = 8
LARGEST_BATCH = 2_000


def representatives(tests: Sequence[T]) -> Sequence[T]:
    """Of a member's tests, in the suite's order, those that are always repeated, so that every run agrees."""
    return tests if len(tests) <= ALL_UP_TO else tests[:FIRST_SAMPLE]


class Knowledge(Protocol):
    @property
    def has_unexpected(self) -> bool: ...

    def is_accounted_for(self, member: str) -> bool: ...

    def has_changed(self, member: str) -> bool: ...

    def is_in_edited_file(self, member: str) -> bool: ...


class Sampler:
    def __init__(self, knowledge: Knowledge, takes_all: bool) -> None:
        self._knowledge, self._takes_all = knowledge, takes_all
        self.pending: list[Suspect] = []
        self._taken: list[Suspect] = []

    def _open_members(self) -> set[str]:
        members = {member for suspect in self.pending for member in suspect.differing}
        return {member for member in members if not self._knowledge.is_accounted_for(member)}

    def has_news(self) -> bool:
        """Whether a member differs that no repeated test has spoken for."""
        return bool(self._open_members().difference(*(suspect.differing for suspect in self._taken)))

    def take(self) -> tuple[list[Suspect], list[Suspect]]:
        """The tests to record, and those whose result alone needs another look."""
        differing = [suspect for suspect in self.pending if suspect.differing]
        recorded = (differing if self._takes_all else self._sample(differing))[:LARGEST_BATCH]
        self._taken += recorded
        chosen = set(recorded)
        doubtful = [suspect for suspect in self.pending if suspect not in chosen and suspect.needs_recheck]
        self.pending = [suspect for suspect in differing if suspect not in chosen]
        for suspect in doubtful:
            suspect.needs_recheck = False
        return recorded, doubtful

    def _sample(self, differing: list[Suspect]) -> list[Suspect]:
        by_member: dict[str, list[Suspect]] = {}
        for suspect in sorted([*self._taken, *differing], key=lambda suspect: suspect.position):
            for member in suspect.differing:
                by_member.setdefault(member, []).append(suspect)
        fixed = {suspect for tests in by_member.values() for suspect in representatives(tests)}
        taken = Counter(member for suspect in self._taken for member in suspect.differing)
        # Where a sample showed nothing at all, the rest will be the same, and must all be repeated anyway.
        growth = _GROWTH if any(map(self._knowledge.has_changed, by_member)) else LARGEST_BATCH
        wanted = {member: taken[member] * growth for member in self._open_members()}
        # A test that is evidence of a confirmed change is repeated only while it could alter the verdict.
        is_decided = self._knowledge.has_unexpected
        changed = set(filter(self._knowledge.has_changed, by_member))
        minor = {member for member in wanted if is_decided or self._knowledge.is_in_edited_file(member)}
        spare = {member: ALL_UP_TO - taken[member] if taken[member] else 0 for member in minor}
        # The cases of one test function are alike, so each function has a turn before any has a second.
        turns: Counter[str] = Counter()
        ranked = []
        for suspect in differing:
            function = suspect.id.partition("[")[0]
            turns[function] += 1
            ranked.append((turns[function], suspect))
        chosen = []
        for turn, suspect in sorted(ranked, key=lambda entry: (entry[0], entry[1].position)):
            may_pin = suspect.assertions_edited and turn <= ALL_UP_TO
            limits = wanted if changed.isdisjoint(suspect.differing) else ChainMap(spare, wanted)
            if may_pin or suspect in fixed or any(limits.get(member, 0) > 0 for member in suspect.differing):
                chosen.append(suspect)
                suspect.is_representative = may_pin or suspect in fixed
                for member in suspect.differing & wanted.keys():
                    wanted[member] -= 1
                for member in suspect.differing & spare.keys():
                    spare[member] -= 1
        return chosen
