"""What the user asked to compare, and the commits that this came to."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from realdiff.errors import RefusalError

ChangeKind = Literal["commit", "working-tree", "staged"]
CiSystem = Literal["github", "azuredevops", "gitlab"]


@dataclass(frozen=True)
class Request:
    """With nothing set: the working tree against its merge base with the default branch."""

    base: str | None = None
    pr: str | None = None
    staged: bool = False
    commit: str | None = None
    range: str | None = None
    ci: CiSystem | None = None
    """Both sides come from the pull request that this CI job runs for."""
    outputs: tuple[Path, ...] = ()
    """Files and folders that the caller writes. Unless git tracks them, they are no part of the working tree."""

    def __post_init__(self) -> None:
        options = {"--pr": self.pr, "--staged": self.staged or None, "--commit": self.commit, "--range": self.range}
        options["--ci"] = self.ci
        given = [name for name, value in options.items() if value is not None]
        if len(given) > 1:
            raise RefusalError(f"{' and '.join(given)} each name the change to compare.", "Give only one of them.")
        if self.base is not None and given in (["--commit"], ["--range"], ["--ci"]):
            raise RefusalError(f"{given[0]} already names its base.", "Leave out --base, or use --base with --pr.")
        for name, value in {"--base": self.base, **options}.items():
            if isinstance(value, str) and (not value.strip() or "\0" in value):
                raise RefusalError(f"{name} was given {value!r}.", "Give a branch, tag or commit.")


@dataclass(frozen=True)
class Revisions:
    base_label: str
    change_label: str
    base_sha: str
    """Where the base ref points. The base side runs `merge_base_sha`."""
    change_sha: str
    merge_base_sha: str
    kind: ChangeKind
