"""What every provider offers."""

from dataclasses import dataclass
from typing import Any, Protocol

from realdiff.providers.anchors import Anchor, Patch
from realdiff.providers.client import Access, Client


@dataclass(frozen=True)
class Comment:
    address: str
    """Where to update or delete it."""
    body: str
    author: Any
    place: tuple[str, int | None] | None = None
    """The file and line of a review comment. The line is None once the diff has moved on."""


@dataclass(frozen=True)
class Job:
    """What the CI job's own variables say."""

    access: Access
    summary_marker: str
    line_marker: str
    """What comes before the key of a member."""
    built_sha: str
    head_sha: str
    """Differs from `built_sha` where the CI system built a merge."""
    is_fork: bool = False


class Provider(Protocol):
    job: Job
    needs_patch: bool
    """Whether a review comment must be on a line that the diff shows."""

    async def current_head(self, client: Client) -> str | None: ...

    async def identity(self, client: Client) -> Any:
        """Whose token it is, if the provider will say."""

    def is_ours(self, comment: Comment, identity: Any) -> bool: ...

    async def comments(self, client: Client, on_lines: bool) -> list[Comment]: ...

    async def patches(self, client: Client) -> dict[str, Patch]: ...

    async def create(self, client: Client, body: str, anchor: Anchor | None, head: str) -> None: ...

    async def update(self, client: Client, comment: Comment, body: str) -> None: ...

    async def delete(self, client: Client, comment: Comment) -> None: ...
