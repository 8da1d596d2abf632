"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

import asyncclick as click

from realdiff.durations import parse_duration
from realdiff.errors import RefusalError

Function = TypeVar("Function", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)
CI_SYSTEMS = click.Choice(["github", "azuredevops", "gitlab"], case_sensitive=False)


class Duration(click.ParamType[timedelta]):
    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> timedelta:
        try:
            return value if isinstance(value, timedelta) else parse_duration(value)
        except RefusalError as error:
            self.fail(f"{error.cause} {error.remedy}", param, ctx)


def combined(*decorators: Callable[[Function], Function]) -> Callable[[Function], Function]:
    def apply(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


sides_options: Callable[[Any], Any] = combined(
    click.argument("repo", type=PATH, required=False),
    click.option("--base", metavar="REF", help="What the change merges into. Default: the default branch."),
    click.option("--pr", metavar="REF", help="The change. Default: the working tree."),
    click.option("--staged", is_flag=True, help="Compare what is staged with HEAD."),
    click.option("--commit", metavar="REV", help="Compare a commit with its parent."),
    click.option("--range", metavar="A..B", help="Compare B with its merge base with A."),
    click.option("--ci", type=CI_SYSTEMS, help="Compare the pull request that this CI job runs for."),
)
result_options: Callable[[Any], Any] = combined(
    click.option("--baseline", type=PATH, metavar="FILE", help="Accepted findings. Default: .realdiff/baseline.yml."),
    click.option("--no-baseline", is_flag=True, help="Suppress nothing."),
    click.option("--findings", type=PATH, metavar="FILE", help="Write findings.json here."),
    click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON, in place of the report."),
    click.option("--events", type=PATH, metavar="FILE", help="Write NDJSON events as they happen (- for stdout)."),
    click.option("--timeline", type=PATH, metavar="FILE", help="Write the stages in the Chrome trace format."),
    click.option("--fail-fast", is_flag=True, help="Stop at the first confirmed unexpected finding."),
)
workspace_options: Callable[[Any], Any] = combined(
    click.option(
        "--jobs", "-j", type=click.IntRange(1, 256), metavar="N", help="CPU budget. Default: the usable cores."
    ),
    click.option("--pipeline", type=PATH, metavar="FILE", help="A pipeline of your own, with extra stages."),
    click.option("--run-id", metavar="NAME", help="A name for status and cancel."),
    click.option("--work", type=PATH, metavar="DIR", help="Where to put checkouts and traces."),
    click.option("--keep", is_flag=True, help="Keep the checkouts."),
    click.option("--keep-traces", type=Duration(), help="Keep the traces, unredacted, for this long (12h)."),
)
run_options: Callable[[Any], Any] = combined(
    workspace_options,
    click.option("--timeout", type=Duration(), help="Limit for one test. Default: derived from the other side."),
    click.option("--cache-dir", type=PATH, metavar="DIR", help="Remember what the base's tests reach."),
    click.option("--cache-retention", type=Duration(), default="1d", help="How long an entry serves. Default: 1d."),
)
