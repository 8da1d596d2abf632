"""Dates for code that asks what day it is. Its boundaries lie at a distance from today, where no fixed date stays."""

from collections.abc import Iterator

from realdiff.probe.doors import Door
from realdiff.probe.stock import Stock
from realdiff.probe.terms import Term, atom, sites

_DAYS = (0, 1, -1, 30, -30, 4_000, -4_000)


def around_today(stock: Stock, door: Door, recorded: list[Term]) -> Iterator[Term]:
    """Examples with such a date in each place that takes one. The number of days is varied like any other."""
    done = set()
    for example in filter(None, [*recorded, stock.call_of(door.signature, share=0)]):
        for site in sites(example):
            if (site.term.kind, site.term.value) == ("call", "datetime:date") and site.place not in done:
                done.add(site.place)
                yield from (example.replaced(site.path, _today_plus(days)) for days in _DAYS)


def _today_plus(days: int) -> Term:
    distance = Term("call", "datetime:timedelta", (Term("positional", "0", (atom(days),)),))
    return Term("sum", None, (Term("fixed", None, (Term("call", "datetime:date.today"),)), distance))
