import json

import pytest

from realdiff.report.text import safe, safe_json


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("two\nlines\r", r"two\nlines\r"),
        ("\x1b[2J\x9b", r"\x1b[2J\x9b"),
        ("\u202egnirts", r"\u202egnirts"),
        ("\ud800", r"\ud800"),
        ("  ::error::x", r"  \x3a:error::x"),
        ("a ##vso[task] ##[group]", r"a #\x23vso[task] #\x23[group]"),
    ],
)
def test_what_a_terminal_or_ci_log_would_obey_is_escaped(text, shown):
    assert safe(text) == safe(shown) == shown


def test_ordinary_text_stays():
    text = "tests/test_a.py::test_b[naïve 日本語] ## heading"
    assert safe(text) == text


def test_json_keeps_its_value_and_loses_its_commands():
    value = {"text": "###VSO[task] \\##[group] \x9b\u202e\n naïve"}
    document = safe_json(json.dumps(value, indent=2, ensure_ascii=False))
    assert json.loads(document) == value
    assert all(safe(line) == line for line in document.split("\n"))
