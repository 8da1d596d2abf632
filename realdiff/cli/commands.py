"""The commands and their options."""

from __future__ import annotations

import difflib
from datetime import timedelta
from pathlib import Path
from typing import Any

import asyncclick as click

from realdiff.cli.parameters import CI_SYSTEMS, PATH, Duration, result_options, run_options, sides_options
from realdiff.cli.probe_commands import probe, probe_options
from realdiff.cli.selecting_commands import affected, check
from realdiff.errors import RefusalError

_ALIASES = {"detect-language": "detect"}


class Commands(click.Group):
    """Runs `compare` unless the first argument names another command."""

    async def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = _ALIASES.get(args[0], args[0]) if args else ""
        if first in self.commands:
            return await super().parse_args(ctx, [first, *args[1:]])
        if first and not first.startswith("-") and not Path(first).exists():
            if first == "help":
                return await self.parse_args(ctx, [*args[1:], "--help"])
            for nearest in difflib.get_close_matches(first, list(self.commands), n=1):
                raise click.UsageError(f"'{first}' is neither a folder nor a command. Did you mean '{nearest}'?")
        return await super().parse_args(ctx, ["compare", *args])

    async def invoke(self, ctx: click.Context) -> Any:
        try:
            return await super().invoke(ctx)
        except BrokenPipeError as error:  # Click would exit 1, which means findings.
            from realdiff.files import write_error

            raise write_error(Path("standard output"), error) from error


class Compare(click.Command):
    """Its help is the program's help."""

    def format_usage(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_usage("realdiff", "[REPO] [OPTIONS]")
        formatter.write_usage("realdiff", "COMMAND [ARGS]", prefix="       ")

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        others = [
            (name, command.get_short_help_str(60)) for name, command in realdiff.commands.items() if command is not self
        ]
        with formatter.section("Commands"):
            formatter.write_dl(others)
        super().format_epilog(ctx, formatter)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
def realdiff() -> None:
    pass


repo_argument = click.argument("repo", type=PATH, default=".")
repo_option = click.option("--repo", type=PATH, default=".", metavar="DIR", help="Default: the current folder.")
findings_option = click.option("--findings", type=PATH, metavar="FILE", help="Default: the last run in the repository.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@realdiff.command(
    cls=Compare,
    epilog="Exit codes: 0 clean, 1 findings or regressed tests, 3 refused, 4 realdiff failed, 5 the build failed.",
)
@sides_options
@result_options
@click.option("--watch", is_flag=True, help="Compare the working tree again on every save.")
@click.option("--exhaustive", is_flag=True, help="Trace every call. Slow; the default must agree with it.")
@click.option("--probe", is_flag=True, help="Also compare edited Python functions on generated inputs.")
@probe_options
@click.option("--strict", is_flag=True, help="Count findings of any confidence as fit for a comment.")
@click.option("--deadline", type=Duration(), help="Limit for the whole run.")
@run_options
@click.option("--no-cache", is_flag=True, help="Ignore --cache-dir.")
@click.option("--verbose", "-v", is_flag=True, help="Log every event to stderr.")
@click.version_option(package_name="realdiff", prog_name="realdiff")
async def compare(**given: Any) -> int:
    """Show what a change does, outside its own diff, that no test noticed."""
    from realdiff.cli.comparing import run_comparison

    return await run_comparison(given)


for command in (probe, affected, check):
    realdiff.add_command(command)


@realdiff.command()
@click.argument("which", required=False, metavar="[N|MEMBER]")
@findings_option
@repo_option
@json_option
def show(which: str | None, findings: Path | None, repo: Path, as_json: bool) -> None:
    """Show one finding in full."""
    from realdiff.cli.showing import show_finding

    show_finding(which, findings, repo, as_json)


@realdiff.command()
@findings_option
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["markdown", "html", "sarif", "junit"], case_sensitive=False),
    default="markdown",
    help="Default: markdown.",
)
@click.option("--output", "-o", type=PATH, metavar="FILE", help="Default: standard output.")
@repo_option
def report(findings: Path | None, format_name: str, output: Path | None, repo: Path) -> None:
    """Write the findings as Markdown, HTML, SARIF or JUnit XML."""
    from realdiff.cli.publishing import write_report

    write_report(findings, repo, format_name, output)


