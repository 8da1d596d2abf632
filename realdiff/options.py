"""What a caller can ask for."""

import math
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from realdiff.errors import RefusalError
from realdiff.git.request import Request


@dataclass(frozen=True, kw_only=True)
class ProbeOptions:
    """What is left unset comes from the configuration."""

    alone: bool = False
    """The tests are not compared."""
    targets: tuple[str, ...] = ()
    """By default, the edited functions."""
    max_examples: int | None = None
    seed: int | None = None
    tolerance: float | None = None
    ignore: tuple[str, ...] = ()
    allow_effects: bool = False

    def __post_init__(self) -> None:
        if self.max_examples is not None and self.max_examples < 1:
            raise RefusalError("--max-examples leaves nothing to try.", "Give 1 or more.")
        if self.tolerance is not None and not 0 <= self.tolerance < math.inf:
            raise RefusalError(f"--tolerance was given {self.tolerance}.", "Give a small number, such as 1e-9.")
        if not all(name.strip(" .:") for name in self.targets):
            raise RefusalError("--target was given no name.", "Write `name`, `Class.name` or `module::name`.")


@dataclass(frozen=True, kw_only=True)
class Options:
    repo: Path = Path()
    sides: Request = field(default_factory=Request)
    jobs: int | None = None
    """The CPU budget. By default, the cores that this process may use."""
    exhaustive: bool = False
    probe: ProbeOptions | None = None
    """Also compare edited Python functions on generated inputs."""
    fail_fast: bool = False
    strict: bool = False
    baseline: Path | None = None
    """By default, the one that the configuration names, or .realdiff/baseline.yml."""
    no_baseline: bool = False
    timeout: timedelta | None = None
    """For one test. By default it is derived from the other side."""
    deadline: timedelta | None = None
    pipeline: Path | None = None
    cache_dir: Path | None = None
    cache_retention: timedelta = timedelta(days=1)
    run_id: str | None = None
    work: Path | None = None
    keep: bool = False
    keep_traces: timedelta | None = None

    def __post_init__(self) -> None:
        for name, limit in {"--timeout": self.timeout, "--deadline": self.deadline}.items():
            if limit is not None and limit <= timedelta(0):
                raise RefusalError(f"{name} leaves no time to run in.", "Give a longer duration, or leave it out.")
