"""GitHub's issue comments and review comments."""

from typing import Any
from urllib.parse import quote

from realdiff.ci.variables import GitHubEvent, nested, optional, required
from realdiff.providers.anchors import Anchor, Patch
from realdiff.providers.client import Access, Client
from realdiff.providers.provider import Comment, Job

_ACTIONS_BOT = "github-actions[bot]"


class GitHub:
    needs_patch = True

    def __init__(self, number: int | None) -> None:
        event = GitHubEvent("", None) if number else GitHubEvent.read()
        self._number = number or event.number
        self._repository = f"/repos/{quote(required('github', 'GITHUB_REPOSITORY'))}"
        self._pull = f"{self._repository}/pulls/{self._number}"
        access = Access(
            "GitHub",
            (optional("GITHUB_API_URL") or "https://api.github.com").rstrip("/"),
            optional("GITHUB_TOKEN", "GH_TOKEN"),
            "Set GITHUB_TOKEN for this step, and give the job `permissions: pull-requests: write`.",
            headers={"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"},
        )
        self.job = Job(
            access,
            summary_marker=f"github:pr:{self._number}:summary",
            line_marker=f"github:pr:{self._number}:cause:",
            built_sha=optional("GITHUB_SHA"),
            head_sha=event.text("head", "sha"),
            is_fork=event.text("head", "repo", "full_name") not in ("", optional("GITHUB_REPOSITORY")),
        )

    async def current_head(self, client: Client) -> str | None:
        head: str | None = nested(await client.attempt("GET", self._pull), "head", "sha")
        return head

    async def identity(self, client: Client) -> Any:
        return nested(await client.attempt("GET", "/user"), "login")

    def is_ours(self, comment: Comment, identity: Any) -> bool:
        login, kind = nested(comment.author, "login"), nested(comment.author, "type")
        if not login or login in (identity, _ACTIONS_BOT):
            return True
        # The token of an app may not ask who it is, and writes as a bot.
        return identity is None and (kind == "Bot" if kind else login.endswith(("[bot]", "bot")))

    async def comments(self, client: Client, on_lines: bool) -> list[Comment]:
        kind = "pulls" if on_lines else "issues"
        return [
            Comment(
                f"{self._repository}/{kind}/comments/{each.get('id')}",
                each.get("body") or "",
                each.get("user"),
                (each["path"], each["line"]) if {"path", "line"} <= each.keys() else None,
            )
            for each in await client.pages(f"{self._repository}/{kind}/{self._number}/comments")
            if not each.get("in_reply_to_id")
        ]

    async def patches(self, client: Client) -> dict[str, Patch]:
        return {
            file["filename"]: Patch(file["patch"], file.get("previous_filename") or file["filename"])
            for file in await client.pages(f"{self._pull}/files")
            if file.get("filename") and file.get("patch")
        }

    async def create(self, client: Client, body: str, anchor: Anchor | None, head: str) -> None:
        if anchor is None:
            await client.send("POST", f"{self._repository}/issues/{self._number}/comments", {"body": body})
        else:
            place = {"commit_id": head, "path": anchor.path, "line": anchor.line, "side": "RIGHT"}
            await client.send("POST", f"{self._pull}/comments", {"body": body, **place})

    async def update(self, client: Client, comment: Comment, body: str) -> None:
        await client.send("PATCH", comment.address, {"body": body})

    async def delete(self, client: Client, comment: Comment) -> None:
        await client.send("DELETE", comment.address)
