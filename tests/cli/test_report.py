import json
import re
import shlex
import subprocess
from pathlib import Path

import jsonschema
import yaml

from realdiff.findings import Findings
from tests.support.sample import SILENT_CHANGE

SCHEMA = Path(__file__).parents[2] / "docs/findings.schema.json"


def test_a_silent_change_is_reported_with_its_cause_and_values(library):
    run = library.change(SILENT_CHANGE).compare()
    assert run.exit_code == 1, run
    assert (run.members("unexpected"), run.members("expected")) == (["overdue_notice"], ["billable_days"])
    for words in ("overdue_notice", "billable_days", "lending/notices.py:4", "200", "175"):
        assert words in run.stdout
    assert "\x1b" not in run.stdout + run.stderr


def test_every_output_tells_of_the_same_run(library):
    events, timeline = library.folder / "events.ndjson", library.folder / "timeline.json"
    run = library.change(SILENT_CHANGE).compare("--json", "--events", events, "--timeline", timeline)
    assert json.loads(run.stdout) == run.findings
    jsonschema.validate(run.findings, json.loads(SCHEMA.read_text()))
    lines = [json.loads(line) for line in events.read_text().splitlines()]
    assert [line["event"] for line in lines].index("verdict") == len(lines) - 1
    assert lines[-1]["exitCode"] == run.exit_code == 1
    found = {line["memberName"] for line in lines if line["event"] == "finding"}
    assert found == {member["memberName"] for member in run.findings["members"]}
    stages = {line["name"] for line in lines if line["event"] == "stage"}
    assert {event["name"] for event in json.loads(timeline.read_text())["traceEvents"]} == stages
    assert run.findings["peakMemoryMib"] > 0


def test_the_published_schema_is_the_model():
    assert json.loads(SCHEMA.read_text()) == Findings.model_json_schema(), "run: python scripts/write_schema.py"


def test_show_gives_a_finding_by_number_or_name_with_a_command_that_works(library):
    assert library.run("show", "1").exit_code == 3
    library.change(SILENT_CHANGE).compare()
    shown = library.run("show", "1")
    assert "'cents': 175" in shown.stdout
    assert library.run("show", "overdue_notice").stdout == shown.stdout
    assert library.run("show", "7").exit_code == library.run("show", "nothing").exit_code == 3
    command = json.loads(library.run("show", "1", "--json").stdout)["evidence"][0]["reproduce"]
    rerun = subprocess.run([library.env["REALDIFF_PYTHON"], *shlex.split(command)[1:]], cwd=library.root, text=True)
    assert rerun.returncode == 0


def test_values_cannot_drive_the_terminal_or_the_ci_log(project):
    run = project.sides(
        {
            "banner.py": 'def text():\n    raise ValueError("\\x1b[2J\\n::error::<<old|new>> ##[group]")\n',
            "test_banner.py": "import banner\ndef test_text():\n    try: banner.text()\n    except ValueError: pass\n",
        }
    ).compare()
    assert run.members("expected") == ["text"], run
    assert not re.search(r"\x1b|##\[|^\s*::", run.stdout + run.stderr, re.MULTILINE)


def test_configured_names_types_and_paths_are_hidden(project):
    run = project.sides(
        {
            ".realdiff/config.yml": "redaction: {names: [iban], paths: [vault.py]}",
            "vault.py": "def combination():\n    return '<<left-left|left-right>>'\n",
            "bank.py": """
                class Card:
                    def __init__(self):
                        self.digits = <<40001111|40002222>>
                def account():
                    return {"payee_iban": "<<NO-93-86|NO-11-22>>", "card": Card(), "branch": "<<east|west>>"}
            """,
            "test_bank.py": "import bank, vault\ndef test_it():\n    assert bank.account() and vault.combination()\n",
        }
    ).compare(REALDIFF_REDACT_TYPES="Card")
    everything = run.stdout + json.dumps(run.findings)
    assert "west" in everything
    assert [secret for secret in ("left-right", "40002222", "NO-11-22") if secret in everything] == []


def test_detect_prints_what_would_run(library):
    detected = yaml.safe_load(library.run("detect").stdout)
    assert (detected["language"], detected["test"]) == ("python", "python -m pytest")
    assert yaml.safe_load(library.run("detect-language").stdout) == detected
