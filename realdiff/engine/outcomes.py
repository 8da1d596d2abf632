"""Compares the inputs, outcomes and effects of two calls of one member."""

from collections.abc import Hashable
from functools import cached_property

from realdiff.engine.difference import ABSENT, Comparison, Difference, Ignored, Path, Structure
from realdiff.engine.values import Item, Value
from realdiff.trace.events import Call

ENDINGS = ("return", "raise")
GLOBAL = "global "
Roots = list[tuple[str, Item, Item]]


class Reading:
    """A call with its values parsed on demand."""

    def __init__(self, call: Call) -> None:
        self.call = call

    @cached_property
    def inputs(self) -> Value:
        return Value(self.call.inputs)

    @cached_property
    def outcome(self) -> Value:
        return Value(self.call.outcome)

    @cached_property
    def effects(self) -> Value:
        return Value(self.call.effects)

    @cached_property
    def yields(self) -> list[Value]:
        return [Value(encoded) for encoded in self.call.yields]

    @property
    def ending(self) -> str:
        """Empty for a generator that was abandoned, or a call that outlived its test."""
        keys = self.outcome.root.keys
        return keys[0] if keys and keys[0] in ENDINGS else ""


def input_differences(old: Reading, new: Reading, structure: Structure, noise: Ignored) -> list[Difference]:
    if old.call.in_ == new.call.in_ or None in (old.call.in_, new.call.in_):
        return []
    pairs = _parameters(dict(old.inputs.root.entries()), dict(new.inputs.root.entries()))
    return Comparison("inputs", old.inputs, new.inputs, structure, noise).of_roots(pairs)


def outcome_differences(old: Reading, new: Reading, structure: Structure, noise: Ignored) -> list[Difference]:
    if old.call.out == new.call.out or not (old.call.outcome and new.call.outcome):
        return []
    found = _yield_differences(old, new, structure, noise)
    if old.ending and new.ending and not old.outcome.equals(new.outcome):
        before, after = dict(old.outcome.root.entries()), dict(new.outcome.root.entries())
        result, other = before.pop(old.ending), after.pop(new.ending)
        if old.ending == new.ending:
            pairs = [(old.ending, result, other), *_parameters(before, after)]
            found += Comparison("outcome", old.outcome, new.outcome, structure, noise).of_roots(pairs)
        elif (location := ("outcome", 0, old.ending)) not in (noise or ()):
            path: Path = (None, ("field", f"{old.ending}>{new.ending}", old.outcome, 0))
            found.append(Difference(location, path, "value", old.outcome, result, new.outcome, other))
    if old.call.seed or new.call.seed:
        found += effect_differences(old, new, structure, noise)
    return found


def effect_differences(old: Reading, new: Reading, structure: Structure, noise: Ignored) -> list[Difference]:
    if old.effects.equals(new.effects) or not (old.call.seed == new.call.seed or old.call.helper):
        return []
    before, after = dict(old.effects.root.entries()), dict(new.effects.root.entries())
    pairs = [
        (name, before.get(name, ABSENT), after.get(name, ABSENT))
        for name in sorted({*before, *after})
        if not (name.startswith(GLOBAL) and name.removeprefix(GLOBAL).rpartition(".")[2] in structure.names)
    ]
    found = Comparison("effects", old.effects, new.effects, structure, noise).of_roots(pairs)
    carried = _carried_in(old, new, structure) if found else set()
    return [difference for difference in found if difference.pattern not in carried]


def _carried_in(old: Reading, new: Reading, structure: Structure) -> set[Hashable]:
    """Where the globals that both calls wrote differed already."""
    return {
        difference.pattern
        for before in map(Value, old.call.replaced)
        for after in map(Value, new.call.replaced)
        if (keys := before.root.keys) and keys == after.root.keys
        for difference in Comparison("", before, after, structure, ()).of_roots(
            [(keys[0], before.root.items[0], after.root.items[0])]
        )
    }


def _yield_differences(old: Reading, new: Reading, structure: Structure, noise: Ignored) -> list[Difference]:
    """How far a generator is run is its consumer's choice, until the generator itself ends."""
    found = []
    for number, (before, after) in enumerate(zip(old.yields, new.yields, strict=False)):
        if not before.equals(after):
            pairs = [(f"yield {number + 1}", before.root.items[0], after.root.items[0])]
            found += Comparison(("yield", number), before, after, structure, noise).of_roots(pairs)
    shorter, longer = sorted((old, new), key=lambda reading: len(reading.yields))
    number = len(shorter.yields)
    if number < len(longer.yields) and shorter.ending and ("yield", 0, "count") not in (noise or ()):
        extra = longer.yields[number]
        items = (ABSENT, extra.root.items[0]) if shorter is old else (extra.root.items[0], ABSENT)
        path: Path = (None, ("field", f"yield {number + 1}", extra, 0))
        found.append(Difference(("yield", 0, "count"), path, "presence", extra, items[0], extra, items[1]))
    return found


def _parameters(before: dict[str, Item], after: dict[str, Item]) -> Roots:
    """By name; renamed ones by position. One that only a side has is structure."""
    pairs = [(name, item, after[name]) for name, item in before.items() if name in after]
    if len(before) == len(after):
        pairs += [
            (old, before[old], after[new])
            for old, new in zip(before, after, strict=True)
            if old not in after and new not in before
        ]
    return pairs
