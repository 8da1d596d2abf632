"""Lengths of time as people type them: 90s, 5m, 12h, 1.5d."""

import re
from datetime import timedelta

from realdiff.errors import RefusalError

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_LONGEST = timedelta(days=36500)


def parse_duration(text: str) -> timedelta:
    match = re.fullmatch(r"([0-9]+(?:\.[0-9]*)?|\.[0-9]+) ?([smhd])", text.strip().lower())
    if not match:
        raise RefusalError(f"{text!r} is not a duration.", "Give a number and a unit: 90s, 5m, 12h or 1.5d.")
    seconds = float(match[1]) * _SECONDS[match[2]]
    if seconds > _LONGEST.total_seconds():
        raise RefusalError(f"The duration {text!r} is too long.", f"Give at most {_LONGEST.days}d.")
    return timedelta(seconds=seconds)
