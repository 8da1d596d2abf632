"""The action's observe-only mode."""

from tests.ci.test_templates import action_step, job  # noqa: F401


def test_it_writes_the_summary_and_never_fails(library, job):  # noqa: F811
    summary = library.folder / "summary.md"
    variables = job | {"GITHUB_STEP_SUMMARY": str(summary), "GITHUB_EVENT_NAME": "pull_request"}
    library.git("checkout", "main")
    assert action_step(library, "observe", variables | {"GITHUB_EVENT_NAME": "push"}).returncode == 0
    assert not summary.exists()
    library.git("checkout", "change")
    observed = action_step(library, "observe", variables)
    assert (observed.returncode, "reach" in observed.stderr) == (0, False)
    assert "test_late_books_cost_money" in summary.read_text()
    assert action_step(library, "observe", variables | {"GITHUB_EVENT_PATH": ""}).returncode == 0
    assert "No answer" in summary.read_text()
