import gc
import weakref

import pytest

from tests.support.random_values import random_value
from tests.support.tracer import encoded, read

SEEDS = range(300)
HOOKS = """__repr__ __str__ __eq__ __hash__ __len__ __iter__ __bool__ __getattribute__ __getitem__ __reduce_ex__
__index__ __float__ __lt__ __reversed__ __contains__ keys values items copy""".split()


def test_equal_values_read_the_same():
    assert [seed for seed in SEEDS if encoded(value=random_value(seed)) != encoded(value=random_value(seed))] == []


def test_one_altered_leaf_reads_differently():
    same = [seed for seed in SEEDS if encoded(value=random_value(seed)) == encoded(value=random_value(seed, True))]
    assert same == []


def test_reading_alters_nothing():
    for seed in SEEDS:
        value = random_value(seed)
        assert not read(value=value).partial
        assert value == random_value(seed)


@pytest.mark.parametrize("base", [object, list, tuple, dict, set, frozenset, str, bytes, int, float, Exception])
def test_no_code_of_the_subject_runs(base):
    ran = []

    def spy(name):
        return lambda *arguments: ran.append(name) or 0

    meta = type("Meta", (type,), {name: spy(name) for name in ("__eq__", "__hash__", "__repr__", "__getattr__")})
    namespace = {name: spy(name) for name in HOOKS} | {name: property(spy(name)) for name in ("__class__", "size")}
    value = meta("Spy", (base,), namespace)()
    holders = [value, {value: value}, {value, 1}, type(value)]
    ran.clear()
    read(value=holders)
    assert ran == []


def test_nothing_is_kept_alive():
    class Thing:
        pass

    thing = Thing()
    alive, class_alive = weakref.ref(thing), weakref.ref(Thing)
    result = read(value=[{"thing": thing}])
    del thing, Thing
    assert alive() is None
    gc.collect()
    assert class_alive() is None
    assert not result.partial


def test_a_set_reads_the_same_in_any_order():
    class Peer:
        def __init__(self, number):
            self.number = number

    assert encoded(value={Peer(n) for n in range(30)}) == encoded(value={Peer(n) for n in reversed(range(30))})


def test_a_cycle_is_read_whole():
    cycle = []
    cycle.append({"back": cycle})
    assert (read(value=cycle).partial, len(read(value=cycle).nodes)) == (0, 3)


@pytest.mark.parametrize(
    "value", [[[n] for n in range(5000)], "x" * 10**6, map(abs, [1])], ids=["wide", "long", "opaque"]
)
def test_what_is_not_read_is_marked(value):
    result = read(50, value=value)
    assert result.partial
    assert len(result.nodes) < 100
