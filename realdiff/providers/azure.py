"""Azure DevOps' pull request threads."""

from typing import Any
from urllib.parse import quote

from realdiff.ci.variables import nested, optional, required, required_number
from realdiff.errors import RefusalError
from realdiff.providers.anchors import Anchor, Patch
from realdiff.providers.client import Access, Client
from realdiff.providers.provider import Comment, Job

_VERSION = {"api-version": "7.1"}
_ACTIVE, _CLOSED = 1, 4
_TEXT = 1


class Azure:
    needs_patch = False

    def __init__(self, number: int | None) -> None:
        if optional("BUILD_REPOSITORY_PROVIDER").startswith(("GitHub", "Bitbucket")):
            raise RefusalError(
                f"This repository is on {optional('BUILD_REPOSITORY_PROVIDER')}, not in Azure Repos.",
                "For GitHub, post with --provider=github and --pr-number.",
            )
        number = number or required_number("azuredevops", "SYSTEM_PULLREQUEST_PULLREQUESTID")
        project, repository = (
            quote(required("azuredevops", name), safe="") for name in ("SYSTEM_TEAMPROJECT", "BUILD_REPOSITORY_ID")
        )
        self._pull = f"/{project}/_apis/git/repositories/{repository}/pullRequests/{number}"
        access = Access(
            "Azure DevOps",
            required("azuredevops", "SYSTEM_COLLECTIONURI", "SYSTEM_TEAMFOUNDATIONCOLLECTIONURI").rstrip("/"),
            optional("SYSTEM_ACCESSTOKEN"),
            "Set `SYSTEM_ACCESSTOKEN: $(System.AccessToken)` in this step's env, "
            'and allow the build service to "Contribute to pull requests".',
        )
        self.job = Job(
            access,
            summary_marker=f"pr:{number}:summary",
            line_marker=f"pr:{number}:member:",
            built_sha=optional("BUILD_SOURCEVERSION"),
            head_sha=optional("SYSTEM_PULLREQUEST_SOURCECOMMITID"),
            is_fork=optional("SYSTEM_PULLREQUEST_ISFORK").lower() == "true",
        )

    async def current_head(self, client: Client) -> str | None:
        pull = await client.attempt("GET", self._pull, query=_VERSION)
        head: str | None = nested(pull, "lastMergeSourceCommit", "commitId")
        return head

    async def identity(self, client: Client) -> Any:
        connection = await client.attempt("GET", "/_apis/connectionData", query={"api-version": "7.1-preview"})
        return nested(connection, "authenticatedUser", "id")

    def is_ours(self, comment: Comment, identity: Any) -> bool:
        return identity is None or comment.author in (identity, None)

    async def comments(self, client: Client, on_lines: bool) -> list[Comment]:
        found = []
        for thread in await client.continued(f"{self._pull}/threads", _VERSION):
            first = next(iter(client.objects(thread.get("comments") or [])), None)
            if first and not (thread.get("isDeleted") or first.get("isDeleted")):
                path = nested(thread, "threadContext", "filePath")
                line = nested(thread, "threadContext", "rightFileStart", "line")
                address = f"{self._pull}/threads/{thread.get('id')}/comments/{first.get('id', 1)}"
                place = (path.removeprefix("/"), line) if path else None
                found.append(Comment(address, first.get("content") or "", nested(first, "author", "id"), place))
        return found

    async def patches(self, client: Client) -> dict[str, Patch]:
        """Its API lists the edited files, but not their lines."""
        return {}

    async def create(self, client: Client, body: str, anchor: Anchor | None, head: str) -> None:
        thread = {"comments": [{"parentCommentId": 0, "content": body, "commentType": _TEXT}], "status": _ACTIVE}
        if anchor:
            start = {"line": anchor.line, "offset": 1}
            thread["threadContext"] = {"filePath": f"/{anchor.path}", "rightFileStart": start, "rightFileEnd": start}
        await client.send("POST", f"{self._pull}/threads", thread, _VERSION)

    async def update(self, client: Client, comment: Comment, body: str) -> None:
        await client.send("PATCH", comment.address, {"content": body}, _VERSION)

    async def delete(self, client: Client, comment: Comment) -> None:
        # Replies would keep the thread open, and an open thread can block the merge.
        await client.attempt("PATCH", comment.address.rpartition("/comments/")[0], {"status": _CLOSED}, _VERSION)
        await client.send("DELETE", comment.address, query=_VERSION)
