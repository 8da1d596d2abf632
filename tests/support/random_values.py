"""Seeded random values, each with a twin that differs in exactly one leaf."""

from collections import deque, namedtuple
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from random import Random
from types import SimpleNamespace

Pair = namedtuple("Pair", "left right")


@dataclass(slots=True)
class Slotted:
    left: object
    right: object


class Stack(list):
    pass


_LEAVES = [int, lambda n: n / 7, str, Decimal, date.fromordinal, lambda n: {n, "member"}]
_CONTAINERS = [
    list,
    tuple,
    deque,
    Stack,
    lambda items: {f"field{position}": item for position, item in enumerate(items)},
    lambda items: {(position, "at"): item for position, item in enumerate(items)},
    lambda items: SimpleNamespace(first=items[0], rest=items[1:]),
    lambda items: Pair(items[0], items[1:]),
    lambda items: Slotted(items[0], items[1:]),
]


def random_value(seed: int, altered: bool = False, depth: int = 4) -> object:
    random = Random(seed)
    if depth == 0 or random.random() < 0.2:
        return random.choice(_LEAVES)(random.randrange(1, 1000) + 1000 * altered)
    size = random.randint(1, 3)
    chosen = random.randrange(size)
    items = [random_value(random.getrandbits(32), altered and n == chosen, depth - 1) for n in range(size)]
    return random.choice(_CONTAINERS)(items)
