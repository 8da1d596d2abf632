"""The findings as JUnit XML, for the test report of a CI system."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from realdiff.findings import Findings
from realdiff.report import outline, terminal
from realdiff.report.lines import render
from realdiff.report.text import safe

_NOT_IN_XML = re.compile("[\ufffe\uffff]")


def document(findings: Findings) -> str:
    suite = Element("testsuite", name="realdiff")
    if not findings.has_verdict:
        _case(suite, "realdiff", "comparison", "error", "No verdict", outline.refusal_text(findings))
    for test in outline.regressed_tests(findings):
        _case(suite, "realdiff.regressed", test.test_id, "failure", outline.regression_text(test), test.detail)
    for number, member in enumerate(findings.members, 1):
        group, details = (
            f"realdiff.{member.attribution}",
            render(terminal.in_full(findings, number), None, False),
        )
        if rule := member.suppression:
            case = _case(suite, group, member.member_name, "skipped", f"Suppressed by {rule.rule_id}: {rule.reason}")
        elif member.is_actionable:
            case = _case(suite, group, member.member_name, "failure", outline.sentence(member), details)
        else:
            case = _case(suite, group, member.member_name)
            SubElement(case, "system-out").text = _text(details)
        case.set("file", _text(member.file_path))
    if findings.final_exit_code and findings.has_verdict and suite.find("*/failure") is None:
        _case(suite, "realdiff", "comparison", "failure", outline.headline(findings))
    elif len(suite) == 0:
        _case(suite, "realdiff", outline.headline(findings))
    counts = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    suite.attrib |= {name: str(len(suite.findall(path))) for name, path in counts.items()}
    suite.set("time", f"{(findings.timings.measured_total_milliseconds if findings.timings else 0) / 1000:.3f}")
    if caveats := outline.caveats(findings):
        SubElement(suite, "system-out").text = _text(caveats)
    suites = Element("testsuites", {name: value for name, value in suite.attrib.items() if name != "skipped"})
    suites.append(suite)
    indent(suites)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(suites, encoding="unicode")}\n'


def _case(suite: Element, group: str, name: str, outcome: str = "", message: str = "", details: str = "") -> Element:
    case = SubElement(suite, "testcase", classname=group, name=_text(safe(name)), time="0")
    if outcome:
        SubElement(case, outcome, message=_text(safe(message))).text = _text(details)
    return case


def _text(text: str) -> str:
    return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", "\n".join(map(safe, text.splitlines())))
