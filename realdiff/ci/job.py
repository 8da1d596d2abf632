"""Warnings and summaries for the page of the running CI job."""

import sys
import tempfile
from pathlib import Path

from realdiff.ci.variables import optional
from realdiff.files import write_atomically, write_error
from realdiff.git.request import CiSystem
from realdiff.report.text import safe

_WARNINGS = {
    "github": ("::warning::", "%25"),
    "azuredevops": ("##vso[task.logissue type=warning]", "%AZP25"),
    "gitlab": ("WARNING: ", "%"),
}


def warn(system: CiSystem, text: str) -> None:
    prefix, percent = _WARNINGS[system]
    print(prefix + safe(f"realdiff: {text}").replace("%", percent), flush=True)


def add_summary(system: CiSystem, markdown: str) -> str:
    """Says where it went. GitLab's jobs have no summary."""
    if system == "github" and (name := optional("GITHUB_STEP_SUMMARY")):
        try:
            # Appended, as the step's other commands may have written there.
            with open(name, "a", encoding="utf-8") as summary:
                summary.write(f"\n{markdown}")
        except OSError as error:
            raise write_error(Path(name), error) from error
    elif system == "azuredevops":
        path = Path(optional("AGENT_TEMPDIRECTORY") or tempfile.mkdtemp(prefix="realdiff-"), "realdiff.md")
        write_atomically(path, markdown.encode())
        print(f"##vso[task.uploadsummary]{path}", flush=True)
    else:
        sys.stdout.write(markdown)
        return "this job's log"
    return "this job's summary"
