"""Closes in on the numbers at which a call takes another branch, which no constant need spell out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from realdiff.probe.terms import Path, Term, atom

Route = frozenset[int]
_CUTS = 6
_MOST_FOR_A_BRANCH = 60


@dataclass
class _Line:
    """Examples that differ in one number alone."""

    example: Term
    path: Path
    routes: dict[float, Route] = field(default_factory=dict)


class Boundaries:
    def __init__(self) -> None:
        self._lines: dict[str, _Line] = {}
        self._news: dict[str, None] = {}
        self._spent: Counter[Route] = Counter()

    def note(self, example: Term, path: Path, route: Route) -> None:
        term = example
        for index in path:
            if index >= len(term.parts):
                return
            term = term.parts[index]
        if term.kind == "atom" and type(term.value) in (int, float) and abs(term.value) < 1e18:
            key = example.replaced(path, atom(type(term.value).__name__)).key
            self._lines.setdefault(key, _Line(example, path)).routes[term.value] = route
            self._news.pop(key, None)
            self._news[key] = None

    def next_cuts(self, most: int) -> Iterator[tuple[Term, Path]]:
        """The searches that are furthest along come first."""
        gaps = [gap for key in self._news for gap in self._gaps(self._lines[key])]
        self._news.clear()
        taken: set[Route] = set()
        for width, low, turn, line in sorted(gaps, key=lambda gap: (-len(gap[3].routes), gap[0])):
            if turn not in taken and self._spent[turn] < _MOST_FOR_A_BRANCH and len(taken) * _CUTS < most:
                taken.add(turn)
                self._spent[turn] += 1
                cuts = {round(low + width * cut / (_CUTS + 1)) for cut in range(1, _CUTS + 1)}
                yield from ((line.example.replaced(line.path, atom(type(low)(cut))), line.path) for cut in sorted(cuts))

    def _gaps(self, line: _Line) -> Iterator[tuple[float, float, Route, _Line]]:
        for low, high in pairwise(sorted(line.routes)):
            if high - low > 1 and (turn := line.routes[low] ^ line.routes[high]):
                yield high - low, low, turn, line
