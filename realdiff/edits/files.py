"""Sorts files that are not source code by how a test could come to see them."""

import re
from pathlib import PurePosixPath

from realdiff.edits.model import FileKind

_PROSE = (".md", ".rst", ".adoc", ".markdown", ".txt", "")
_PROSE_NAMES = re.compile(
    r"readme|change|history|news|licen[cs]e|copying|notice|authors|contribut|security", re.IGNORECASE
)
_DOCUMENTATION_FOLDERS = frozenset(["docs", "doc", "documentation", "changelog", "changelog.d", "changes", "news"])
_TOOL_FOLDERS = frozenset([".github", ".gitlab", ".circleci", ".devcontainer", ".vscode", ".idea", ".ci", ".realdiff"])
_TOOL_FILES = re.compile(
    r"\.(git|docker|editorconfig|pre-commit|readthedocs|travis|mailmap|coveragerc|codecov|flake8|pylintrc|ruff).*"
    r"|CODEOWNERS|CITATION\.cff|Dockerfile.*|MANIFEST\.in|(mkdocs|codecov|azure-pipelines)\.ya?ml|renovate\.json5?"
    r"|mypy\.ini|ruff\.toml|py\.typed|.*\.pyi"
)


def kind_of(path: str, workdir: str) -> FileKind:
    """For a file that the language claims neither as source nor as one of its project files."""
    file = PurePosixPath(path)
    if file.parts[0] in _TOOL_FOLDERS or _TOOL_FILES.fullmatch(file.name):
        return "inert"
    inside = file.relative_to(workdir) if file.is_relative_to(workdir) else file
    if len(inside.parts) > 1 and inside.parts[0].lower() in _DOCUMENTATION_FOLDERS:
        return "documentation"
    suffix = file.suffix.lower()
    if suffix in _PROSE and (_PROSE_NAMES.match(file.name) or (len(inside.parts) == 1 and suffix not in (".txt", ""))):
        return "documentation"
    return "data"


def ways_to_name(path: str) -> list[str]:
    """Text that code is likely to hold if it reads this document."""
    file = PurePosixPath(path)
    ways = [file.name]
    if file.suffix:
        ways += [f"*{file.suffix}", *(f"{file.suffix}{quote})" for quote in "\"'")]
    if len(file.parts) > 1:
        ways += [f"{quote}{file.parts[0]}{end}" for quote in "\"'" for end in (quote, "/")]
        ways += [f"/{file.parts[0]}{quote}" for quote in "\"'"]
    return ways
