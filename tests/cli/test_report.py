from tests.support.sample import SILENT_CHANGE


def test_a_silent_change_is_reported_with_its_cause_and_values(library):
    run = library.change(SILENT_CHANGE).compare()
    assert run.exit_code == 1, run
    assert (run.members("unexpected"), run.members("expected")) == (["overdue_notice"], ["billable_days"])
    for words in ("overdue_notice", "billable_days", "lending/notices.py:4", "200", "175"):
        assert words in run.stdout
    assert "\x1b" not in run.stdout + run.stderr
