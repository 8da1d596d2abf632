"""All that a comparison needs from a language."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from realdiff.edits.outline import Outline
from realdiff.errors import RefusalError
from realdiff.languages.detection import Project
from realdiff.sides import Side
from realdiff.trace.plan import Scope

Mentions = Callable[[Sequence[str], Sequence[str]], Awaitable[set[str]]]


@dataclass(frozen=True)
class Dependencies:
    """How the sides' installed dependencies differ."""

    packages: frozenset[str] = frozenset()
    descriptions: list[str] = field(default_factory=list)
    untraceable: bool = False
    notes: list[str] = field(default_factory=list)


class Toolchain(Protocol):
    project: Project

    def is_source(self, path: str) -> bool: ...

    def is_test(self, path: str) -> bool:
        """Whether the file, source or not, belongs to the tests."""

    def holds_tests(self, path: str) -> bool:
        """Whether the runner collects tests from it, as opposed to helpers that any test may use."""

    def is_project_file(self, path: str) -> bool:
        """Whether it declares dependencies or configures the runner."""

    def member_name(self, path: str, qualified_name: str) -> str: ...

    def scope(self, edited: Sequence[str]) -> Scope: ...

    async def outline(self, sources: Sequence[bytes]) -> list[Outline]: ...

    async def may_read_documents(self, words: Sequence[str], mentions: Mentions) -> bool: ...

    async def prepare(self, trees: Mapping[Side, Path], logs: Path) -> Dependencies:
        """Provides what each side's tests need, without changing the user's own environment."""

    async def build(self, side: Side, tree: Path, log: Path) -> bool:
        """Says whether it made files that may differ between the sides."""

    def identity(self, side: Side) -> str:
        """Stands for the tracer, the runtime and the dependencies in a cache key."""

    def variables(self, side: Side, tree: Path, plan: Path | None) -> dict[str, str]:
        """The environment of a command in `tree`, traced if there is a plan."""

    def command_for(self, test: str) -> str:
        """What a user types to run one test."""


def toolchain_for(project: Project, repo: Path, files: Sequence[str], env: Mapping[str, str]) -> Toolchain:
    if project.language == "python":
        from realdiff.languages.python.toolchain import PythonToolchain

        return PythonToolchain(project, repo, files, env)
    raise RefusalError(
        f"This is a {project.language} project ({project.entry_point}), and realdiff has no tracer for "
        f"{project.language} yet. It traces: python.",
        "If the repository has Python tests too, set `language: python` in .realdiff/config.yml.",
    )
