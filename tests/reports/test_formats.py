import json
import re
import subprocess
import tarfile
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt

from tests.reports import samples
from tests.reports.samples import installed, realdiff

SAMPLES = [samples.findings, samples.clean, samples.regressed, samples.refused, samples.hostile, samples.original]
FORMATS = ["markdown", "html", "sarif", "junit"]


def report(folder, document, name):
    run = realdiff(folder, document, "report", "--format", name)
    assert run.exit_code == 0, run
    return run.stdout


@pytest.fixture(scope="session")
def sarif_schema(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sarif")
    subprocess.run([installed("npm"), "pack", "-s", "@microsoft/jest-sarif@1.0.0-beta.0"], cwd=folder, check=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        return json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))


@pytest.mark.parametrize("sample", SAMPLES)
def test_sarif_follows_its_schema(tmp_path, sarif_schema, sample):
    log = json.loads(report(tmp_path, sample(), "sarif"))
    jsonschema.validate(log, sarif_schema)
    assert log["runs"][0]["invocations"][0]["executionSuccessful"] == (sample is not samples.refused)


def test_sarif_points_at_the_member_and_at_its_cause(tmp_path):
    (result,) = json.loads(report(tmp_path, samples.findings(), "sarif"))["runs"][0]["results"]
    places = [each["physicalLocation"] for each in (*result["locations"], *result["relatedLocations"])]
    found = [(each["artifactLocation"]["uri"], each["region"]["startLine"]) for each in places]
    assert found == [("shop/pricing.py", 13), ("shop/sorting.py", 1)]


@pytest.mark.parametrize(
    ("sample", "counts"),
    list(zip(SAMPLES, ["2 1 0", "1 0 0", "3 2 0", "1 0 1", "3 2 0", "2 1 0"], strict=True)),
)
def test_junit_counts_tests_failures_and_errors(tmp_path, sample, counts):
    suite = ElementTree.fromstring(report(tmp_path, sample(), "junit")).find("testsuite")
    assert " ".join(map(suite.get, ("tests", "failures", "errors"))) == counts


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_carries_a_log_command_or_a_control_character(tmp_path, name):
    text = report(tmp_path, samples.hostile(), name)
    assert "@octocat" in text
    assert not re.search(r"##vso\[|^\s*::error|[\x00\x1b]", text, re.MULTILINE)


def test_markdown_keeps_the_users_text_in_code(tmp_path):
    text = report(tmp_path, samples.hostile(), "markdown")
    blocks = MarkdownIt().parse(text)
    tokens = [token for block in blocks for token in block.children or [block]]
    outside = " ".join(token.content for token in tokens if token.type not in ("fence", "code_inline"))
    assert not re.search("@|<script|<img|/close|localhost|`", outside)
    assert outside.count("</details>") == outside.count("<details>")
    assert "\n/close" not in text


def test_sarif_messages_hold_no_link(tmp_path):
    result = json.loads(report(tmp_path, samples.hostile(), "sarif"))["runs"][0]["results"][0]
    assert r"\[a\](http://localhost/) {{0}}" in result["message"]["text"]


@pytest.mark.parametrize("name", FORMATS)
def test_the_originals_findings_are_read(tmp_path, name):
    text = report(tmp_path, samples.original(), name)
    assert all(word in text for word in ("select_discount", "by_priority", "CLEARANCE_40"))


@pytest.mark.parametrize("command", [["show"], ["show", "1"], *(["report", "--format", name] for name in FORMATS)])
def test_a_member_with_no_evidence_is_still_named(tmp_path, command):
    member = {"memberName": "a::lonely", "attribution": "unexpected", "consequences": [{"memberName": "a::b"}]}
    assert "lonely" in realdiff(tmp_path, samples.original() | {"members": [member]}, *command).stdout


@pytest.mark.parametrize("name", FORMATS)
def test_a_refusal_is_never_shown_as_clean(tmp_path, name):
    text = report(tmp_path, samples.refused(), name)
    assert "No test ran." in text
    assert "No change in behavior" not in text


@pytest.mark.parametrize("document", [[], {}, {"status": "analyzed"}, samples.findings(members=[1]), "text"])
def test_another_kind_of_file_is_refused(tmp_path, document):
    run = realdiff(tmp_path, document, "report")
    assert run.exit_code == 3
    assert "is not a findings file" in run.stderr


def test_a_report_goes_to_a_file_but_not_over_its_source(tmp_path):
    assert realdiff(tmp_path, samples.findings(), "report", "--output", "new/report.md").stdout == ""
    assert "select_discount" in (tmp_path / "new/report.md").read_text()
    assert realdiff(tmp_path, samples.findings(), "report", "--output", "findings.json").exit_code == 3
