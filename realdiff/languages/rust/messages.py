"""Reads what `cargo test --message-format=json` printed."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from realdiff.languages.instrumented.compiling import Complaint, Failure

_DENIED = re.compile(r"\b(?:deny|forbid)\(|`-[DF] ")
_PROBE_TEXT = re.compile(r"realdiff|__result|__argument")
_MOST_LINES = 40


@dataclass
class Output:
    is_built: bool = False
    executables: dict[str, "Artifact"] = field(default_factory=dict)
    packages: set[Path] = field(default_factory=set)
    scripts: list[Path] = field(default_factory=list)
    """The project's own build scripts, as compiled."""
    failed_packages: set[Path] = field(default_factory=set)
    diagnostics: list[dict[str, Any]] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    """The lines that are not JSON: cargo's own, and rustdoc's."""

    def failure(self, tree: Path, workspace: Path) -> Failure | None:
        """The compiler's paths are relative to `workspace`."""
        if self.is_built:
            return None
        errors = [each for each in self.diagnostics if each["level"].startswith("error")]
        complaints = [
            Complaint(os.path.relpath(workspace / span["file_name"], tree), span["line_start"], error["message"])
            for error in errors
            for primary in error["spans"]
            if primary["is_primary"]
            for span in _expansions(primary, tree, workspace)[:1]
        ]
        words = "".join(dict.fromkeys(each["rendered"] or "" for each in errors)).splitlines()[:_MOST_LINES]
        return Failure("\n".join(words or self.text[-_MOST_LINES:]).strip(), complaints)

    @property
    def may_be_denied(self) -> bool:
        """Whether the project's own code has a warning that would be an error without the cap on lints."""
        lints = [each for each in self.diagnostics if each["level"] == "warning" and each["code"]]
        denied = {each["code"]["code"] for each in lints if _DENIED.search(each["rendered"] or "")}
        spans = (span for each in lints if each["code"]["code"] in denied for span in each["spans"])
        lines = (span["text"] for span in spans if span["is_primary"] and span["text"] and not span["expansion"])
        return any(not _PROBE_TEXT.search(first["text"]) for first, *_ in lines)


@dataclass(frozen=True)
class Artifact:
    package: str
    kind: str
    name: str
    root: Path
    """The source file that the crate starts from."""
    is_test: bool


def read_output(log: Path) -> Output:
    output = Output()
    for line in log.read_text(errors="replace").split("\n"):
        if not (line.startswith('{"reason":"') and line.endswith("}")):
            output.text.append(line)
            continue
        message = json.loads(line)
        if message["reason"] == "build-finished":
            output.is_built = message["success"]
        elif message["reason"] == "compiler-message":
            output.diagnostics.append(message["message"])
            if message["message"]["level"].startswith("error"):
                output.failed_packages.add(Path(message["manifest_path"]).parent)
        elif message["reason"] == "compiler-artifact":
            output.packages.add(Path(message["manifest_path"]).parent)
            if message["target"]["kind"] == ["custom-build"] and message["package_id"].startswith("path+"):
                output.scripts += map(Path, message["filenames"])
        if message["reason"] == "compiler-artifact" and message["executable"]:
            target, (place, _, package) = message["target"], message["package_id"].rpartition("#")
            name = package.partition("@")[0] if "@" in package else place.rpartition("/")[2]
            output.executables[message["executable"]] = Artifact(
                name, target["kind"][0], target["name"], Path(target["src_path"]), message["profile"]["test"]
            )
    return output


def _expansions(span: dict[str, Any], tree: Path, workspace: Path) -> list[dict[str, Any]]:
    """The span and the macro calls that it comes from, as far as they are in the project."""
    spans = [span]
    while spans[-1]["expansion"]:
        spans.append(spans[-1]["expansion"]["span"])
    return [each for each in spans if (workspace / each["file_name"]).is_relative_to(tree)]
