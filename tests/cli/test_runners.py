"""The ways that a suite is run."""

import pytest

from tests.support.interpreters import environment_with
from tests.support.project import Project
from tests.support.sample import LIBRARY, REFACTOR, SILENT_CHANGE

CONFIG = ".realdiff/config.yml"
UNITTEST = {
    CONFIG: "test: python -m unittest discover -s tests -t .",
    "tests/__init__.py": "",
    "tests/test_notices.py": """
        import unittest
        from lending.notices import overdue_notice

        class Notices(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                cls.notice = overdue_notice("Emma", 10)

            def test_prepared(self):
                self.assertGreater(self.notice["cents"], 0)

            def test_subtests(self):
                for days in (0, {days}):
                    with self.subTest(days=days):
                        self.assertEqual(bool(overdue_notice("Emma", days)["cents"]), bool(days))
    """,
}


def unittest_suite(days):
    return LIBRARY | UNITTEST | {"tests/test_notices.py": UNITTEST["tests/test_notices.py"].format(days=days)}


def test_unittest_sees_calls_made_in_class_set_up(project):
    run = project.base(unittest_suite(days=0)).change(SILENT_CHANGE).compare()
    assert run.members("unexpected") == ["overdue_notice"], run


def test_a_failing_subtest_is_a_regression(project):
    run = project.base(unittest_suite(days=3)).change(SILENT_CHANGE).compare()
    assert run.tests("regressed") == ["tests.test_notices.Notices.test_subtests"], run


def test_pytest_sees_a_failing_subtest(project):
    files = unittest_suite(days=3) | {CONFIG: "test: python -m pytest"}
    run = project.base(files).change(SILENT_CHANGE).compare()
    assert run.tests("regressed") == ["test_subtests"], run


def test_doctests_are_tests(project):
    run = project.sides(
        {
            CONFIG: "language: python\ntest: python -m pytest --doctest-modules",
            "pyproject.toml": "",
            "rate.py": "def rate():\n    return <<2|3>>\n",
            "cost.py": '''
                from rate import rate
                def cost(n):
                    """
                    >>> cost(2) > 0
                    True
                    """
                    return n * rate()
            ''',
        }
    ).compare()
    assert run.members("unexpected") == ["cost"], run


def test_a_document_that_is_tested_can_regress(project):
    files = {CONFIG: "test: python -m pytest --doctest-glob=*.md", "README.md": ">>> 1 + 1\n<<2|3>>\n"}
    run = project.sides(LIBRARY | files).compare()
    assert run.tests("regressed") == ["README.md"], run


def test_stopping_at_the_first_failure_hides_nothing(project):
    files = {CONFIG: "test: python -m pytest -x", "tests/test_a.py": "def test_known_failure(): assert 0"}
    run = project.base(LIBRARY | files).change(SILENT_CHANGE).compare()
    assert run.members("unexpected") == ["overdue_notice"], run


def test_a_command_may_start_several_runners(project):
    files = {
        CONFIG: "test: python -m pytest tests/test_a.py && python -m pytest tests/test_notices.py",
        "tests/test_a.py": "def test_a(): assert 1",
    }
    run = project.base(LIBRARY | files).change(SILENT_CHANGE).compare()
    assert run.members("unexpected") == ["overdue_notice"], run


@pytest.mark.parametrize("options", ["-n 2", "--cov=lending --cov-fail-under=100", "-p randomly"])
def test_plugins_leave_the_answer_alone(tmp_path, options):
    project = Project(tmp_path, environment_with("pytest-xdist", "pytest-cov", "pytest-randomly"))
    run = project.base(LIBRARY | {CONFIG: f"test: python -m pytest {options}"}).change(SILENT_CHANGE).compare()
    assert (run.members("unexpected"), run.tests("regressed")) == (["overdue_notice"], []), run


def test_a_test_that_fails_every_other_time_is_no_regression(project):
    flaky = f"""
        import os
        def test_flaky():
            try:
                os.mkdir({str(project.folder / "toggle")!r})
            except FileExistsError:
                os.rmdir({str(project.folder / "toggle")!r})
                raise AssertionError
    """
    run = project.base(LIBRARY | {"tests/test_flaky.py": flaky}).change(REFACTOR).compare("--jobs", "1")
    assert (run.exit_code, run.tests("flaky")) == (0, ["test_flaky"]), run


