"""Lines for a terminal. Apart from the report, so that a command without findings need not load their model."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from realdiff.report.text import safe

_STYLES = {"alarm": "1;31", "warn": "1;33", "good": "1;32", "strong": "1", "quiet": "2", "old": "31", "new": "32"}


@dataclass(frozen=True)
class Line:
    lead: str = ""
    text: str = ""
    style: str = ""
    """For the lead."""


def render(lines: Sequence[Line], width: int | None, colour: bool) -> str:
    """With no width, lines are left whole for a log or a program to read."""
    rows = []
    for line in lines:
        lead, text = safe(line.lead), safe(line.text)
        indent = len(lead) if len(lead) < 20 else 4
        pieces = [lead + text]
        if width and len(pieces[0]) > width:
            pieces = textwrap.wrap(pieces[0], width, subsequent_indent=" " * indent, break_on_hyphens=False)
        if colour and line.style and pieces[0].startswith(lead):
            pieces[0] = f"\x1b[{_STYLES[line.style]}m{lead}\x1b[0m{pieces[0][len(lead) :]}"
        rows += [pieces[0].rstrip(), *map(safe, pieces[1:])]
    return "\n".join(rows) + "\n"


def refusal(reason: str, remedy: str) -> list[Line]:
    first, *rest = reason.splitlines() or [""]
    quoted = [Line("  | ", line, "quiet") for line in rest]
    return [Line("realdiff: ", first, "alarm"), *quoted, *(Line("  ", line) for line in remedy.splitlines())]
