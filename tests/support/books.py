"""Reads the contract suite's books. tests/contract/README.md has the form."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tests.support.situations import Situation
from tests.support.sources import tidy

FOLDER = Path(__file__).parents[1] / "contract"
CONTRACT = yaml.safe_load((FOLDER / "cases.yml").read_text())


@dataclass(frozen=True)
class Case(Situation):
    why: str = ""
    group: str = "main"
    impossible: str = ""

    def owns(self, path_or_test_id):
        return self.name in re.split(r"[^a-z0-9]+", _spaced(path_or_test_id))

    def short(self, name):
        return re.findall(r"[a-z0-9]+", _spaced(name.partition("(")[0]))[-1]


def _spaced(name):
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name).lower()


@dataclass
class Book:
    name: str
    cases: list[Case]
    needs: list[str] = field(default_factory=list)
    project: dict[str, str] = field(default_factory=dict)
    layout: dict[str, dict[str, str]] = field(default_factory=dict)

    def marked_files(self, cases):
        files = {name: _for_each(text, cases) for name, text in self.project.items()}
        for case in cases:
            own = {
                place["file"]: place.get("head", "") + tidy(getattr(case, part)) + place.get("tail", "")
                for part, place in self.layout.items()
            }
            files |= {_named(name, case): _named(text, case) for name, text in (own | case.files).items()}
        return files


def _named(text, case):
    return text.replace("PKG", case.name).replace("Pkg", case.name.title())


def _for_each(text, cases):
    lines = text.splitlines(keepends=True)
    return "".join("".join(_named(line, case) for case in cases) if "PKG" in line else line for line in lines)


def read_books():
    books = []
    for path in sorted(FOLDER.glob("books/*.yml")):
        fields = yaml.safe_load(path.read_text())
        cases = [Case(path.stem, name, **CONTRACT.get(name, {}) | own) for name, own in fields.pop("cases").items()]
        books.append(Book(path.stem, cases, **fields))
    return books
