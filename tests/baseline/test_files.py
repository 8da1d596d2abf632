from datetime import timedelta
from hashlib import sha256

import pytest
import yaml

from realdiff.baseline.policy import Baseline
from realdiff.baseline.rules import today
from realdiff.baseline.writing import acknowledge
from realdiff.config import BaselineFile
from realdiff.errors import RefusalError
from realdiff.findings import Findings
from tests.reports import samples
from tests.reports.samples import realdiff

OTHER = "{id: a, member: m, path: p, baseDigest: x, prDigest: y, reason: r}"
LAYOUTS = {
    "empty": "",
    "comments only": "# mine",
    "no list": "schema: realdiff.baseline/2 # mine\n\n# the end\n",
    "null list": "acknowledgements: # mine\nignorePaths: []\n",
    "empty list": "---\nacknowledgements: []  # mine\nignorePaths:\n...\n",
    "unindented": f"acknowledgements:\n- {OTHER} # mine\n\n# paths\nignorePaths: []",
    "no last newline": f"acknowledgements:\n    - {OTHER}",
    "literal reason": "acknowledgements:\n  - id: a\n    member: m\n    path: p\n    baseDigest: x\n    prDigest: y\n"
    "    reason: |\n      See\n      # 12\n  # mine\n",
    "brackets": f"acknowledgements: [{OTHER}, ] # mine\n",
    "json": '{"schema": "realdiff.baseline/2", "acknowledgements": []}',
    "json with no list": '{"schema": "realdiff.baseline/2"}',
    "windows": f"\ufeff# mine\r\nacknowledgements:\r\n  - {OTHER}\r\n",
}


@pytest.fixture
def file(tmp_path):
    return BaselineFile(tmp_path / "baseline.yml")


def judged(file, document=None, **rules):
    if rules:
        file.path.write_text(yaml.safe_dump(rules))
    return Baseline(file).apply(Findings.model_validate(document or samples.findings()))


def write(file, document=None, days=30):
    return acknowledge(Findings.model_validate(document or samples.findings()), file, today() + timedelta(days))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_writing_only_adds_to_what_the_user_wrote_and_only_once(file, text, encoding):
    text = text.removeprefix("\ufeff") if encoding == "utf-16" else text
    file.path.write_bytes(text.encode(encoding))
    write(file)
    written = file.path.read_bytes()
    remaining = iter(written.decode(encoding))
    assert all(character in remaining for character in text.replace("acknowledgements: []", "acknowledgements:"))
    assert judged(file).policy_exit_code == 0
    write(file, days=60)
    assert file.path.read_bytes() == written


def test_a_list_that_is_an_alias_is_left_alone(file):
    file.path.write_text(text := "ignorePaths: &none []\nacknowledgements: *none\n")
    with pytest.raises(RefusalError, match="cannot be edited"):
        write(file)
    assert file.path.read_text() == text


def test_a_rule_holds_through_its_last_day_and_writing_renews_it(file):
    write(file, days=-1)
    lapsed = judged(file)
    assert (lapsed.policy_exit_code, len(lapsed.baseline.expired_entries), lapsed.baseline.stale_entries) == (1, 1, [])
    written = write(file, days=0)
    assert (written.added, written.renewed, judged(file).policy_exit_code) == (0, 1, 0)


def test_every_pair_needs_a_rule(file):
    write(file)
    wider = samples.findings()
    wider["members"][0]["digests"].append({"baseDigest": "sha256:1", "prDigest": "sha256:2"})
    assert judged(file, wider).policy_exit_code == 1
    assert write(file, wider).added == 1
    assert judged(file, wider).policy_exit_code == 0


@pytest.mark.parametrize(
    ("kind", "pattern", "matches"),
    [
        *(("ignorePaths", each, True) for each in ("shop/*", "**/shop/pricing.py", "**.py", "shop\\pricin?.py")),
        *(("ignorePaths", each, False) for each in ("*.py", "shop", "Shop/*", "shop?pricing.py", "[s]hop/*")),
        ("ignoreMembers", "shop*discount", True),
        ("ignoreMembers", "select_discount", False),
    ],
)
def test_patterns_are_anchored_and_an_unused_one_is_stale(file, kind, pattern, matches):
    found = judged(file, **{kind: [{"id": "a", "pattern": pattern, "reason": "r"}]})
    assert (found.policy_exit_code == 0, found.baseline.stale_entries == []) == (matches, matches)
    assert (found.verdict, found.exit_code) == ("findings", 1)


@pytest.mark.parametrize("document", [samples.regressed(), samples.findings(complete=False)])
def test_no_rule_excuses_a_regression_or_a_run_that_stopped_early(file, document):
    assert judged(file, document, ignorePaths=[{"id": "a", "pattern": "**", "reason": "r"}]).final_exit_code == 1


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("schema: realdiff.baseline/1", ":1: 'schema' should be 'realdiff.baseline/2'"),
        ("acknowledgments: []", "Did you mean 'acknowledgements'"),
        ("ignorePaths:\n- {id: a, pattern: b}", ":2: the key 'reason' is missing"),
        ("ignorePaths:\n- {id: a, pattern: b, reason: c, expires: 01/02/2030}", "YYYY-MM-DD"),
        (f"acknowledgements: [{OTHER}]\nignorePaths: [{{id: a, pattern: b, reason: c}}]", ":2: the id 'a' is used"),
    ],
)
def test_a_mistake_is_named_with_its_line(file, text, complaint):
    file.path.write_text(text)
    with pytest.raises(RefusalError, match=complaint):
        Baseline(file)


@pytest.mark.parametrize(("options", "days"), [((), 30), (("--expires", "7d"), 7), (("--no-expiry",), None)])
def test_the_command_writes_the_documented_rule(tmp_path, options, days):
    assert realdiff(tmp_path, samples.findings(), "baseline", "write", *options).exit_code == 0
    (rule,) = yaml.safe_load((tmp_path / ".realdiff/baseline.yml").read_text())["acknowledgements"]
    about = "\n".join(rule[key] for key in ("member", "path", "baseDigest", "prDigest"))
    assert rule["id"] == f"ack-{sha256(about.encode()).hexdigest()[:12]}"
    assert rule.get("expires") == (days and today() + timedelta(days))


def test_the_commands_refuse_what_they_cannot_do(tmp_path, file):
    file.path.touch()
    assert realdiff(tmp_path, samples.findings(), "baseline", "write", "--expires", "36h").exit_code == 3
    assert realdiff(tmp_path, samples.findings(), "baseline", "apply").exit_code == 4
    assert realdiff(tmp_path, samples.refused(), "baseline", "write").exit_code == 4
    run = realdiff(tmp_path, samples.refused(), "baseline", "apply", "--baseline", file.path)
    assert (run.exit_code, run.findings) == (3, samples.refused())


def test_the_originals_findings_keep_their_shape_and_its_digests_are_explained(tmp_path):
    assert "cannot match" in realdiff(tmp_path, samples.original(), "baseline", "write").stdout
    run = realdiff(tmp_path, samples.original(), "baseline", "apply")
    assert (run.exit_code, run.findings["policyVerdict"], run.findings["summary"]["suppressedMembers"]) == (
        0,
        "clean",
        1,
    )
    assert run.findings["members"][0]["evidence"] == samples.original()["members"][0]["evidence"]

    (tmp_path / "none.yml").touch()
    again = realdiff(tmp_path, run.findings, "baseline", "apply", "--baseline", "none.yml")
    assert again.exit_code == 1
    assert "suppression" not in again.findings["members"][0]
