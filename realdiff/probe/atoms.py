"""Small variations of numbers and text, which favour the constants of the edited code."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import Any

_NUMBERS = (0, 1, -1, 2, 3, 10, 100)
_FRACTIONS = (0.5, -0.5, 0.25, 0.1, 1.5, 2.5, 0.05, 0.005)
_CHARACTERS = "  \t\n-_.,:;/'\"0019aAzZé"
LONGEST = 1_100
_WORD = re.compile(r"(?P<digits>[0-9]{1,18})|(?P<letters>[^\W\d]+)|(?P<signs>[^\w\s]+)")
_MOST_WORDS, _MOST_EDITED, _EDITED_WEIGHT = 8, 6, 3


@dataclass
class Constants:
    """Those on edited lines are listed several times over."""

    numbers: list[float] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    edited: list[Any] = field(default_factory=list)

    def add_edited(self, values: list[Any]) -> None:
        self.edited += values
        self.add(values * _EDITED_WEIGHT)

    def add(self, values: Iterable[Any]) -> None:
        for value in values:
            if isinstance(value, str | bytes):
                self.texts.append(value if isinstance(value, str) else value.decode("latin-1"))
            elif type(value) in (int, float) and abs(value) < 1e300:
                self.numbers.append(value)

    def near(self, like: Any) -> list[Any]:
        """The constants and their neighbours, in the type of `like`."""
        if isinstance(like, str | bytes):
            sized = ["a" * size for size in self.sizes()]
            return [_typed(text, like) for text in dict.fromkeys([*self.texts, "", *sized])]
        if type(like) not in (int, float):
            return [not like] if isinstance(like, bool) else []
        steps = (0, 1, -1) if isinstance(like, int) else (0, 1, -1, 0.01, -0.01)
        around = [number + step for number in dict.fromkeys([*self.numbers, 0]) for step in steps]
        return list(dict.fromkeys(_typed(number, like) for number in [*around, *(-each for each in self.numbers)]))

    def within(self, text: str) -> Iterator[str]:
        """Text that is to be parsed, with one word replaced by an edited constant of its kind, or by zero."""
        edited = list(dict.fromkeys(self.edited))
        numbers = [each for each in edited if type(each) is int and 0 < each < 10**18][:_MOST_EDITED]
        texts = [each for each in edited if isinstance(each, str) and each][:_MOST_EDITED]
        spelled = [(str(each), "digits") for each in [0, *numbers]]
        spelled += [(each, found.lastgroup or "") for each in texts if (found := _WORD.fullmatch(each))]
        for word in islice(_WORD.finditer(text), _MOST_WORDS):
            for new in (new for new, kind in spelled if kind == word.lastgroup):
                width = len(word[0]) * (word.lastgroup == "digits")
                yield text[: word.start()] + new.zfill(width) + text[word.end() :]
        yield from (each + text for each in texts)

    def sizes(self) -> list[int]:
        whole = dict.fromkeys(int(number) for number in self.numbers if 0 < number < LONGEST and number % 1 == 0)
        return [size + step for size in whole for step in (0, 1, -1)]


def varied(value: Any, constants: Constants, random: Random) -> Any:
    if isinstance(value, bool):
        return not value
    if isinstance(value, str | bytes):
        text = value if isinstance(value, str) else value.decode("latin-1")
        return _typed(_text(text, constants, random)[: max(len(text), LONGEST)], value)
    if value is None or not abs(value) < 1e300:
        return value
    return _typed(_number(value, constants, random), value)


def _typed(value: Any, like: Any) -> Any:
    if isinstance(like, bytes):
        return value.encode("latin-1", "replace")
    if isinstance(like, str):
        return value
    if not math.isfinite(value):
        return like
    # Adding zero turns -0.0, which hardly any function is meant for, into 0.0.
    return float(value) + 0.0 if isinstance(like, float) else round(value)


def _number(value: float, constants: Constants, random: Random) -> float:
    one, other = (random.choice(constants.numbers or _NUMBERS) for _ in range(2))
    step, fraction = random.choice((0, 0, 1, -1)), random.choice(_FRACTIONS)
    choices = [
        *(one + step, one + step, -one + step, random.choice(_NUMBERS), random.randint(-3, 12)),
        *(value + 1, value - 1, -value, value * 2, value / 2, value * 10, value + random.randint(-20, 20)),
        *(one * random.randint(2, 12) + step, one + other + step, random.randint(0, 10 ** random.randint(2, 4))),
        *((one * other + step, value * one) if abs(one) <= 1_024 >= abs(other) else ()),
        *((value + fraction, fraction, round(value), round(one + fraction, 6)) if isinstance(value, float) else ()),
    ]
    return random.choice(choices)


def _text(text: str, constants: Constants, random: Random) -> str:
    if random.random() < 0.25 and (reworded := list(constants.within(text))):
        return random.choice(reworded)
    piece = random.choice(constants.texts if constants.texts and random.random() < 0.6 else _CHARACTERS)
    if len(piece) > 3 and random.random() < 0.3:
        piece = random.choice(piece)
    start = random.randint(0, len(text))
    end = min(start + random.choice((1, 1, 2, 4, 12)), len(text))
    head, middle, tail = text[:start], text[start:end], text[end:]
    size = random.choice(constants.sizes() or (1, 2))
    choices = [
        *(piece, piece + text, text + piece, head + piece + middle + tail, head + piece + tail, head + piece),
        *(head + tail, head, middle + tail, head + middle * 2 + tail, head + middle.swapcase() + tail),
        random.choice(("", text.upper(), text.lower(), text.title(), text * 2, f" {text} ", piece + text + piece)),
        ((text or "a") * size)[:size],
        _with_other_number(text, constants, random),
    ]
    return random.choice(choices)


def _with_other_number(text: str, constants: Constants, random: Random) -> str:
    """Text that is to be parsed has its boundaries in the numbers that it spells."""
    numbers = list(re.finditer(r"[0-9]{1,18}", text))
    if not numbers:
        return text + str(round(_number(1, constants, random)))
    found = random.choice(numbers)
    new = str(abs(round(_number(int(found[0]), constants, random))))
    return text[: found.start()] + new.zfill(len(found[0]) * found[0].startswith("0")) + text[found.end() :]
