"""Makes a witness as simple as it can be while it still shows the difference."""

import math
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

from realdiff.probe.stock import Stock
from realdiff.probe.terms import Site, Term, atom, sites, unique, weight

FirstWitness = Callable[[list[Term]], Awaitable[Term | None]]
_MOST_ROUNDS, _BATCH, _MOST_TRIED = 300, 60, 6_000


async def shrunk(example: Term, stock: Stock, first_witness: FirstWitness) -> Term:
    tried = {example.key}
    for _ in range(_MOST_ROUNDS):
        limit, found = weight(example), None
        candidates = [each for each in unique(simpler(example, stock)) if each.key not in tried]
        candidates = [each for own, each in sorted((weight(each), each) for each in candidates) if own < limit]
        while candidates and not found and len(tried) < _MOST_TRIED:
            batch, candidates = candidates[:_BATCH], candidates[_BATCH:]
            found = await first_witness(batch)
            tried.update(each.key for each in batch[: batch.index(found) + 1 if found else None])
        if found is None:
            break
        example = found
    return example


def simpler(example: Term, stock: Stock) -> Iterator[Term]:
    """Examples one step simpler, within what the variations could have made."""
    found = list(sites(example))
    for site in found:
        yield from (example.replaced(site.path, term) for term in _simpler_part(site, stock))
    # Two equal values may matter only while they are equal.
    twins: dict[str, list[Site]] = {}
    for site in (site for site in found if site.term.kind == "atom"):
        twins.setdefault(site.term.key, []).append(site)
    for group in (group for group in twins.values() if len(group) > 1):
        for value in _simpler_atoms(group[0].term.value):
            candidate = example
            for site in group:
                candidate = candidate.replaced(site.path, atom(value))
            yield candidate


def _simpler_part(site: Site, stock: Stock) -> Iterator[Term]:
    term = site.term
    if term.kind == "atom":
        yield from map(atom, _simpler_atoms(term.value))
    elif site.path:
        yield from sorted(stock.at(site.place), key=weight)[: None if term.kind == "fixed" else 3]
    if term.kind in ("call", "step"):
        omitted = (argument for argument in term.parts if stock.may_omit(term, argument))
        yield from (term.having(each for each in term.parts if each is not argument) for argument in omitted)
    elif term.kind == "after":
        yield from (term.having((term.parts[0], *rest)) if rest else term.parts[0] for rest in _less(term.parts[1:]))
    elif stock.may_resize(site.place, term):
        yield from map(term.having, _less(term.parts))


def _less(items: Any) -> Iterator[Any]:
    """Without all, without a half, without a quarter, and so on down to one."""
    size = len(items)
    while size:
        yield from (items[:start] + items[start + size :] for start in range(0, len(items), size)[:32])
        size //= 2


def _simpler_atoms(value: Any) -> Iterator[Any]:
    if isinstance(value, str | bytes):
        plain: Any = "a" if isinstance(value, str) else b"a"
        yield from _less(value)
        yield plain * len(value)
        yield from ["0", "1"] if isinstance(value, str) and value.isdecimal() else ()
        yield from (value[:index] + plain + value[index + 1 :] for index in range(min(len(value), 32)))
    elif isinstance(value, bool):
        yield False
    elif value is not None and abs(value) < math.inf:
        kind, whole = type(value), int(value)
        yield from (kind(0), kind(1), abs(value))
        yield from (round(value, digits) + 0 for digits in range(4) if kind is float)
        sign = 1 if whole > 0 else -1
        yield from (kind(whole - sign * (abs(whole) >> shift)) for shift in range(1, min(whole.bit_length(), 64) + 1))
        yield from (kind(small) for small in range(2, min(abs(whole), 12)))
