"""The two versions under comparison."""

from typing import Literal

Side = Literal["base", "change"]
SIDES: tuple[Side, Side] = ("base", "change")


def other(side: Side) -> Side:
    return "change" if side == "base" else "base"
