"""init."""

import os
import sys
from pathlib import Path

from realdiff.cli.output import write_lines
from realdiff.git.repository import find_root
from realdiff.git.request import CiSystem
from realdiff.report.lines import Line
from realdiff.setup import files


async def initialise(repo: Path, ci: CiSystem | None, hook: bool, mcp: bool) -> None:
    root = find_root(repo)

    def show(*written: files.Written) -> None:
        for each in written:
            text = os.path.relpath(each.path, root) + f"  ({each.advice})" * bool(each.advice)
            write_lines([Line(f"{each.action:<9}", text, "warn" if each.advice else "quiet")], sys.stdout)

    show(await files.write_config(root))
    if ci:
        show(await files.write_workflow(root, ci))
    if hook:
        show(await files.write_hook(root))
    if mcp:
        show(files.write_server_entry(root), *files.write_instructions(root))
