"""A cache saves work, and never changes the findings."""

import zlib

import pytest

from tests.support.sample import LIBRARY, SILENT_CHANGE

UNRELATED = {
    "tests/test_login.py": """
        import pytest
        @pytest.mark.parametrize("password", ["elder-flower-3"])
        def test_login(password):
            assert password
    """
}


def warmed(project):
    cache = project.folder / "warm"
    run = project.run("warm", "--target", "main", "--cache-dir", cache)
    assert run.exit_code == 0, run
    return cache


def status(run):
    assert run.members("unexpected") == ["overdue_notice"], run
    return run.findings["baseTraceCache"]["status"]


@pytest.fixture
def changed(project):
    return project.base(LIBRARY | UNRELATED).change(SILENT_CHANGE)


def test_a_hit_skips_tests_and_finds_the_same(changed):
    cache = changed.folder / "warm"
    cold, warm = (changed.compare("--cache-dir", cache) for _ in range(2))
    assert (status(cold), status(warm)) == ("miss", "hit")
    assert warm.findings["members"] == cold.findings["members"]
    assert warm.findings["tests"]["skippedByCache"] == 1
    (entry,) = cache.iterdir()
    assert b"elder-flower" not in zlib.decompress(entry.read_bytes())


def test_a_damaged_entry_is_a_miss(changed):
    (entry,) = warmed(changed).iterdir()
    entry.write_bytes(entry.read_bytes()[:-9])
    assert status(changed.compare("--cache-dir", entry.parent)) == "miss"


def test_an_expired_entry_is_a_miss(changed):
    assert status(changed.compare("--cache-dir", warmed(changed), "--cache-retention", "0.1s")) == "miss"


def test_another_test_command_is_a_miss(changed):
    cache = warmed(changed)
    changed.write({".realdiff/config.yml": "test: python -m pytest -q"})
    assert status(changed.compare("--cache-dir", cache)) == "miss"


def test_no_cache_wins_over_cache_dir(changed):
    assert status(changed.compare("--cache-dir", changed.folder / "warm", "--no-cache")) == "disabled"
    assert not (changed.folder / "warm").exists()


def test_a_hit_runs_the_tests_that_prepare_for_a_selected_one(project):
    project.sides(
        {
            "rates.py": "def rate():\n    return <<2|3>>\n",
            "cart.py": "import rates\nITEMS = []\ndef total():\n    return len(ITEMS) * rates.rate()\n",
            "test_cart.py": """
                import cart
                def test_fills():
                    cart.ITEMS.append("pen")
                def test_totals():
                    assert cart.total() >= 0
            """,
        }
    )
    run = project.compare("--cache-dir", warmed(project))
    assert run.members("unexpected") == ["total"], run
