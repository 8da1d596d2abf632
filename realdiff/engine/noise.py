"""Subtracts from a difference whatever also differs between runs of the base."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from realdiff.engine.difference import ABSENT, Difference, Ignored, Location, Structure
from realdiff.engine.outcomes import Reading
from realdiff.engine.redaction import text_of

Differ = Callable[[Reading, Reading, Structure, Ignored], list[Difference]]
_WORDS = re.compile(r"[\w.:+/=-]+|\s+|.", re.DOTALL)
_PIECES = re.compile(r"[\w.:+-]+|.")


@dataclass
class Signal:
    steady: list[Difference] = field(default_factory=list)
    """Seen in every run of the change."""
    fitful: list[Difference] = field(default_factory=list)
    """Seen in some, each with the number of them in `sightings`."""
    sightings: dict[Location, int] = field(default_factory=dict)
    varying: bool = False
    """The runs of the change disagree on a new value."""


class Noise:
    """What differs between the base's runs of one call."""

    def __init__(self, bases: Sequence[Reading], differ: Differ, structure: Structure) -> None:
        self._first, self._differ, self._structure = bases[0], differ, structure
        self._places: set[Location] = set()
        self._texts: dict[Location, list[str]] = {}
        varied: dict[Location, list[Difference]] = {}
        for other in bases[1:]:
            for difference in differ(bases[0], other, structure, None):
                varied.setdefault(difference.location, []).append(difference)
                before, after = _texts(difference)
                if before is not None and after is not None:
                    self._texts.setdefault(difference.location, [before]).append(after)
                else:
                    self._places.update(filter(None, (difference.location, difference.group)))
        self.patterns = {found[0].pattern for found in varied.values()}
        # Where two runs agree there are few values, so three can agree by luck in another call.
        self.coarse = {
            found[0].pattern for found in varied.values() if len({each.transition for each in found}) < len(bases) - 1
        }

    def subtracted_from(self, changes: Sequence[Reading]) -> Signal:
        signal, texts = Signal(), self._texts
        seen: dict[Location, list[Difference]] = {}
        for change in changes:
            for found in self._differ(self._first, change, self._structure, self._places):
                samples = texts.get(found.location)
                if not found.is_echo and (samples is None or _differs_beside_noise(samples, found)):
                    seen.setdefault(found.location, []).append(found)
        for location, sightings in seen.items():
            if len(sightings) >= len(changes):
                signal.steady.append(sightings[0])
                signal.varying |= location not in texts and len({each.transition for each in sightings}) > 1
            else:
                signal.fitful.append(sightings[0])
                signal.sightings[location] = len(sightings)
        return signal


def _texts(difference: Difference) -> tuple[str | None, str | None]:
    if difference.old is ABSENT or difference.new is ABSENT:
        return None, None
    return text_of(difference.old_value, difference.old), text_of(difference.new_value, difference.new)


def _differs_beside_noise(samples: list[str], difference: Difference) -> bool:
    """Whether a text differs in words that are the same in every run of the base, as in `order 8f3a: due 311`."""
    new = _texts(difference)[1]
    if new is None:
        return True
    rows, words = [_WORDS.findall(sample) for sample in samples], _WORDS.findall(new)
    if len({len(row) for row in rows}) > 1 or sorted(rows[0]) == sorted(rows[1]):
        return False
    columns = list(zip(*rows, strict=True))
    if len(words) == len(columns):
        return any(_word_differs(column, word) for column, word in zip(columns, words, strict=True))
    # Random bytes fall into words by chance, so the count says something only of mostly steady text.
    return sum(len(set(column)) == 1 for column in columns) > len(columns) * 0.6


def _word_differs(samples: Sequence[str], new: str) -> bool:
    """A path or a query may have one random piece among steady ones."""
    if len(set(samples)) == 1:
        return new != samples[0]
    rows = [_PIECES.findall(word) for word in (*samples, new)]
    if len({len(row) for row in rows}) > 1:
        return False
    return any(
        len(set(before)) == 1 and after != before[0] and len(after) > 1 for *before, after in zip(*rows, strict=True)
    )
