"""Each file is created if it is missing, or gains an entry. Nothing that is there is replaced."""

import json
import os
import re
import shlex
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import yaml

from realdiff import api
from realdiff.config import CONFIG_FILE
from realdiff.errors import RefusalError
from realdiff.files import write_atomically
from realdiff.git.environment import without_git_variables
from realdiff.git.request import CiSystem
from realdiff.scheduler.pipeline import shipped_pipeline
from realdiff.scheduler.processes import capture
from realdiff.setup.texts import HOOK, INSTRUCTION

_CONFIGURED = ("language", "workdir", "build", "test", "test_projects", "source_roots")
_CONFIG_HEAD = "# Detected by `realdiff init`. Delete a key to have it detected on each run.\n"
_CONFIG_ENDING = "# Tests that `realdiff affected` and `realdiff check` always select:\n# always_run: [tests/smoke]\n"
_WORKFLOWS: dict[CiSystem, tuple[str, str, str]] = {
    "github": (
        "github-actions",
        ".github/workflows/realdiff.yml",
        "replace OWNER with the account that hosts realdiff",
    ),
    "gitlab": ("gitlab-ci", ".realdiff/gitlab-ci.yml", "include it in .gitlab-ci.yml, as its first lines show"),
    "azuredevops": (
        "azure-pipelines",
        ".realdiff/azure-pipelines.yml",
        "add it to a pipeline, as its first lines show",
    ),
}
_SERVER = {"command": "realdiff", "args": ["mcp"]}
_MARKER = "<!-- realdiff -->"


@dataclass(frozen=True)
class Written:
    path: Path
    action: Literal["created", "extended", "kept", "skipped"]
    advice: str = ""


def _create(path: Path, text: str, advice: str = "") -> Written:
    if os.path.lexists(path):
        return Written(path, "kept")
    write_atomically(path, text.encode())
    return Written(path, "created", advice)


async def _git(root: Path, *arguments: str) -> str:
    done = await capture(["git", *arguments], cwd=root, env=without_git_variables(os.environ))
    return os.fsdecode(done.stdout).strip()


async def write_config(root: Path) -> Written:
    detected = asdict(await api.detect(root))
    settings = {
        key: list(value) if isinstance(value, tuple) else value for key in _CONFIGURED if (value := detected[key])
    }
    text = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=None, width=1000)
    return _create(root / CONFIG_FILE, _CONFIG_HEAD + text + _CONFIG_ENDING)


async def write_workflow(root: Path, system: CiSystem) -> Written:
    template, place, advice = _WORKFLOWS[system]
    text = shipped_pipeline(f"ci/{template}").read_text("utf-8")
    text = re.sub(r"# Copy .*?, and (\w)", lambda found: f"# {found[1].upper()}", text)
    text = text.replace(f": {template}.yml", f": /{place}")
    default = (await _git(root, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")).removeprefix(
        "origin/"
    )
    usual = await _git(
        root, "for-each-ref", "--count=1", "--format=%(refname:short)", "refs/heads/main", "refs/heads/master"
    )
    return _create(root / place, text.replace("[main]", json.dumps([default or usual or "main"])), advice)


async def write_hook(root: Path) -> Written:
    path = root / await _git(root, "rev-parse", "--git-path", "hooks") / "pre-push"
    own = (root / await _git(root, "rev-parse", "--git-common-dir")).resolve()
    is_private = path.parent.resolve().is_relative_to(own)
    if not (is_private or path.parent.resolve().is_relative_to(root)):
        return Written(path, "skipped", "core.hooksPath is shared with other repositories; add `realdiff check` there")
    if os.path.lexists(path):
        is_ours = path.is_file() and b"realdiff" in path.read_bytes()
        return Written(path, "kept", "" if is_ours else "add a line with `realdiff check --pr HEAD` to it")
    # A git client may have another PATH than this shell. A hook that is committed cannot name this machine's Python.
    program = shlex.join([sys.executable, "-P", "-m", "realdiff"]) if is_private else "realdiff"
    written = _create(path, HOOK.replace("REALDIFF", program))
    path.chmod(path.stat().st_mode | 0o111)
    return written


def write_server_entry(root: Path) -> Written:
    path = root / ".mcp.json"
    if not os.path.lexists(path):
        return _create(path, json.dumps({"mcpServers": {"realdiff": _SERVER}}, indent=2) + "\n")
    remedy = f'Add this under "mcpServers" yourself: "realdiff": {json.dumps(_SERVER)}'
    try:
        text = path.read_bytes().decode()
        document = json.loads(text.removeprefix("\ufeff"))
        servers = document.get("mcpServers", {})
        wanted = document | {"mcpServers": {"realdiff": _SERVER} | servers}
    except (ValueError, TypeError, AttributeError):
        raise RefusalError(f"{path} is not a JSON object of MCP servers.", remedy) from None
    if "realdiff" in servers:
        return Written(path, "kept")
    # Spliced in, so that the rest keeps its layout.
    entry, newline = f'"realdiff": {json.dumps(_SERVER)}', "\r\n" if "\r\n" in text else "\n"
    if "mcpServers" in document:
        opening, added = r'"mcpServers"\s*:\s*\{', f"{newline}    {entry}" + "," * bool(servers)
    else:
        opening, added = r"\{", f'{newline}  "mcpServers": {{{entry}}}' + "," * bool(document)
    text = re.sub(opening, lambda found: found[0] + added, text, count=1)
    if json.loads(text.removeprefix("\ufeff")) != wanted:
        raise RefusalError(f"{path} could not be extended.", remedy)
    write_atomically(path, text.encode())
    return Written(path, "extended")


def write_instructions(root: Path) -> list[Written]:
    """In AGENTS.md, and in a CLAUDE.md that does not refer to it."""
    claude = root / "CLAUDE.md"
    is_apart = claude.is_file() and b"AGENTS.md" not in claude.read_bytes()
    return [_append(path) for path in (root / "AGENTS.md", *[claude] * is_apart)]


def _append(path: Path) -> Written:
    section = f"{_MARKER}\n## Checking a change\n\n{INSTRUCTION}"
    if not os.path.lexists(path):
        return _create(path, section)
    content = path.read_bytes()
    if _MARKER.encode() in content:
        return Written(path, "kept")
    section = "\n" * (1 if content.endswith(b"\n") else 2) + section
    write_atomically(path, content + section.replace("\n", "\r\n" if b"\r\n" in content else "\n").encode())
    return Written(path, "extended")
