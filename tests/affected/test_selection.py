"""Each language's project is mapped once, and then edited in turn as its book says."""

import asyncio
import os
import re
from pathlib import Path
from unittest import mock

import pytest
import yaml

import realdiff
from tests.support.project import Project
from tests.support.tools import require

BOOKS = {path.stem: yaml.safe_load(path.read_text()) for path in sorted(Path(__file__).parent.glob("*.yml"))}
CASES = [
    pytest.param(language, case, id=f"{language}: {name}", marks=[pytest.mark.thorough] * case.get("thorough", False))
    for language, book in BOOKS.items()
    for name, case in book["cases"].items()
]


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    made = {}

    def project_of(language):
        if language not in made:
            require(*BOOKS[language].get("needs", ()))
            project = made[language] = Project(tmp_path_factory.mktemp(language))
            project = project if language == "python" else project.without_python()
            for name, text in BOOKS[language]["project"].items():
                write(project.root / name, text)
            project.commit({})
        made[language].git("reset", "--hard")
        made[language].git("clean", "-fd")
        return made[language]

    return project_of


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def last_word(test):
    return re.findall(r"[A-Z]?[a-z]+", test)[-1].lower()


@pytest.mark.parametrize(("language", "case"), CASES)
def test_selection(projects, language, case):
    project, (name, old, new) = projects(language), case["edit"]
    text = (project.root / name).read_text() if old else ""
    assert old in text
    write(project.root / name, text.replace(old, new, 1))
    options = realdiff.Options(repo=project.root, cache_dir=project.folder / "maps")
    with mock.patch.dict(os.environ, project.env, clear=True):
        affected = asyncio.run(realdiff.affected_tests(options))
        if "fails" in case:
            checked = asyncio.run(realdiff.check(options))
            assert {last_word(test.id) for test in checked.failed} == set(case["fails"].split()), checked
            assert len(checked.passed) + len(checked.failed) == len(affected.tests), checked
    selected = {last_word(test.id) for test in affected.tests}
    assert affected.reason
    assert all(test.reason for test in affected.tests)
    assert affected.full_suite == (case.get("selects") == "all"), affected
    if "includes" in case:
        assert selected >= set(case["includes"].split()), affected
        assert selected.isdisjoint(case["spares"].split()), affected
    elif not affected.full_suite:
        assert selected == set(case["selects"].split()), affected
