"""report, post and baseline: the commands that start from a findings file."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from importlib import import_module
from pathlib import Path

from realdiff.cli.output import complain, write_lines
from realdiff.cli.showing import findings_path
from realdiff.config import DEFAULT_BASELINE, BaselineFile, baseline_file, load_config
from realdiff.errors import RefusalError, ToolError
from realdiff.files import write_atomically
from realdiff.findings_file import open_findings, read_findings
from realdiff.git.repository import find_root
from realdiff.git.request import CiSystem
from realdiff.report.lines import Line
from realdiff.report.terminal import baseline_lines
from realdiff.report.text import counted, located, short_name

_MOST_NAMED = 20


def _say(*texts: str) -> None:
    write_lines([Line("", text) for text in texts], sys.stdout)


@contextmanager
def _as_failure() -> Iterator[None]:
    """For post and baseline, status 3 is kept for the command line itself, as RealDiff 0.4.0's users expect."""
    try:
        yield
    except RefusalError as error:
        raise ToolError(error.cause, error.remedy) from error


def write_report(findings: Path | None, repo: Path, format_name: str, output: Path | None) -> None:
    source = findings_path(findings, repo)
    text: str = import_module(f"realdiff.report.{format_name}").document(read_findings(source))
    if output is None or output == Path("-"):
        sys.stdout.buffer.write(text.encode())
    elif output.exists() and output.samefile(source):
        raise RefusalError(f"The report would replace {source}, which it is made from.", "Give another --output.")
    else:
        write_atomically(output, text.encode())


async def post_findings(system: CiSystem, path: Path, number: int | None, gate: str, strict: bool) -> int:
    from realdiff.ci.job import warn
    from realdiff.providers.posting import Posting
    from realdiff.report.outline import headline

    with _as_failure():
        findings = read_findings(path)
        if not findings.has_verdict:
            reason = findings.refusal.reason.partition("\n")[0] if findings.refusal else ""
            warn(system, f"There is no verdict, which is not a clean result. {reason}")
        strict = strict or (findings.comment_policy is not None and findings.comment_policy.mode == "strict")
        await Posting(system, number, findings, strict).run(_say)
    if not (findings.has_verdict and findings.final_exit_code):
        return 0
    warn(system, f"{headline(findings)}.")
    return int(gate == "fail-on-findings")


def _baseline_at(given: Path | None, repo: Path) -> BaselineFile:
    """The one that a comparison would read."""
    if given:
        return BaselineFile(given)
    try:
        root = find_root(repo)
    except RefusalError:
        if not repo.is_dir():
            raise
        root = repo
    return baseline_file(root, load_config(root, os.environ)) or BaselineFile(root / DEFAULT_BASELINE)


def write_baseline(findings: Path | None, repo: Path, output: Path | None, lifetime: timedelta | None) -> None:
    from realdiff.baseline.rules import today
    from realdiff.baseline.writing import acknowledge

    if lifetime is not None and (not lifetime or lifetime % timedelta(days=1)):
        raise RefusalError("--expires takes whole days.", "Give at least 1d, or --no-expiry.")
    expires = today() + lifetime if lifetime else None
    with _as_failure():
        source, file = open_findings(findings_path(findings, repo)), _baseline_at(output, repo)
        written = acknowledge(source.findings, file, expires)
    names = [f"  {short_name(each.member_name)}  {located(each.file_path, each.line)}" for each in written.members]
    if names:
        until = f"through {expires}" if expires else "with no expiry"
        rules = f"{counted(written.added, 'rule')} added" + f", {written.renewed:,} renewed" * bool(written.renewed)
        _say(f"Accepted {counted(len(names), 'change')} {until} ({rules}):", *names[:_MOST_NAMED])
        _say(*["  ..."] * (len(names) > _MOST_NAMED), f"Give your reasons in {file.path}, and commit it.")
    else:
        _say(f"Nothing to add to {file.path}.")
    if source.findings.has_regressed:
        _say("Tests regressed too, and no baseline suppresses that.")
    if not source.findings.complete:
        _say("The run stopped early, so its digests may differ from a full run's. Compare again without --fail-fast.")
    if source.is_from_original:
        _say("RealDiff 0.4.0 wrote these findings, and its digests cannot match a new run's.")
        _say("Run `realdiff --findings FILE`, then `realdiff baseline write --findings FILE`.")


def apply_baseline(findings: Path, repo: Path, baseline: Path | None) -> int:
    from realdiff.baseline.policy import Baseline
    from realdiff.report.outline import headline

    with _as_failure():
        source = open_findings(findings)
        applied = Baseline(_baseline_at(baseline, repo)).apply(source.findings)
    if not applied.has_verdict:
        reason = applied.refusal.reason if applied.refusal else ""
        complain(f"The run has no verdict, and no baseline gives it one.\n{reason}", "Fix that, and compare again.")
        return applied.exit_code if applied.exit_code > 1 else ToolError.exit_code
    source.save_policy(applied)
    write_lines([*baseline_lines(applied), Line(headline(applied), "", "strong")], sys.stdout)
    return applied.final_exit_code
