"""Logs for whoever debugs realdiff itself. They hold no traced values."""

import os
import sys
import traceback
from collections.abc import Callable

from realdiff.errors import RealdiffError
from realdiff.events import Event, as_json
from realdiff.files import user_cache, write_atomically


def event_logger() -> Callable[[Event], None]:
    import structlog

    processors = structlog.processors
    log = structlog.wrap_logger(
        structlog.PrintLogger(sys.stderr),
        processors=[processors.TimeStamper("iso"), processors.LogfmtRenderer(key_order=["timestamp", "event"])],
    )

    def write(event: Event) -> None:
        if line := as_json(event):
            log.info(**{key: value for key, value in line.items() if not isinstance(value, dict | list)})

    return write


def record_crash() -> str:
    """Saves the current traceback, and says where."""
    path = user_cache() / "crash.log"
    if os.environ.get("REALDIFF_DEBUG"):
        traceback.print_exc()
    try:
        write_atomically(path, traceback.format_exc().encode(errors="backslashreplace"))
    except RealdiffError:
        return "This is a bug. Run again with REALDIFF_DEBUG=1, and report what it prints."
    return f"This is a bug. Please report it, with {path}."
