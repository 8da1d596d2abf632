"""Subtracts from a difference whatever also differs between runs of the base."""

import re
from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import dataclass, field

from realdiff.engine.difference import Difference, Location, Structure
from realdiff.engine.outcomes import Reading

Differ = Callable[[Reading, Reading, Structure, Container[Location]], list[Difference]]
_WORDS = re.compile(r"[\w.:+/=-]+|\s+|.", re.DOTALL)


@dataclass
class Signal:
    steady: list[Difference] = field(default_factory=list)
    """Seen in every run of the change."""
    fitful: list[Difference] = field(default_factory=list)
    """Seen in some, each with the number of them in `sightings`."""
    sightings: dict[Location, int] = field(default_factory=dict)
    varying: bool = False
    """The runs of the change disagree on a new value."""
    noise: set[tuple[Hashable, ...]] = field(default_factory=set)
    """The patterns of the paths that vary on the base."""


def subtract(bases: Sequence[Reading], changes: Sequence[Reading], differ: Differ, structure: Structure) -> Signal:
    first, signal = bases[0], Signal()
    noisy: set[Location] = set()
    texts: dict[Location, list[str]] = {}
    for other in bases[1:]:
        for difference in differ(first, other, structure, ()):
            signal.noise.add(difference.pattern)
            if type(difference.old) is str and type(difference.new) is str:
                texts.setdefault(difference.location, [difference.old]).append(difference.new)
            else:
                noisy.update(filter(None, (difference.location, difference.group)))
    seen: dict[Location, list[Difference]] = {}
    for change in changes:
        for difference in differ(first, change, structure, noisy):
            if difference.location not in texts or _differs_beside_noise(texts[difference.location], difference.new):
                seen.setdefault(difference.location, []).append(difference)
    for location, sightings in seen.items():
        if len(sightings) >= len(changes):
            signal.steady.append(sightings[0])
            signal.varying |= location not in texts and len({each.transition for each in sightings}) > 1
        else:
            signal.fitful.append(sightings[0])
            signal.sightings[location] = len(sightings)
    return signal


def _differs_beside_noise(samples: list[str], new: object) -> bool:
    """Whether a text differs in words that are the same in every run of the base, as in `order 8f3a: due 311`."""
    if type(new) is not str:
        return new != []
    rows, words = [_WORDS.findall(sample) for sample in samples], _WORDS.findall(new)
    if len({len(row) for row in rows}) > 1 or sorted(rows[0]) == sorted(rows[1]):
        return False
    stable = [index for index, column in enumerate(zip(*rows, strict=True)) if len(set(column)) == 1]
    if len(words) == len(rows[0]):
        return any(words[index] != rows[0][index] for index in stable)
    # Random text may be split differently by chance, so only what comes before it can be trusted.
    lead = next((index for index, position in enumerate(stable) if index != position), len(stable))
    return words[:lead] != rows[0][:lead] or len(stable) > len(rows[0]) * 0.75
