"""show and detect."""

import os
import sys
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

from realdiff.cli.output import write_json, write_lines
from realdiff.errors import RefusalError
from realdiff.files import user_cache
from realdiff.findings import Findings
from realdiff.git.repository import find_root
from realdiff.report import terminal
from realdiff.report.lines import refusal
from realdiff.report.text import counted, short_name


def last_findings_path(repo: Path) -> Path:
    return user_cache() / "findings" / f"{sha256(os.fsencode(find_root(repo))).hexdigest()[:16]}.json"


def findings_path(given: Path | None, repo: Path) -> Path:
    if given is None and not last_findings_path(repo).exists():
        raise RefusalError("No comparison has been run in this repository.", "Run `realdiff`, or give --findings.")
    return given or last_findings_path(repo)


def show_finding(which: str | None, path: Path | None, repo: Path, as_json: bool) -> None:
    from realdiff.findings_file import read_findings

    findings = read_findings(findings_path(path, repo))
    number = None if which is None else _number_of(which, findings)
    if as_json:
        write_json(findings.members[number - 1].model_dump_json(indent=2) if number else findings.to_json().decode())
    elif number:
        write_lines(terminal.in_full(findings, number), sys.stdout)
    else:
        refused = refusal(findings.refusal.reason, findings.refusal.remedy) if findings.refusal else []
        write_lines([*terminal.report(findings), *refused], sys.stdout)


def _number_of(which: str, findings: Findings) -> int:
    members = dict(enumerate(findings.members, 1))
    if which.isdecimal() and int(which) in members:
        return int(which)
    for names_of in (
        lambda member: [member.member_name],
        lambda member: [short_name(member.member_name), short_name(member.member_name).rpartition(".")[2]],
        lambda member: [
            name for each in member.consequences for name in (each.member_name, short_name(each.member_name))
        ],
    ):
        found = [number for number, member in members.items() if which in names_of(member)]
        if len(found) == 1:
            return found[0]
        if found:
            raise RefusalError(f"{which} could mean findings {', '.join(map(str, found))}.", "Give the number.")
    listed = ", ".join(f"{number} {short_name(member.member_name)}" for number, member in list(members.items())[:10])
    raise RefusalError(
        f"There is no finding {which}.", f"The run has {counted(len(members), 'finding')}. {listed}".strip()
    )


async def show_project(repo: Path) -> None:
    import yaml

    from realdiff.api import detect

    project = {
        key: list(value) if isinstance(value, tuple) else value for key, value in asdict(await detect(repo)).items()
    }
    print(yaml.safe_dump(project, sort_keys=False, allow_unicode=True), end="")
