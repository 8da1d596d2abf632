"""Every language gives the same answers."""

import pytest

from tests.support.answers import check_answer, compare_in_mode, made_once
from tests.support.books import CONTRACT, read_books
from tests.support.project import Project
from tests.support.tools import require

BOOKS = read_books()
LANGUAGES = [book for book in BOOKS if "-" not in book.name]
# Its closures and subtests are what a cache must not leave out.
_QUICK = [("node-language", "main", "warm")]
# Each costs several runs of a build tool or a runner that starts slowly.
_SLOW = [("java", "main", "exhaustive"), ("java", "broken", "default"), ("node-language", "stored", "default")]


def marks(book, case, mode):
    run = book.name, case.group, mode
    is_usual = mode == "default" or (case.group == "main" and book in LANGUAGES)
    is_quick = run in _QUICK or (is_usual and run not in _SLOW and not case.group.startswith("thorough"))
    return [] if is_quick else [pytest.mark.thorough]


CASES = [
    pytest.param(book, case, mode, id=f"{book.name}-{case.group}-{mode}-{case.name}", marks=marks(book, case, mode))
    for book in BOOKS
    for mode in ("default", "exhaustive", "warm")
    for case in sorted(book.cases, key=lambda case: case.group)
    if not case.impossible
]


@pytest.mark.parametrize("book", LANGUAGES, ids=lambda book: book.name)
def test_a_language_has_every_case_with_its_answer(book):
    cases = {case.name: case for case in book.cases}
    answers = {name: {key: getattr(cases.get(name), key, None) for key in answer} for name, answer in CONTRACT.items()}
    assert answers == CONTRACT


@pytest.mark.parametrize(("book", "case", "mode"), CASES)
def test_answer(book, case, mode, request, tmp_path_factory):
    require(*book.needs)
    alone = request.config.getoption("--alone")
    company = [case] if alone else [each for each in book.cases if each.group == case.group and not each.impossible]

    def compare(folder):
        return compare_in_mode(Project(folder).without_python().sides(book.marked_files(company)), mode)

    name = f"contract-{book.name}-{case.name if alone else case.group}-{mode}"
    check_answer(case, made_once(name, request, tmp_path_factory, compare))