def test_sides_that_collide_on_a_resource_are_no_regression(project):
    locking = f"""
        import fcntl, time
        from lending.notices import overdue_notice
        def test_exclusive():
            with open({str(project.folder / "lock")!r}, "w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                time.sleep(0.4)
                assert overdue_notice("Emma", 10)
    """
    run = project.base(LIBRARY | {"tests/test_lock.py": locking}).change(REFACTOR).compare("--jobs", "2")
    assert (run.exit_code, run.findings["classification"]) == (0, "unchanged"), run


def test_a_failure_that_tracing_causes_is_not_blamed_on_the_change(project):
    run = project.sides(
        {
            "probe.py": """
                import sys
                def is_watched():
                    return <<False|any(map(events, filter(sys.monitoring.get_tool, range(6))))>>
                def events(tool):
                    return sys.monitoring.get_local_events(tool, is_watched.__code__)
            """,
            "test_probe.py": """
                import probe
                def test_unwatched():
                    assert not probe.is_watched()
                def test_other():
                    pass
            """,
        }
    ).compare()
    assert (run.tests("regressed"), run.tests("disturbed")) == ([], ["test_unwatched"]), run


@pytest.mark.parametrize(
    ("statement", "result"),
    [("while True: pass", "hung"), ("os._exit(0)", "crashed"), ("os.kill(os.getpid(), 9)", "crashed")],
)
def test_a_hang_or_crash_is_named_and_later_tests_still_count(project, statement, result):
    files = {
        "lending/scanner.py": f"import os\ndef scan():\n    <<pass|{statement}>>\n",
        "tests/test_a_scanner.py": "from lending import scanner\ndef test_scan(): scanner.scan()",
    }
    run = project.sides(LIBRARY | files).change(SILENT_CHANGE).compare("--timeout", "2s")
    assert [(test["testId"], test["pr"]) for test in run.findings["tests"]["regressed"]] == [
        ("tests/test_a_scanner.py::test_scan", result)
    ], run
    assert run.members("unexpected") == ["overdue_notice"]


@pytest.mark.parametrize(("factor", "unexpected"), [("3", ["balance"]), ("1 + 1", [])])
def test_splitting_an_order_dependent_suite_keeps_the_answer(project, factor, unexpected):
    steps = "".join(
        f"def test_{n}():\n    ledger.deposit()\n    assert len(ledger.ROWS) == {n + 1}\n" for n in range(8)
    )
    run = project.sides(
        {
            "rates.py": f"def bonus():\n    return <<2|{factor}>>\n",
            "ledger.py": """
                import rates
                ROWS = []
                def deposit():
                    ROWS.append(1)
                def balance():
                    return rates.bonus() if len(ROWS) == 8 else 0
            """,
            "test_ledger.py": f"import ledger\n{steps}def test_last():\n    assert ledger.balance() >= 0\n",
        }
    ).compare("--jobs", "8")
    assert (run.members("unexpected"), run.tests("regressed")) == (unexpected, []), run
    assert run.findings["tests"]["failingOnBoth"] == 0


def test_splitting_keeps_the_answer_where_tests_share_a_file(project):
    fillers = "".join(f"def test_write_{n}():\n    pathlib.Path('step{n}').touch()\n" for n in range(6))
    run = project.sides(
        {
            "rates.py": "def bonus():\n    return <<2|3>>\n",
            "ledger.py": """
                import glob, rates
                def balance():
                    return rates.bonus() if len(glob.glob("step*")) == 6 else 0
            """,
            "test_ledger.py": f"import ledger, pathlib\n{fillers}def test_last():\n    assert ledger.balance() >= 0\n",
        }
    ).compare("--jobs", "8")
    assert run.members("unexpected") == ["balance"], run


def test_one_cause_is_one_group_however_many_tests_see_it(project):
    run = project.sides(
        {
            "rates.py": "def rate():\n    return <<2|3>>\n",
            "costs.py": """
                from rates import rate
                def common(n):
                    return n * rate()
                def rare():
                    return -rate()
            """,
            "test_costs.py": """
                import costs, pytest
                @pytest.mark.parametrize("n", range(1, 101))
                def test_cost(n):
                    assert costs.rare() if n == 77 else costs.common(n)
            """,
        }
    ).compare()
    assert run.members("unexpected") == ["common", "rare"], run
    assert run.member("common")["distinctTestCount"] == 99
    assert len(run.findings["groups"]) == 1
