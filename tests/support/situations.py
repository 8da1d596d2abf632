"""Situations: small changes, each with the answer that it must get. tests/answers/situations/README.md has the form."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

FOLDER = Path(__file__).parents[1] / "answers/situations"


@dataclass(frozen=True)
class Situation:
    book: str
    name: str
    core: str = ""
    test: str = ""
    app: str = ""
    alone: bool = False
    files: dict[str, str] = field(default_factory=dict)
    unexpected: list[str] = field(default_factory=list)
    expected: list[str] | None = None
    consequences: list[str] | None = None
    cause: str = ""
    shows: list[str] = field(default_factory=list)
    hides: list[str] = field(default_factory=list)
    regressed: list[str] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    surface: list[str] | None = None
    unobserved: list[str] | None = None
    test_counts: dict[str, int] = field(default_factory=dict)

    def marked_files(self) -> dict[str, str]:
        files = {
            "PKG/__init__.py": "",
            "PKG/core.py": self.core,
            "PKG/app.py": f"from . import core\n{self.app}",
            "tests/test_PKG.py": f"import pytest\nfrom PKG import app, core\n{self.test}",
        }
        files |= self.files
        return {name.replace("PKG", self.name): text.replace("PKG", self.name) for name, text in files.items()}

    def owns(self, path_or_test_id: str) -> bool:
        return bool(re.match(rf"(tests/(test_)?)?{self.name}\b", path_or_test_id))

    def short(self, name: str) -> str:
        return name.rpartition("::")[2]

    def answer_in(self, findings: dict[str, Any]) -> dict[str, list[str]]:
        """What the findings say of this situation, under the names that its own fields have."""
        members = self.members_in(findings)
        answer = {
            kind: [self.short(member["memberName"]) for member in members if member["attribution"] == kind]
            for kind in ("unexpected", "expected")
        }
        answer["consequences"] = [
            self.short(each["memberName"]) for member in members for each in member["consequences"]
        ]
        for kind in ("regressed", "fixed", "lost"):
            answer[kind] = [self.short(test["testId"]) for test in findings["tests"][kind] if self.owns(test["testId"])]
        surface = [entry for entry in findings["surface"] if self.owns(entry["filePath"])]
        answer["surface"] = [f"{entry['change']} {entry['name']}" for entry in surface]
        files = [file for file in findings["coverage"]["files"] if self.owns(file["filePath"])]
        answer["unobserved"] = [self.short(each["methodFullName"]) for file in files for each in file["skipped"]]
        return {kind: sorted(names) for kind, names in answer.items()}

    def members_in(self, findings: dict[str, Any]) -> list[dict[str, Any]]:
        return [member for member in findings["members"] if self.owns(member["filePath"])]


def read_books() -> dict[str, list[Situation]]:
    return {
        path.stem: [Situation(path.stem, name, **fields) for name, fields in yaml.safe_load(path.read_text()).items()]
        for path in sorted(FOLDER.glob("*.yml"))
    }
