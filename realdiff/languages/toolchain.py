"""All that a comparison needs from a language."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Protocol

from realdiff.edits.model import Edits
from realdiff.edits.outline import Outline
from realdiff.errors import RefusalError
from realdiff.languages.detection import Project
from realdiff.scheduler.processes import run_process
from realdiff.sides import Side
from realdiff.trace.events import Code
from realdiff.trace.plan import Focus, Mode, Plan, Scope, Site

TRACERS = Path(__file__).parents[1] / "tracers"
_TRACED = ("python", "node", "go", "rust", "java")

Mentions = Callable[[Sequence[str], Sequence[str]], Awaitable[set[str]]]


@dataclass(frozen=True)
class Dependencies:
    """How the sides' installed dependencies differ."""

    packages: frozenset[str] = frozenset()
    descriptions: list[str] = field(default_factory=list)
    untraceable: bool = False
    notes: list[str] = field(default_factory=list)
    dependents: frozenset[str] | None = None
    """`packages`, and those that need them. None if that is unknown, or if the runner is among them."""


@dataclass(frozen=True)
class Launch:
    """One run of tests, in a tree of its own."""

    side: Side
    plan: Plan
    cwd: Path
    variables: dict[str, str]
    log: Path

    async def shell(self, command: str) -> int:
        return await run_process(["/bin/sh", "-c", command], cwd=self.cwd, env=self.variables, log=self.log)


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

    async def outline(self, files: Sequence[tuple[str, bytes]]) -> list[Outline]:
        """Takes each file's path and content."""

    async def may_read_documents(self, words: Sequence[str], mentions: Mentions) -> bool: ...

    async def prepare(self, trees: Mapping[Side, Path], logs: Path) -> Dependencies:
        """Provides what each side's tests need, without changing the user's own environment."""

    async def build(self, side: Side, tree: Path, log: Path) -> bool:
        """Says whether it made files that may differ between the sides."""

    def add_indirect_edits(self, edits: Edits) -> None:
        """Adds what is made from the edits where the tracer cannot see it, such as a constant from another."""

    def sites(self, side: Side, focus: Focus, scope: Scope) -> list[Site]:
        """The members that were given numbered probes, if any were."""

    def code(self, side: Side) -> list[Code]:
        """What those numbers stand for in `reach` lines."""

    def untraced(self) -> dict[str, str]:
        """The members that cannot be traced, each with the reason."""

    async def ready(self, side: Side, mode: Mode) -> None:
        """Builds what only runs of this mode need. Its time is not held against any test."""

    async def run(self, launch: Launch) -> int:
        """Runs the tests that the plan selects, and returns the runner's exit status."""

    def identity(self, side: Side) -> str:
        """Stands for the tracer, the runtime and the dependencies in a cache key."""

    def variables(self, side: Side, tree: Path, plan: Path | None) -> dict[str, str]:
        """The environment of a command in `tree`, traced if there is a plan."""

    def command_for(self, test: str) -> str:
        """What a user types to run one test."""


def toolchain_for(project: Project, repo: Path, files: Sequence[str], env: Mapping[str, str]) -> Toolchain:
    language = project.language
    if language not in _TRACED:
        raise RefusalError(
            f"This is a {language} project ({project.entry_point}), and realdiff has no tracer for {language}. "
            f"It traces: {', '.join(_TRACED)}.",
            "If the repository has tests in one of those too, set `language:` in .realdiff/config.yml.",
        )
    module = import_module(f"realdiff.languages.{language}.toolchain")
    toolchain: Toolchain = getattr(module, f"{language.title()}Toolchain")(project, repo, files, env)
    return toolchain


def tracer_digest(language: str) -> str:
    files = (file for file in (TRACERS / language).rglob("*") if file.is_file() and file.suffix != ".pyc")
    return sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()
