"""affected and check, as a user runs them."""

import json
import zlib

import pytest

from tests.support.interpreters import environment_with
from tests.support.sample import BREAKING_CHANGE, LIBRARY, SILENT_CHANGE
from tests.support.waiting import leftovers

LATE, FREE = (f"tests/test_notices.py::test_{name}" for name in ("late_books_cost_money", "books_on_time_are_free"))
SECRET = "ghp_" + "a1B2" * 9
OTHERS = {
    "lending/shelves.py": "def shelf(title):\n    return title[0]\n",
    "tests/test_shelves.py": f"""
        import pytest
        from lending.shelves import shelf

        @pytest.mark.parametrize("title", ["{SECRET}"])
        def test_shelf(title):
            assert shelf(title) == "g"
    """,
}
SHELF = "tests/test_shelves.py::test_shelf"


@pytest.fixture
def shop(project):
    return project.base(LIBRARY | OTHERS)


def affected(project, *options, **variables):
    run = project.run("affected", "--json", *options, **variables)
    assert run.exit_code == 0, run
    return json.loads(run.stdout), run.stderr


def ids(answer):
    return [test["id"] for test in answer["tests"]]


def test_the_map_is_made_once_and_holds_no_secret(shop):
    shop.write({"README.md": "Hello"})
    answer, progress = affected(shop)
    assert (ids(answer), "reach" in progress) == ([], False)
    assert "no test reads" in answer["reason"]
    shop.write(SILENT_CHANGE)
    (cold, first), (warm, second) = affected(shop), affected(shop)
    assert cold == warm
    assert (ids(warm), warm["fullSuite"], warm["total"]) == ([LATE, FREE], False, 3)
    assert "billable_days" in warm["tests"][0]["reason"]
    assert ("reach" in first, "reach" in second) == (True, False)
    (entry,) = (shop.folder / "cache/maps").iterdir()
    assert SECRET.encode() not in zlib.decompress(entry.read_bytes())

    shop.write({".realdiff/config.yml": "always_run: [tests/test_shelves.py, tests/gone]"})
    summary = shop.run("affected", "--format", "markdown").stdout
    assert all(text in summary for text in ("3 of 3 tests", f"`{SHELF}`", "tests/gone"))
    entry.write_bytes(entry.read_bytes()[:-9])
    assert ids(affected(shop)[0]) == [LATE, FREE, SHELF]
    assert leftovers(shop) == []


def test_an_id_that_holds_the_time_gives_way_to_that_of_all_its_cases(project):
    test = """
        import time, pytest
        from lending.fees import billable_days

        @pytest.mark.parametrize("now", [time.strftime("%H:%M:%S"), time.strftime("%d.%m.%Y"), "never"])
        def test_clock(now):
            billable_days(1)
    """
    project.base(LIBRARY | {"tests/test_clock.py": test}).write(SILENT_CHANGE)
    clock = "tests/test_clock.py::test_clock"
    assert ids(affected(project)[0]) == [clock, f"{clock}[never]", LATE, FREE]


def test_the_map_follows_the_base_by_running_only_what_changed(shop):
    affected(shop, "--refresh")
    uses_fees = "from lending.fees import billable_days\n\ndef shelf(title):\n    return title[billable_days(0)]\n"
    shop.commit({"lending/shelves.py": uses_fees})
    shop.write(SILENT_CHANGE)
    answer, progress = affected(shop, "--base", "HEAD")
    assert ids(answer) == [LATE, FREE, SHELF]
    assert " 1 test\n" in progress


def test_check_runs_the_snapshot_and_leaves_a_receipt(shop):
    receipt = shop.root / "receipt.json"
    shop.commit(SILENT_CHANGE)
    shop.write(BREAKING_CHANGE)
    passing = shop.run("check", "--pr", "HEAD", "--receipt", receipt)
    assert (passing.exit_code, "1 test left out saved" in passing.stdout) == (0, True), passing
    written = json.loads(receipt.read_text())
    assert (written["tree"], written["passed"]) == (shop.git("rev-parse", "HEAD^{tree}"), [LATE, FREE])

    failing = shop.run("check", "--receipt", receipt)
    assert (failing.exit_code, f"FAILED  {LATE}" in failing.stdout) == (1, True), failing
    written = json.loads(receipt.read_text())
    shop.git("add", "lending")
    assert (written["result"], written["commit"], written["tree"]) == ("failed", None, shop.git("write-tree"))

    assert shop.run("check", "--base", "nowhere", "--receipt", receipt).exit_code == 3
    assert not receipt.exists()


def test_check_fails_where_the_change_does_not_load_or_ends_the_runner(shop):
    for text in ("def shelves(title):\n    pass\n", "import os\n\ndef shelf(title):\n    os._exit(0)\n"):
        shop.write({"lending/shelves.py": text})
        assert shop.run("check").exit_code == 1


def test_a_base_that_does_not_run_selects_everything(project):
    project.base(LIBRARY | {"tests/conftest.py": "raise ValueError('no database')"})
    project.write({"tests/conftest.py": ""})
    answer, _ = affected(project)
    assert (answer["fullSuite"], "no database" in answer["reason"]) == (True, True)
    assert json.loads(project.run("check", "--json").stdout)["passed"] == [LATE, FREE]


@pytest.mark.thorough
def test_a_dependency_selects_the_users_of_those_that_need_it(project):
    uses = "from dateutil.parser import parse\n\ndef year(text):\n    return parse(text).year\n"
    test = "from lending.dates import year\n\ndef test_year():\n    assert year('2020-01-02') == 2020\n"
    files = {"lending/dates.py": uses, "tests/test_dates.py": test}
    project.base(LIBRARY | files | {"requirements.txt": "python-dateutil==2.8.2\nsix==1.16.0\n"})
    project.write({"requirements.txt": "python-dateutil==2.8.2\nsix==1.17.0\n"})
    answer, _ = affected(project, REALDIFF_PYTHON=str(environment_with("python-dateutil==2.8.2", "six==1.16.0")))
    assert ids(answer) == ["tests/test_dates.py::test_year"], answer
