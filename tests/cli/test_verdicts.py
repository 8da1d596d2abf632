"""Exit codes and classifications, and what is refused for lack of evidence."""

import pytest

from tests.support.sample import BREAKING_CHANGE, LIBRARY, REFACTOR, SILENT_CHANGE

CONFIG = ".realdiff/config.yml"


def verdict(run):
    return run.exit_code, run.findings["classification"], run.findings["exitReason"]


def test_a_refactor_is_clean(library):
    run = library.change(REFACTOR).compare()
    assert verdict(run) == (0, "unchanged", "analyzed_no_unexpected"), run
    assert run.findings["tests"]["compared"] == 2


def test_a_failing_test_is_a_regression(library):
    run = library.change(BREAKING_CHANGE).compare()
    assert verdict(run) == (1, "regressed", "tests_regressed"), run
    assert run.tests("regressed") == ["test_late_books_cost_money"]
    assert run.member("overdue_notice")["testsWithAssertionReaction"] == 1


def test_a_fix_is_an_improvement(project):
    files = {
        "one.py": "def one():\n    return <<2|1>>\n",
        "test_one.py": "import one\ndef test(): assert one.one() == 1",
    }
    assert verdict(project.sides(files).compare()) == (0, "improved", "analyzed_no_unexpected")


def test_comments_and_documents_run_no_test(library):
    fees = (library.root / "lending/fees.py").read_text()
    run = library.change({"README.md": "# Lending\n", "lending/fees.py": f"# Fees.\n{fees}"}).compare()
    assert verdict(run) == (0, "unchanged", "analyzed_no_unexpected"), run
    assert run.findings["tests"]["compared"] == 0


@pytest.mark.parametrize("source", ["def broken(:\n", "import not_installed\n", None], ids=["syntax", "import", "gone"])
def test_code_that_cannot_load_is_a_regression(library, source):
    run = library.change({"lending/fees.py": source}).compare()
    assert verdict(run) == (1, "regressed", "tests_regressed"), run


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({CONFIG: "test: 'true'"}, id="no runner"),
        pytest.param({CONFIG: "test: python -m pytest -k nothing"}, id="nothing selected"),
        pytest.param({CONFIG: "test: python -m pytest --collect-only"}, id="only collected"),
        pytest.param({CONFIG: "test: python -I -m pytest"}, id="isolated interpreter"),
        pytest.param({"tests/test_a.py": "import pytest\ndef test(): pytest.exit('', 0)"}, id="runner ends early"),
        pytest.param({"tests/conftest.py": "import pytest\npytest.importorskip('not_installed')"}, id="all skipped"),
        pytest.param({"tests/conftest.py": "raise RuntimeError"}, id="loads on neither side"),
        pytest.param({CONFIG: "tset: pytest"}, id="misspelled key"),
    ],
)
def test_no_evidence_is_never_clean(project, files):
    run = project.base(LIBRARY | files).change(REFACTOR).compare()
    assert verdict(run) == (3, "incomparable", "analysis_refused"), run
    assert run.findings["refusal"]["remedy"]


def test_code_from_outside_the_checkout_is_refused(project):
    conftest = f"import sys\nsys.path.insert(0, {str(project.root)!r})\nimport lending.notices"
    run = project.base(LIBRARY | {"tests/conftest.py": conftest}).change(SILENT_CHANGE).compare()
    assert verdict(run) == (3, "incomparable", "analysis_refused"), run
    assert "lending" in run.findings["refusal"]["reason"]


def test_a_broken_build_exits_5_with_its_output(project):
    config = {CONFIG: "build: echo no $((6 * 7)) here; exit 2"}
    run = project.base(LIBRARY | config).change(REFACTOR).compare()
    assert verdict(run) == (5, "incomparable", "analysis_failed"), run
    assert "no 42 here" in run.stderr


def test_a_missing_interpreter_exits_4(library):
    run = library.change(REFACTOR).compare(REALDIFF_PYTHON=str(library.folder / "python"))
    assert verdict(run) == (4, "incomparable", "analysis_failed"), run
    assert "REALDIFF_PYTHON" in run.stderr


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["--base", "mian"], "main"),
        (["--jobs", "0"], "--jobs"),
        (["--deadline", "soon"], "--deadline"),
        (["--staged", "--pr", "HEAD"], "only one"),
        (["--watch", "--pr", "HEAD"], "working tree"),
        (["--json", "--events", "-"], "standard output"),
        (["statsu"], "status"),
        (["warm", "--target", "main"], "--cache-dir"),
    ],
)
def test_bad_usage_exits_3_with_a_hint(library, arguments, hint):
    run = library.run(*arguments)
    assert (run.exit_code, hint in run.stderr) == (3, True), run
