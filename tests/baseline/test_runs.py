import pytest

from tests.support.sample import SILENT_CHANGE

EVERYTHING = "ignorePaths:\n  - {id: all, pattern: '**', reason: Generated code}\n"


def test_an_acknowledgement_holds_until_the_behavior_changes_again(library):
    assert library.change(SILENT_CHANGE).compare().exit_code == 1
    assert "overdue_notice" in library.run("baseline", "write").stdout

    library.commit({})
    run = library.compare("--fail-fast", TMPDIR=str(library.folder))
    assert (run.exit_code, run.findings["exitCode"], run.findings["complete"]) == (0, 1, True), run
    assert run.member("overdue_notice")["suppression"]["kind"] == "acknowledgement"
    assert "1 change suppressed by the baseline" in run.stdout
    assert "UNEXPECTED" not in run.stdout

    run = library.change({name: text.replace("- 3", "- 4") for name, text in SILENT_CHANGE.items()}).compare()
    assert (run.exit_code, len(run.findings["baseline"]["digestMismatchEntries"])) == (1, 1)
    assert "RealDiff 0.4.0" in run.stdout
    assert "realdiff baseline write" in run.stdout


def test_the_nested_form_is_read_and_written(library):
    library.change(SILENT_CHANGE | {".realdiff/config.yml": "baseline:\n  ignorePaths: []\n# mine\nserial: false\n"})
    assert library.compare().exit_code == 1
    library.run("baseline", "write")
    assert (library.root / ".realdiff/config.yml").read_text().endswith("\n# mine\nserial: false\n")
    assert library.compare().exit_code == 0


@pytest.mark.parametrize(
    ("options", "config", "used"),
    [
        ((), "", ".realdiff/baseline.yml"),
        ((), "baseline: named.yml", "named.yml"),
        (("--baseline", "given.yml"), "baseline: named.yml", "given.yml"),
        (("--baseline", "given.yml", "--no-baseline"), "", None),
    ],
)
def test_which_baseline_wins(library, options, config, used):
    files = dict.fromkeys((".realdiff/baseline.yml", "named.yml", "given.yml"), EVERYTHING)
    library.change(files | {".realdiff/config.yml": config})
    found = library.compare("--base", "HEAD", *options).findings
    assert found["baseline"]["path"].endswith(used) if used else "policyVerdict" not in found


def test_a_missing_baseline_is_refused_before_any_test_runs(library):
    run = library.change(SILENT_CHANGE).compare("--baseline", "typo.yml")
    assert (run.exit_code, run.findings["timings"]["stages"]) == (3, [])
    assert "typo.yml" in run.stderr
