"""Spells the command that runs one test."""

import posixpath
import re
import shlex
from collections.abc import Sequence

from realdiff.languages.detection.paths import ancestors
from realdiff.languages.node.scripts import Step

_VARYING = ("<root>", "<tmp>", "[#")


def command_for(test: str, steps: Sequence[Step]) -> str | None:
    file, _, title = test.partition("::")
    step = max(
        (each for each in steps if each.folder in ancestors(file)), key=lambda each: len(each.folder), default=None
    )
    if step is None or not title:
        return None
    path = shlex.quote(posixpath.relpath(file, step.folder))
    last = (
        ""
        if any(mark in title for mark in _VARYING)
        else re.sub(r" \(\d+\)$|^\(\S+\) ", "", title).rpartition(" > ")[2]
    )
    pattern = shlex.quote(re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", last))
    words = step.command.split()
    if "--test" in words:
        # Its options must come before the files, which may be compiled ones.
        command = step.command.replace("--test", f"--test --test-name-pattern={pattern}" if last else "--test", 1)
        command += f" {path}" if words[-1] == "--test" else ""
    elif any("mocha" in word for word in words):
        command = f"{step.command} --grep {pattern}" if last else step.command
    elif step.is_understood:
        command = f"{step.command} {path}{f' -t {pattern}' * bool(last)}"
    else:
        return None
    command = re.sub(r"^((?:\w+=(?:'[^']*'|\"[^\"]*\"|\S)* )*)(?!node |\.?/|\w+=)", r"\1npx ", command, count=1)
    return command if step.folder == "." else f"cd {shlex.quote(step.folder)} && {command}"
