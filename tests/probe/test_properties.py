"""Seeded properties of spelling, varying and shrinking inputs."""

from random import Random

import pytest

from realdiff.probe.atoms import Constants
from realdiff.probe.doors import door_between
from realdiff.probe.shrinking import shrunk
from realdiff.probe.spelling import Speller
from realdiff.probe.stock import Stock
from realdiff.probe.terms import Term, literal
from realdiff.probe.variations import Variations

SEEDS = range(20)
PARAMETER = {
    "kind": "positional_or_keyword",
    "is_optional": False,
    "default": None,
    "is_hinted": False,
    "is_closed": False,
}
DESCRIPTION = {
    "member": "m.py::f",
    "form": "function",
    "signature": {"callee": "builtins:f", "parameters": [PARAMETER | {"name": "value"}]},
}
DOOR = door_between(DESCRIPTION, DESCRIPTION)


def call_with(value):
    return Term("call", "builtins:f", (Term("keyword", "value", (literal(value),)),))


def value_of(example):
    return eval(Speller(DOOR, "base").spell(example, bound=()).call, {"f": lambda value: value})


def stock_of(example, random):
    stock = Stock(DOOR, random)
    stock.add((), [example])
    return stock


@pytest.mark.parametrize("seed", SEEDS)
def test_variations_can_be_spelled_and_keep_their_types(seed):
    random = Random(seed)
    example = call_with([{"a": [1, 2]}, {"b'\n": [3]}])
    variations = Variations(stock_of(example, random), Constants([7, 0.5, 1e200], ['"\\', "\ud800"]), random)
    for _ in range(150):
        example, _ = variations.of(example)
        for table in value_of(example):
            assert all(type(key) is str and {*map(type, items)} <= {int} for key, items in table.items())


@pytest.mark.asyncio
@pytest.mark.parametrize("seed", SEEDS)
async def test_shrinking_ends_at_the_boundary(seed):
    random = Random(seed)
    boundary = random.randrange(1, 10**6)
    numbers = [random.randrange(-(10**6), 10**6) for _ in range(12)] + [boundary + random.randrange(10**7)]
    example = call_with(random.sample(numbers, len(numbers)))

    async def first_witness(examples):
        return next((each for each in examples if max(value_of(each), default=0) >= boundary), None)

    assert value_of(await shrunk(example, stock_of(example, random), first_witness)) == [boundary]
