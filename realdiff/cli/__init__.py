"""The command line. Commands import what they need when they run, so that --help is instant."""

import gc
import os
import sys
from contextlib import suppress

import asyncclick as click

from realdiff.cli.commands import realdiff
from realdiff.errors import RealdiffError, RefusalError, ToolError

INTERRUPTED = 130


def main() -> None:
    # Most of what a run allocates is modules, which live to the end.
    gc.set_threshold(50_000, 20, 100)
    _fill_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError):
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    status = _run()
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            # Or the interpreter would try again on its way out, and exit with a status of its own.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            status = status if status > 1 else ToolError.exit_code
    gc.freeze()
    sys.exit(status)


def _fill_closed_streams() -> None:
    """After `>&-` or `2>&-`, the next file that is opened would take the stream's descriptor."""
    # A report that cannot be delivered must fail, so that one is read-only. Progress may be dropped.
    for name, number, mode in (("stdout", 1, os.O_RDONLY), ("stderr", 2, os.O_WRONLY)):
        if getattr(sys, name) is None:
            os.dup2(os.open(os.devnull, mode), number)
            setattr(sys, name, os.fdopen(number, "w", closefd=False))


def _run() -> int:
    try:
        return int(realdiff(prog_name="realdiff", standalone_mode=False) or 0)
    except click.ClickException as error:
        cause = " ".join(error.format_message().split())
        return _complain(RefusalError(cause, "`realdiff --help` lists the commands and options."))
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except RealdiffError as error:
        return _complain(error)
    except OSError as error:
        return _complain(ToolError(f"{error}.", "Check the disk's free space, and whatever reads the output."))
    except Exception as error:
        from realdiff.cli.logs import record_crash

        return _complain(ToolError(f"realdiff failed: {type(error).__name__}.", record_crash()))


def _complain(error: RealdiffError) -> int:
    from realdiff.cli.output import complain

    with suppress(OSError):
        complain(error.cause, error.remedy)
    return error.exit_code