@realdiff.command(epilog="Exit codes: 0 done, 1 the gate failed, 3 bad option, 4 could not post.")
@click.option("--provider", type=CI_SYSTEMS, required=True)
@click.option("--findings", type=PATH, metavar="FILE", required=True, help="What the comparison wrote.")
@click.option(
    "--gate",
    type=click.Choice(["warn-only", "fail-on-findings"]),
    default="warn-only",
    help="Whether findings make this command exit 1. Default: warn-only.",
)
@click.option("--strict", is_flag=True, help="Comment on findings of any confidence.")
@click.option("--pr-number", type=click.IntRange(1), metavar="N", help="Default: this CI job's pull request.")
async def post(provider: Any, findings: Path, gate: str, strict: bool, pr_number: int | None) -> int:
    """Keep the pull request's comments up to date."""
    from realdiff.cli.publishing import post_findings

    return await post_findings(provider, findings, pr_number, gate, strict)


@realdiff.group(invoke_without_command=True)
@click.pass_context
def baseline(context: click.Context) -> None:
    """Accept findings, so that they no longer fail a run."""
    if context.invoked_subcommand is None:
        raise RefusalError("`realdiff baseline` needs a command.", "Give `write` or `apply`.")


@baseline.command("write")
@findings_option
@repo_option
@click.option("--output", "--baseline", "output", type=PATH, metavar="FILE", help="Default: the repository's baseline.")
@click.option("--expires", type=Duration(), help="How long they hold, in whole days. Default: 30d.")
@click.option("--no-expiry", is_flag=True, help="Let them hold for good.")
def accept(findings: Path | None, repo: Path, output: Path | None, expires: timedelta | None, no_expiry: bool) -> None:
    """Acknowledge every unexpected finding of a run."""
    from realdiff.cli.publishing import write_baseline

    if no_expiry and expires is not None:
        raise RefusalError("--expires and --no-expiry contradict each other.", "Give only one of them.")
    write_baseline(findings, repo, output, None if no_expiry else timedelta(days=30) if expires is None else expires)


@baseline.command()
@click.option("--findings", type=PATH, metavar="FILE", required=True, help="Rewritten with the outcome.")
@click.option("--baseline", "rules", type=PATH, metavar="FILE", help="Default: the repository's baseline.")
@repo_option
def apply(findings: Path, rules: Path | None, repo: Path) -> int:
    """Judge a finished run by a baseline."""
    from realdiff.cli.publishing import apply_baseline

    return apply_baseline(findings, repo, rules)


@realdiff.command()
@repo_argument
async def detect(repo: Path) -> None:
    """Print the language, folder and commands that would be used."""
    from realdiff.cli.showing import show_project

    await show_project(repo)


@realdiff.command()
@repo_argument
@click.option("--ci", type=CI_SYSTEMS, help="Also write a workflow for this CI system.")
@click.option("--hook", is_flag=True, help="Also write a pre-push hook that runs `realdiff check`.")
@click.option("--mcp", is_flag=True, help="Also add the MCP server, and an instruction for coding agents.")
async def init(repo: Path, ci: Any, hook: bool, mcp: bool) -> None:
    """Write the detected configuration. Overwrites nothing."""
    from realdiff.cli.initialising import initialise

    await initialise(repo, ci, hook, mcp)


@realdiff.command()
async def mcp() -> None:
    """Serve coding agents over standard input and output."""
    from realdiff.cli.serving import serve

    await serve()


@realdiff.command()
@repo_argument
@click.option("--target", required=True, metavar="REF", help="The commit that changes will branch from.")
@run_options
async def warm(target: str, **given: Any) -> int:
    """Fill the cache for a base, ahead of its pull requests."""
    from realdiff.cli.comparing import run_warming

    return await run_warming(target, given)


@realdiff.command()
@click.argument("run_id", required=False)
@click.option("--run-id", "named", metavar="NAME", hidden=True)
@json_option
def status(run_id: str | None, named: str | None, as_json: bool) -> None:
    """List the runs in progress, and the folders kept."""
    from realdiff.cli.controlling import show_status

    show_status(run_id or named, as_json)


@realdiff.command()
@click.argument("run_id", required=False)
@click.option("--run-id", "named", metavar="NAME", hidden=True)
@json_option
def cancel(run_id: str | None, named: str | None, as_json: bool) -> None:
    """Stop a run from another terminal."""
    from realdiff.cli.controlling import cancel_one

    cancel_one(run_id or named, as_json)


@realdiff.command()
@json_option
def cleanup(as_json: bool) -> None:
    """Remove what finished and killed runs left."""
    from realdiff.cli.controlling import clean_up

    clean_up(as_json)
