"""The probe command, and the options that it lends to compare."""

from collections.abc import Callable
from typing import Any

import asyncclick as click

from realdiff.cli.parameters import PATH, Duration, combined, result_options, sides_options, workspace_options

probe_options: Callable[[Any], Any] = combined(
    click.option(
        "--target", "targets", multiple=True, metavar="NAME", help="Probe this function. Default: the edited."
    ),
    click.option("--max-examples", type=int, metavar="N", help="Generated inputs for each function. Default: 2000."),
    click.option("--seed", type=int, metavar="N", help="Generate other inputs. Default: 0."),
    click.option("--tolerance", type=float, metavar="X", help="Take floats this close for equal (1e-9)."),
    click.option("--ignore", multiple=True, metavar="FIELD", help="Leave this field or key out of a probe."),
    click.option("--allow-effects", is_flag=True, help="Let generated inputs write files, connect and start programs."),
    click.option("--emit-test", type=PATH, metavar="FILE", help="Write a pytest case for each witness."),
)


@click.command(
    epilog="Exit codes: 0 no divergence observed, 1 divergent, 3 refused or all inconclusive, 4 and 5 failed."
)
@sides_options
@probe_options
@result_options
@click.option("--deadline", type=Duration(), help="Limit for the whole run.")
@workspace_options
@click.option("--verbose", "-v", is_flag=True, help="Log every event to stderr.")
async def probe(**given: Any) -> int:
    """Compare edited Python functions on generated inputs."""
    from realdiff.cli.comparing import run_comparison

    return await run_comparison(given | {"probe": True, "alone": True})
