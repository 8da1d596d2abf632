"""GitLab's merge request notes and discussions."""

from contextlib import suppress
from typing import Any
from urllib.parse import quote

from realdiff.ci.variables import nested, optional, required, required_number
from realdiff.providers.anchors import Anchor, Patch
from realdiff.providers.client import Access, Client, RejectedError
from realdiff.providers.provider import Comment, Job


class GitLab:
    needs_patch = True

    def __init__(self, number: int | None) -> None:
        number = number or required_number("gitlab", "CI_MERGE_REQUEST_IID")
        project = required("gitlab", "CI_MERGE_REQUEST_PROJECT_ID", "CI_PROJECT_ID", "CI_PROJECT_PATH")
        self._request = f"/projects/{quote(project, safe='')}/merge_requests/{number}"
        self._diff_refs: Any = None
        access = Access(
            "GitLab",
            required("gitlab", "CI_API_V4_URL").rstrip("/"),
            optional("REALDIFF_GITLAB_TOKEN", "GITLAB_TOKEN"),
            "Set GITLAB_TOKEN to an access token with the `api` scope. CI_JOB_TOKEN cannot post notes.",
            header=("PRIVATE-TOKEN", ""),
        )
        self.job = Job(
            access,
            summary_marker=f"gitlab:mr:{number}:summary",
            line_marker=f"gitlab:mr:{number}:cause:",
            built_sha=optional("CI_COMMIT_SHA"),
            head_sha=optional("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", "CI_COMMIT_SHA"),
            is_fork=optional("CI_MERGE_REQUEST_SOURCE_PROJECT_ID") not in ("", project),
        )

    async def current_head(self, client: Client) -> str | None:
        request = await client.attempt("GET", self._request)
        self._diff_refs = nested(request, "diff_refs")
        head: str | None = nested(request, "sha")
        return head

    async def identity(self, client: Client) -> Any:
        return nested(await client.attempt("GET", "/user"), "id")

    def is_ours(self, comment: Comment, identity: Any) -> bool:
        return identity is None or comment.author in (identity, None)

    async def comments(self, client: Client, on_lines: bool) -> list[Comment]:
        if not on_lines:
            notes = await client.pages(f"{self._request}/notes")
            return [_comment(self._request, note) for note in notes if not note.get("system")]
        return [
            _comment(f"{self._request}/discussions/{discussion.get('id')}", note)
            for discussion in await client.pages(f"{self._request}/discussions")
            for note in client.objects(discussion.get("notes") or [])[:1]
        ]

    async def patches(self, client: Client) -> dict[str, Patch]:
        with suppress(RejectedError):  # Older than GitLab 15.7.
            return {
                file["new_path"]: Patch(file["diff"], file.get("old_path") or file["new_path"])
                for file in await client.pages(f"{self._request}/diffs")
                if file.get("new_path") and file.get("diff")
            }
        return {}

    async def create(self, client: Client, body: str, anchor: Anchor | None, head: str) -> None:
        if anchor is None:
            await client.send("POST", f"{self._request}/notes", {"body": body})
            return
        base = optional("CI_MERGE_REQUEST_DIFF_BASE_SHA")
        position = {
            **{name: nested(self._diff_refs, name) or base for name in ("base_sha", "start_sha")},
            "head_sha": head,
            "position_type": "text",
            "old_path": anchor.old_path,
            "new_path": anchor.path,
            "new_line": anchor.line,
            **({"old_line": anchor.old_line} if anchor.old_line else {}),
        }
        await client.send("POST", f"{self._request}/discussions", {"body": body, "position": position})

    async def update(self, client: Client, comment: Comment, body: str) -> None:
        await client.send("PUT", comment.address, {"body": body})

    async def delete(self, client: Client, comment: Comment) -> None:
        await client.send("DELETE", comment.address)


def _comment(parent: str, note: dict[str, Any]) -> Comment:
    path = nested(note, "position", "new_path")
    place = (path, nested(note, "position", "new_line")) if path else None
    return Comment(f"{parent}/notes/{note.get('id')}", note.get("body") or "", nested(note, "author", "id"), place)
