"""Lets one text stand for both sides of a file: `<<old|new>>` marks what the change edits."""

import re
from textwrap import dedent

Files = dict[str, str | None]
_EDIT = re.compile(r"<<(.*?)\|(.*?)>>", re.DOTALL)


def tidy(text: str) -> str:
    return dedent(text).lstrip("\n")


def both_sides(files: dict[str, str]) -> tuple[Files, Files]:
    """A file's name may be marked too: `<<|new.py>>` is added, and `<<a.py|b.py>>` is renamed."""
    base, change = (
        {_EDIT.sub(side, name): _EDIT.sub(side, tidy(text)) for name, text in files.items() if _EDIT.sub(side, name)}
        for side in (r"\1", r"\2")
    )
    return base, dict.fromkeys(base) | change
