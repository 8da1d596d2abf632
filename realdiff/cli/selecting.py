"""affected and check."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

from realdiff import api
from realdiff.affected import rendering
from realdiff.cli.output import write_json, write_lines
from realdiff.cli.running import Stop, default_repo, taken, until_stopped
from realdiff.errors import RefusalError
from realdiff.files import check_writable, write_atomically
from realdiff.git.request import Request
from realdiff.options import Options
from realdiff.report.text import safe_json


def _options(given: dict[str, Any]) -> Options:
    given["repo"] = given["repo"] or default_repo(given["ci"])
    if given["cache_dir"]:
        check_writable(given["cache_dir"] / "entry")
    ours = tuple(filter(None, (given["cache_dir"], given.get("receipt"))))
    return Options(sides=Request(**taken(Request, given), outputs=ours), **taken(Options, given))


async def show_affected(given: dict[str, Any]) -> int:
    if given["as_json"] and given["format_name"] not in (None, "json"):
        raise RefusalError("--json and --format contradict each other.", "Give only one of them.")
    stop = Stop()
    affected = await until_stopped(stop, partial(api.affected_tests, _options(given), refresh=given["refresh"]))
    if affected is None:
        return stop.exit_code or 0
    if given["as_json"] or given["format_name"] == "json":
        write_json(json.dumps(affected.as_json(), indent=2))
    elif given["format_name"] == "markdown":
        sys.stdout.write(rendering.affected_markdown(affected))
    else:
        write_lines(rendering.affected_lines(affected), sys.stdout)
    return 0


async def run_check(given: dict[str, Any]) -> int:
    receipt: Path | None = given["receipt"]
    if receipt == Path("-"):
        raise RefusalError("--receipt takes a file.", "--json prints the receipt.")
    options, stop = _options(given), Stop()
    if receipt:
        check_writable(receipt)
        # An earlier run's receipt must not speak for one that ends without a result.
        if receipt.is_file() and not receipt.is_symlink():
            receipt.unlink()
    checked = await until_stopped(stop, partial(api.check, options, refresh=given["refresh"]))
    if checked is None:
        return stop.exit_code or 0
    document = json.dumps(checked.as_json(), indent=2)
    if given["as_json"]:
        write_json(document)
    else:
        write_lines(rendering.checked_lines(checked), sys.stdout)
    if receipt:
        write_atomically(receipt, safe_json(document).encode() + b"\n")
    return checked.exit_code
