"""Makes new inputs from known ones, by changes that keep each value's type."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from random import Random

from realdiff.probe.atoms import Constants, varied
from realdiff.probe.stock import Stock
from realdiff.probe.terms import RECEIVER, Path, Site, Term, atom, sites

_MOST_STEPS, _LARGEST_COLLECTION = 16, 300


class Variations:
    def __init__(self, stock: Stock, constants: Constants, random: Random) -> None:
        self._stock, self._constants, self._random = stock, constants, random

    def at_constants(self, example: Term) -> Iterator[Iterator[tuple[Term, Path]]]:
        """For each part of the example, the examples that have a constant there, or that many elements."""
        for site in sites(example):
            yield self._at_constants(example, site)

    def _at_constants(self, example: Term, site: Site) -> Iterator[tuple[Term, Path]]:
        if site.term.kind == "atom":
            plain = _plain(site)
            near = [*(self._constants.within(plain) if isinstance(plain, str) else ()), *self._constants.near(plain)]
            values = (atom(str(each) if _is_decimal(site) else each) for each in near)
        elif self._stock.may_resize(site.place, site.term):
            values = (self._resized(site, size) for size in [0, 1, *self._constants.sizes()])
        else:
            return
        yield from ((example.replaced(site.path, value), site.path) for value in values)

    def of(self, example: Term) -> tuple[Term, Path]:
        """A variation, and where it differs."""
        found = list(sites(example))
        # A large argument must not starve the small ones.
        sizes = Counter(site.path[:1] for site in found)
        (site,) = self._random.choices(found, [1 / sizes[site.path[:1]] for site in found])
        return example.replaced(site.path, self._varied(site, found) or site.term), site.path

    def _varied(self, site: Site, others: list[Site]) -> Term | None:
        term, random, chance = site.term, self._random, self._random.random()
        if site.path and (chance < 0.2 or term.kind in ("fixed", "name", "code") or term == atom(None)):
            return self._stock.pick(site.place)
        if term.kind == "atom":
            if _is_decimal(site):
                return atom(str(round(varied(_plain(site), self._constants, random), 6)))
            if chance < 0.35:
                return self._related(term, random.choice(others).term)
            return atom(varied(term.value, self._constants, random))
        if term.kind == "after" or (site.place == RECEIVER and len(site.path) == 2 and chance < 0.6):
            return self._with_other_steps(site)
        if term.kind in ("call", "step"):
            return self._with_other_arguments(term)
        return self._with_other_elements(site) if self._stock.may_resize(site.place, term) else None

    def _related(self, term: Term, other: Term) -> Term | None:
        """Many boundaries lie where one argument meets another, or its length."""
        if other.kind == "atom" and type(other.value) is type(term.value):
            return other
        if type(term.value) is int:
            size = len(other.value) if other.kind == "atom" and isinstance(other.value, str) else len(other.parts)
            return atom(size + self._random.choice((0, 0, 1, -1)))
        return None

    def _with_other_arguments(self, call: Term) -> Term | None:
        omissions = [
            call.having(each for each in call.parts if each is not argument)
            for argument in call.parts
            if self._stock.may_omit(call, argument)
        ]
        additions = [call.having((*call.parts, argument)) for argument in self._stock.other_arguments(call)]
        return self._random.choice([*omissions, *additions, *additions] or [call])

    def _with_other_steps(self, site: Site) -> Term | None:
        made, *steps = site.term.parts if site.term.kind == "after" else [site.term]
        index = self._random.randint(0, len(steps))
        step = self._stock.step() if site.place == RECEIVER else self._stock.pick((*site.place, "step"))
        choices = [steps[:index], steps[:index] + steps[index + 1 :]] if steps else []
        if step and len(steps) < _MOST_STEPS:
            choices += [[*steps, step], [*steps[:index], step, *steps[index:]], [*steps, step, step]]
        steps = self._random.choice(choices or [steps])
        return Term("after", None, (made, *steps)) if steps else made

    def _with_other_elements(self, site: Site) -> Term:
        parts, random = list(site.term.parts), self._random
        index = random.randint(0, len(parts))
        head, rest, new = parts[:index], parts[index:], self._new_elements(site, 1)
        choices = [head, rest, head + rest[1:], head + new + rest, parts + new, head + rest[:1] + rest, parts[::-1]]
        if random.random() < 0.2:
            return self._resized(site, random.choice([0, 1, 2, *self._constants.sizes()]))
        return site.term.having(random.choice([*choices, random.sample(parts, len(parts))]))

    def _resized(self, site: Site, size: int) -> Term:
        parts = site.term.parts[:size]
        return site.term.having((*parts, *self._new_elements(site, min(size, _LARGEST_COLLECTION) - len(parts))))

    def _new_elements(self, site: Site, count: int) -> list[Term]:
        known = [*site.term.parts, *self._stock.at((*site.place, "0" if site.term.kind == "tuple" else "item"))]
        chosen = self._random.choices(known, k=max(count, 0)) if known else []
        return chosen if site.term.kind in ("list", "tuple") else list(map(self._distinct, chosen))

    def _distinct(self, element: Term) -> Term:
        """A set or a dict grows only by what it does not hold yet."""
        if element.kind == "pair":
            return element.having((self._distinct(element.parts[0]), element.parts[1]))
        is_varied = element.kind == "atom" and self._random.random() < 0.7
        return atom(varied(element.value, self._constants, self._random)) if is_varied else element


def _is_decimal(site: Site) -> bool:
    return site.place == ("Decimal", "0")


def _plain(site: Site) -> object:
    """A decimal is written as text, and varied as a number."""
    try:
        return float(Decimal(site.term.value)) if _is_decimal(site) else site.term.value
    except (InvalidOperation, ValueError):
        return 0.0
