"""Our own comments on a pull request, known by their markers. No marker is ever posted twice."""

import re
from contextlib import suppress
from typing import Any

import anyio

from realdiff.providers.anchors import Anchor
from realdiff.providers.client import ATTEMPTS, Client, RejectedError, UnansweredError, backoff
from realdiff.providers.provider import Comment, Provider

# Not in a quotation. The project was once called behaviordiff.
_MARKER = re.compile(r"^(?!\s*>).*?<!-- (?:realdiff|behaviordiff):(\S+) -->", re.MULTILINE)
_NOT_OURS_TO_EDIT = (403, 404)


class Board:
    def __init__(self, provider: Provider, client: Client, head: str) -> None:
        self._provider, self._client, self._head = provider, client, head
        self._identities: list[Any] = []

    async def ours(self, on_lines: bool) -> dict[str, list[Comment]]:
        provider, found = self._provider, dict[str, list[Comment]]()
        for comment in await provider.comments(self._client, on_lines):
            if marker := _MARKER.search(comment.body):
                self._identities = self._identities or [await provider.identity(self._client)]
                if provider.is_ours(comment, self._identities[0]):
                    found.setdefault(marker[1], []).append(comment)
        return found

    async def put(self, marker: str, text: str, existing: list[Comment], anchor: Anchor | None = None) -> str:
        """Leaves one comment with this marker, and says what that took."""
        body = f"<!-- realdiff:{marker} -->\n{text}"
        for comment in existing:
            if anchor and comment.place not in (None, (anchor.path, anchor.line)):
                continue
            is_current = comment.body.strip() == body.strip()
            try:
                if not is_current:
                    await self._provider.update(self._client, comment, body)
            except RejectedError as error:
                if error.status in _NOT_OURS_TO_EDIT:
                    continue
                raise
            await self.remove([other for other in existing if other is not comment])
            return "Kept" if is_current else "Updated"
        await self.remove(existing if anchor else [])
        await self._create(marker, body, anchor)
        return "Posted"

    async def remove(self, comments: list[Comment]) -> int:
        removed = 0
        for comment in comments:
            with suppress(RejectedError):  # It is gone already, or was never ours.
                await self._provider.delete(self._client, comment)
                removed += 1
        return removed

    async def _create(self, marker: str, body: str, anchor: Anchor | None) -> None:
        for attempt in range(1, ATTEMPTS + 1):
            try:
                return await self._provider.create(self._client, body, anchor, self._head)
            except UnansweredError as error:
                await anyio.sleep(max(error.wait, backoff(attempt)))
                if marker in await self.ours(on_lines=anchor is not None):
                    return None
                if attempt == ATTEMPTS:
                    raise
        return None
