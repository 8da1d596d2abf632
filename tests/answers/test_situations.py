"""Every situation gets its answer: by default, with --exhaustive, from a warm cache, and on each interpreter."""

import pytest

from tests.support.answers import check_answer, compare_in_mode, made_once
from tests.support.interpreters import environment_with, traceable_pythons
from tests.support.project import Project
from tests.support.situations import read_books

BOOKS = read_books()
PACKAGES = {"libraries": ("numpy", "pandas", "pydantic", "attrs")}
INTERPRETER_SENSITIVE = ("suspension", "concurrency", "politeness", "mutation")
NEWER_VERSIONS = list(traceable_pythons())[1:]
# The books that these modes bear on most. The others need --thorough in them.
QUICK = {"warm": ("effects", "edited_tests"), "exhaustive": ("noise", "refactors")}
CASES = [
    pytest.param(
        situation,
        mode,
        id=f"{book}-{mode}-{situation.name}",
        marks=[pytest.mark.thorough] * (book not in QUICK.get(mode, BOOKS)),
    )
    for book, situations in BOOKS.items()
    for mode in ["default", "exhaustive", "warm", *(NEWER_VERSIONS if book in INTERPRETER_SENSITIVE else [])]
    for situation in situations
    if not (situation.alone and mode in NEWER_VERSIONS)
]


def compare(folder, situations, mode):
    python = environment_with(*PACKAGES.get(situations[0].book, ()), version=mode if mode in NEWER_VERSIONS else None)
    project = Project(folder, python)
    project.sides({name: text for situation in situations for name, text in situation.marked_files().items()})
    return compare_in_mode(project, mode)


@pytest.fixture
def run(situation, mode, request, tmp_path_factory):
    # With everything traced, a neighbour has nothing to widen.
    company = [each for each in BOOKS[situation.book] if mode == "exhaustive" or not each.alone]
    alone = situation not in company or request.config.getoption("--alone")
    name = f"{situation.name if alone else situation.book}-{mode}"
    situations = [situation] if alone else company
    return made_once(name, request, tmp_path_factory, lambda folder: compare(folder, situations, mode))


@pytest.mark.parametrize(("situation", "mode"), CASES)
def test_answer(situation, run):
    check_answer(situation, run)
