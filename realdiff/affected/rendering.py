"""The answers of `affected` and `check`, for a terminal and in Markdown."""

from realdiff.affected.results import Affected, Checked
from realdiff.report.lines import Line
from realdiff.report.text import counted

_MOST_FAILURES, _MESSAGE_LINES = 20, 4
_MOST_REASONS, _MOST_IN_MARKDOWN = 30, 50


def _headline(affected: Affected) -> str:
    if affected.full_suite:
        return "All tests are affected"
    if not affected.tests:
        return "No test is affected"
    return f"{len(affected.tests):,} of {counted(affected.total or 0, 'test')} affected"


def _by_reason(affected: Affected) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for test in () if affected.full_suite else affected.tests:
        groups.setdefault(test.reason, []).append(test.id)
    return groups


def affected_lines(affected: Affected) -> list[Line]:
    lines = []
    for reason, tests in _by_reason(affected).items():
        lines += [Line(f"{counted(len(tests), 'test')}: {reason}", "", "strong"), *(Line("  ", each) for each in tests)]
        lines.append(Line())
    lines += [Line("Note: ", note, "warn") for note in affected.notes]
    return [*lines, Line(f"{_headline(affected)}. ", affected.reason, "warn" if affected.full_suite else "strong")]


def affected_markdown(affected: Affected) -> str:
    """Short enough for a job's summary. The user's text appears only in code spans."""
    from realdiff.report.markdown import code

    groups = list(_by_reason(affected).items())
    blocks = [f"### realdiff: {_headline(affected)}", code(affected.reason) if affected.full_suite else affected.reason]
    for reason, tests in groups[:_MOST_REASONS]:
        rows = [f"- {code(test)}" for test in tests[:_MOST_IN_MARKDOWN]]
        rows += [f"- and {len(tests) - _MOST_IN_MARKDOWN:,} more"] * (len(tests) > _MOST_IN_MARKDOWN)
        blocks += [f"**{counted(len(tests), 'test')}:** {code(reason)}", "\n".join(rows)]
    if others := sum(len(tests) for _, tests in groups[_MOST_REASONS:]):
        blocks.append(f"And {counted(others, 'more test')}. `realdiff affected --json` lists them all.")
    return "\n\n".join([*blocks, *map(code, affected.notes)]) + "\n"


def checked_lines(checked: Checked) -> list[Line]:
    lines = []
    for failure in checked.failed[:_MOST_FAILURES]:
        remark = "  (it fails on the base too)" * failure.failed_on_base
        lines.append(Line(f"{failure.result.upper()}  ", failure.id + remark, "alarm"))
        lines += [Line("  | ", line, "quiet") for line in failure.message.splitlines()[:_MESSAGE_LINES]]
        lines += [Line("  run  ", failure.command, "quiet"), Line()]
    lines += [Line("", f"and {len(checked.failed) - _MOST_FAILURES:,} more")] * (len(checked.failed) > _MOST_FAILURES)
    lines += [Line("Note: ", note, "warn") for note in checked.notes]
    counts = {"failed": len(checked.failed), "passed": len(checked.passed), "skipped": len(checked.skipped)}
    tally = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count) or "No test ran"
    lines.append(
        Line(f"{tally} ", f"in {checked.seconds:.1f} s. {checked.reason}", "alarm" if checked.failed else "good")
    )
    if checked.left_out:
        saved = f"{counted(checked.left_out, 'test')} left out saved about {checked.saved_seconds:.1f} s."
        lines.append(Line("", saved))
    return lines
