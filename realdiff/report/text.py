"""Makes users' text safe for a terminal or a CI log, and names things briefly."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from realdiff.findings import Cause, Frame, ValueDifference

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub obeys `::` at the start of a line; it and Azure obey `##[` and `##vso[` anywhere.
_INLINE_COMMAND = r"(?<=#)#(?=(?:vso)?\[)"
_LOG_COMMAND = re.compile(rf"{_INLINE_COMMAND}|^(\s*):(?=:)", re.IGNORECASE)
# A raw newline in JSON is layout.
_UNSAFE_IN_JSON = re.compile(rf"{_INLINE_COMMAND}|(?!\n){_UNPRINTABLE.pattern}", re.IGNORECASE)


def safe(text: str) -> str:
    """One line, with no control character and no CI log command."""
    text = _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
    return _LOG_COMMAND.sub(lambda found: f"{found[1] or ''}\\x{ord(found[0][-1]):02x}", text)


def safe_json(document: str) -> str:
    """The same JSON value, with nothing that a terminal or a CI log would obey."""
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", document)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def short_name(member: str) -> str:
    return member.rpartition("::")[2].replace(".<locals>.", ".")


def located(file: str | None, line: int | None) -> str:
    return f"{file}:{line}" if file and line else file or ""


def cause_text(cause: Cause) -> str:
    if cause.kind in ("member", "name"):
        return f"{short_name(cause.name)}  {located(cause.file_path, cause.line)}"
    return cause.name


def difference_text(difference: ValueDifference) -> str:
    return f"{difference.path}: {difference.base} -> {difference.pr}" + f" ({difference.note})" * bool(difference.note)


def path_text(frames: list[Frame], most: int = 6) -> str:
    names = [short_name(frame.member_name) for frame in frames if not frame.is_harness]
    return " > ".join(names if len(names) <= most else [names[0], "...", *names[2 - most :]])
