"""Chooses which of the tests that differed are repeated next. None is dismissed without being repeated."""

from collections import Counter
from collections.abc import Callable

from realdiff.engine.survey import Suspect

ALL_UP_TO = 12
_FIRST_SAMPLE = 4
_GROWTH = 8
LARGEST_BATCH = 2_000


class Sampler:
    def __init__(self, is_accounted_for: Callable[[str], bool], takes_all: bool) -> None:
        self._is_accounted_for, self._takes_all = is_accounted_for, takes_all
        self.pending: list[Suspect] = []
        self._taken: Counter[str] = Counter()
        self._total = 0

    def _open_members(self) -> set[str]:
        members = {member for suspect in self.pending for member in suspect.differing}
        return {member for member in members if not self._is_accounted_for(member)}

    def has_news(self) -> bool:
        """Whether a member differs that no repeated test has spoken for."""
        return any(member not in self._taken for member in self._open_members())

    def take(self) -> tuple[list[Suspect], list[Suspect]]:
        """The tests to record, and those whose result alone needs another look."""
        differing = [suspect for suspect in self.pending if suspect.differing]
        if self._takes_all or self._total + len(differing) <= ALL_UP_TO:
            recorded = differing[:LARGEST_BATCH]
        else:
            recorded = self._sample(differing)
        self._total += len(recorded)
        self._taken.update(member for suspect in recorded for member in suspect.differing)
        chosen = set(recorded)
        doubtful = [suspect for suspect in self.pending if suspect not in chosen and suspect.needs_recheck]
        self.pending = [suspect for suspect in differing if suspect not in chosen]
        for suspect in doubtful:
            suspect.needs_recheck = False
        return recorded, doubtful

    def _sample(self, differing: list[Suspect]) -> list[Suspect]:
        wanted = {member: max(_FIRST_SAMPLE, self._taken[member] * _GROWTH) for member in self._open_members()}
        # The cases of one test function are alike, so each function has a turn before any has a second.
        turns: Counter[str] = Counter()
        ranked = []
        for position, suspect in enumerate(differing):
            function = suspect.id.partition("[")[0]
            turns[function] += 1
            ranked.append((suspect.is_in_doubt, turns[function], position, suspect))
        chosen = []
        for _, turn, _, suspect in sorted(ranked, key=lambda entry: entry[:3]):
            may_pin = suspect.assertions_edited and turn <= ALL_UP_TO
            if may_pin or any(wanted.get(member, 0) > 0 for member in suspect.differing):
                chosen.append(suspect)
                for member in suspect.differing & wanted.keys():
                    wanted[member] -= 1
        return chosen[:LARGEST_BATCH]
