"""Reads the variables and the event that a CI system gives a job."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from realdiff.errors import RefusalError
from realdiff.git.request import CiSystem

_WORKSPACES = {
    "github": ("GITHUB_WORKSPACE",),
    "azuredevops": ("BUILD_REPOSITORY_LOCALPATH", "BUILD_SOURCESDIRECTORY"),
    "gitlab": ("CI_PROJECT_DIR",),
}
_WHERE_TO_RUN = {
    "github": "Run this in a GitHub Actions workflow with `on: pull_request`.",
    "azuredevops": "Run this in an Azure Pipelines build that a pull request's build validation policy started.",
    "gitlab": 'Run this in a GitLab job with the rule `if: $CI_PIPELINE_SOURCE == "merge_request_event"`.',
}


def optional(*names: str) -> str:
    """The first of them that is set."""
    return next(filter(None, (os.environ.get(name, "").strip() for name in names)), "")


def required(system: CiSystem, *names: str) -> str:
    if value := optional(*names):
        return value
    raise RefusalError(f"{names[0]} is not set.", _WHERE_TO_RUN[system])


def required_number(system: CiSystem, name: str) -> int:
    value = required(system, name)
    if not (value.isascii() and value.isdecimal()):
        raise RefusalError(f"{name} should be a number, not {value!r:.40}.", _WHERE_TO_RUN[system])
    return int(value)


def workspace(system: CiSystem) -> Path:
    return Path(optional(*_WORKSPACES[system]))


def nested(document: Any, *keys: str) -> Any:
    """None where a key is missing, or where the JSON has another shape."""
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


@dataclass(frozen=True)
class GitHubEvent:
    path: str
    content: Any

    @classmethod
    def read(cls) -> "GitHubEvent":
        path = required("github", "GITHUB_EVENT_PATH")
        try:
            return cls(path, json.loads(Path(path).read_bytes()))
        except (OSError, ValueError) as error:
            cause = f"The event in GITHUB_EVENT_PATH ({path}) cannot be read: {error}."
            raise RefusalError(cause, _WHERE_TO_RUN["github"]) from error

    def text(self, *keys: str) -> str:
        """A field of the pull request."""
        value = nested(self.content, "pull_request", *keys)
        return value if isinstance(value, str) else ""

    def sha(self, end: str) -> str:
        if sha := self.text(end, "sha"):
            return sha
        raise self._lacks(f"pull_request.{end}.sha")

    @property
    def number(self) -> int:
        number = str(nested(self.content, "number") or nested(self.content, "pull_request", "number"))
        if number.isascii() and number.isdecimal():
            return int(number)
        raise self._lacks("number")

    def _lacks(self, field: str) -> RefusalError:
        cause = f"The event in {self.path} is not a pull request's: it has no {field}."
        return RefusalError(cause, _WHERE_TO_RUN["github"])
