"""The commands that select tests."""

from collections.abc import Callable
from typing import Any

import asyncclick as click

from realdiff.cli.parameters import PATH, Duration, combined, sides_options, workspace_options

map_options: Callable[[Any], Any] = combined(
    click.option("--cache-dir", type=PATH, metavar="DIR", help="Where maps are kept. Default: the user's cache."),
    click.option("--refresh", is_flag=True, help="Make the base's map anew, from a run of the whole suite."),
    click.option("--timeout", type=Duration(), help="Limit for one test."),
    workspace_options,
)


@click.command(epilog="Exit codes: 0 answered, 3 refused, 4 realdiff failed.")
@sides_options
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", "json", "markdown"], case_sensitive=False),
    help="Default: text.",
)
@map_options
async def affected(**given: Any) -> int:
    """List the tests that a change affects, and why."""
    from realdiff.cli.selecting import show_affected

    return await show_affected(given)


@click.command(epilog="Exit codes: 0 passed, 1 a test failed, 3 refused, 4 realdiff failed, 5 the build failed.")
@sides_options
@click.option("--receipt", type=PATH, metavar="FILE", help="Record what passed on which tree.")
@click.option("--json", "as_json", is_flag=True, help="Print the receipt, in place of the report.")
@map_options
async def check(**given: Any) -> int:
    """Run only the affected tests, on a snapshot of the change."""
    from realdiff.cli.selecting import run_check

    return await run_check(given)
