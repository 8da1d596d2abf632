"""Names the collected tests the same way in every run, and picks those that this run is to execute."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from hashlib import sha256
from typing import Protocol


class Wanted(Protocol):
    """A plan's selection."""

    @property
    def only(self) -> Collection[str] | None: ...
    @property
    def company(self) -> bool: ...
    @property
    def skip(self) -> Collection[str]: ...
    @property
    def shard(self) -> int: ...
    @property
    def shards(self) -> int: ...
    @property
    def assigned(self) -> dict[str, int]: ...


class Test:
    __slots__ = ("id", "position", "slot")

    def __init__(self, name: str, slot: str, position: int = -1) -> None:
        self.id, self.slot, self.position = name, slot, position


def select(plan: Wanted, names: Iterable[str], normalise: Callable[[str], str]) -> list[Test | None]:
    """One entry for each name: the test, if it is to run."""
    repeats: Counter[str] = Counter()
    cases: Counter[str] = Counter()
    tests: list[Test] = []
    for name in map(normalise, names):
        function = name.partition("[")[0]
        repeats[name] += 1
        cases[function] += 1
        # The slot finds a test again whose id holds a parameter that differs from run to run.
        unique = name if repeats[name] == 1 else f"{name} ({repeats[name]})"
        test = Test(unique, f"{function}[#{cases[function]}]", len(tests))
        if plan.only is not None and test.slot in plan.only:
            test.id = test.slot
        tests.append(test)
    named = [plan.only is None or test.id in plan.only for test in tests]
    if plan.company:
        last = max((position for position, is_named in enumerate(named) if is_named), default=-1)
        named[:last] = [True] * max(last, 0)
    return [test if is_named and _is_ours(plan, test) else None for test, is_named in zip(tests, named, strict=True)]


def _is_ours(plan: Wanted, test: Test) -> bool:
    if not plan.skip and plan.shards == 1:
        return True
    key = _key(test.id)
    if key in plan.skip:
        return False
    return plan.shard == plan.assigned.get(key, int(_key(test.slot), 16)) % plan.shards


def _key(name: str) -> str:
    return sha256(name.encode()).hexdigest()[:16]
