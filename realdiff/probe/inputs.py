"""Chooses the next inputs for one door: known ones first, then variations of those that took new branches."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from random import Random

from realdiff.probe.atoms import Constants
from realdiff.probe.boundaries import Boundaries, Route
from realdiff.probe.doors import Door
from realdiff.probe.stock import Stock
from realdiff.probe.terms import Path, Term, weight
from realdiff.probe.variations import Variations

Proposal = tuple[Term, Path]
_ATTEMPTS = 6
_MOST_FOR_A_ROUTE, _MOST_SWEPT = 3, 12
_FRESH_SHARE = 0.12


class Inputs:
    def __init__(self, door: Door, stock: Stock, recorded: list[Term], constants: Constants, random: Random) -> None:
        self._door, self._stock, self._random = door, stock, random
        self._variations, self._boundaries = Variations(stock, constants, random), Boundaries()
        self._recorded = iter([(example, ()) for example in recorded])
        self._sweeps: list[Iterator[Proposal]] = []
        self._swept = 0
        self._paths: dict[str, Path] = {}
        """Every example so far, with where it differs from the one that it was made from."""
        self._routes: dict[Route, list[Term]] = {}
        self._reaching: set[Route] = set()
        self._rejected: list[Term] = []

    def take(self, count: int) -> list[Term]:
        """Fewer, or none, once there are hardly any new ones."""
        batch = self._new(self._boundaries.next_cuts(count // 4), count)
        batch += self._new(self._recorded, count * (1 + (not self._routes)) // 2 - len(batch))
        batch += self._new(self._sweep(), (count - len(batch)) // 2)
        return batch + self._new(islice(self._random_ones(), count * _ATTEMPTS), count - len(batch))

    def learn(self, example: Term, route: Route | None, reaches_edit: bool) -> None:
        """No route means that the example led nowhere, or was too slow to be worth varying."""
        if route is None:
            self._rejected = [*self._rejected[-20:], example]
            return
        self._boundaries.note(example, self._paths.get(example.key, ()), route)
        known = self._routes.setdefault(route, [])
        if reaches_edit:
            self._reaching.add(route)
        if not known and (reaches_edit or not self._reaching) and self._swept < _MOST_SWEPT:
            self._swept += 1
            self._sweeps.append(_in_turns(self._variations.at_constants(example)))
        # The simplest is kept, beside a changing few for variety.
        known.append(example)
        if len(known) > _MOST_FOR_A_ROUTE:
            known.sort(key=weight)
            del known[self._random.randrange(1, len(known))]

    def _new(self, proposals: Iterable[Proposal], most: int) -> list[Term]:
        batch: list[Term] = []
        for example, path in proposals if most > 0 else ():
            if (key := example.key) not in self._paths:
                self._paths[key] = path
                batch.append(example)
                if len(batch) == most:
                    break
        return batch

    def _sweep(self) -> Iterator[Proposal]:
        while self._sweeps:
            sweep = self._sweeps.pop(0)
            if proposal := next(sweep, None):
                self._sweeps.append(sweep)
                yield proposal

    def _random_ones(self) -> Iterator[Proposal]:
        random, routes = self._random, list(self._routes)
        weights = [1 + 4 * (route in self._reaching) for route in routes]
        while True:
            example = None
            if not routes or random.random() < _FRESH_SHARE:
                example = self._stock.call_of(self._door.signature, share=random.choice((0, 0.3, 0.7)))
                if example and (not self._rejected or random.random() < 0.5):
                    yield example, ()
                    continue
            if example is None and not (routes or self._rejected):
                return
            example = example or random.choice(
                self._routes[random.choices(routes, weights)[0]] if routes else self._rejected
            )
            path: Path = ()
            for _ in range(random.choice((1, 1, 1, 2, 2, 3, 4))):
                example, path = self._variations.of(example)
            yield example, path


def _in_turns(streams: Iterable[Iterator[Proposal]]) -> Iterator[Proposal]:
    return filter(None, chain.from_iterable(zip_longest(*streams)))
