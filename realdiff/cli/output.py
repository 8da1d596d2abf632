"""Writes to the user: the report to standard output, all else to standard error."""

import os
import sys
from collections.abc import Sequence
from typing import TextIO

from realdiff.report.lines import Line, refusal, render
from realdiff.report.text import safe_json


def write_lines(lines: Sequence[Line], stream: TextIO) -> None:
    is_terminal = stream.isatty()
    width = (os.get_terminal_size(stream.fileno()).columns or 80) if is_terminal else None
    colour = is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    stream.write(render(lines, width, colour))
    stream.flush()


def write_json(document: str) -> None:
    sys.stdout.buffer.write(safe_json(document.rstrip()).encode() + b"\n")
    sys.stdout.flush()


def complain(cause: str, remedy: str) -> None:
    write_lines(refusal(cause, remedy), sys.stderr)
