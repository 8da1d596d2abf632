"""Opens a repository for a probe, which needs Python but no tests."""

from pathlib import Path

from realdiff.comparison.subject import Subject, open_subject
from realdiff.config import Config
from realdiff.errors import RefusalError
from realdiff.git.request import Request
from realdiff.workspace.runs import Workspace


async def open_python(root: Path, sides: Request, config: Config, workspace: Workspace, needs_tests: bool) -> Subject:
    try:
        subject = await open_subject(root, sides, config, workspace)
    except RefusalError:
        if needs_tests or config.language:
            raise
        # Naming the language is what lets detection take a project that has no tests.
        subject = await open_subject(root, sides, config.model_copy(update={"language": "python"}), workspace)
        if not await subject.mentions(["def "], ["*.py"]):
            raise
    if (language := subject.project.language) != "python":
        raise RefusalError(
            f"Inputs are generated for Python only, and this is a {language} project.",
            "If it has Python too, set `language: python` in .realdiff/config.yml.",
        )
    return subject
