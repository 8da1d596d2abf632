"""From two versions of a Python file to what was edited."""

import msgspec
import pytest

from realdiff.edits.files import kind_of
from realdiff.edits.harness import add_test_edits
from realdiff.edits.model import Edits
from realdiff.edits.outline import Outline
from realdiff.edits.source import FilePair, add_source_edits
from realdiff.languages.python.outliner import outline
from realdiff.sides import SIDES
from tests.support.sources import both_sides


def pair_of(marked):
    sources = [files["a.py"].encode() for files in both_sides({"a.py": marked})]
    outlines = [msgspec.convert(outline(source), Outline) for source in sources]
    return FilePair(dict.fromkeys(SIDES, "a.py"), dict(zip(SIDES, outlines, strict=True)))


def edits_of(marked):
    edits = Edits()
    add_source_edits(edits, [pair_of(marked)], lambda path, name: name)
    return edits


@pytest.mark.parametrize(
    "marked", ["x = <<'a'|(\"a\")  # why>>", "<<|\n\n>>def f(a<<|,>>):\n    return <<0x10|16>>", "x = 1<<\n|\r\n>>"]
)
def test_layout_is_no_edit(marked):
    base, change = pair_of(marked).outlines.values()
    assert base.digest == change.digest


@pytest.mark.parametrize(
    ("marked", "members"),
    [
        ("def f(): return <<1|1.0>>\ndef g(): pass", ["f"]),
        ("class A:\n    class B:\n        def m(self): return <<1|2>>", ["A.B.m"]),
        ("def f():\n    def g(): return <<1|2>>\n    return g", ["f.<locals>.g"]),
        ("def f(): return lambda: <<1|2>>", ["f"]),
        ("<<|async >>def f(): pass", ["f"]),
        ("if a:\n    def f(): return <<1|2>>\nelse:\n    def f(): return 3", ["f"]),
        ("match a:\n    case 1:\n        def f(): return <<1|2>>", ["f"]),
    ],
)
def test_the_edited_members(marked, members):
    assert list(edits_of(marked).members) == members


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("A, B = <<1|2>>, 3", "A"),
        ("TABLE['x'] = <<1|2>>", "TABLE"),
        ("class A:\n    size: int = <<1|2>>", "size"),
        ("from <<json|pickle>> import loads", "loads"),
        ("if <<a|b>>:\n    MODE = 1", "MODE"),
    ],
)
def test_the_changed_names(marked, name):
    assert name in edits_of(marked).changed_names


@pytest.mark.parametrize(
    "marked", ["register(<<1|2>>)", "class A(<<B|C>>): pass", "x = <<1|(>>", "<<|from a import *>>"]
)
def test_some_edits_can_reach_anything(marked):
    assert edits_of(marked).unbounded


def test_a_renamed_member_keeps_its_identity():
    edits = edits_of("def <<old|new>>(): return 1")
    assert (edits.aliases, [entry.change for entry in edits.surface]) == ({"old": "new"}, ["renamed"])


@pytest.mark.parametrize(
    ("body", "is_assertion"),
    [
        ("assert f(1) == <<2|3>>", True),
        ("want = <<2|3>>; assert f(1) == want", True),
        ("assert <<|not >>f(1)", True),
        ("self.assertEqual(f(1), <<2|3>>)", True),
        ("assert f(<<1|2>>) > 0", False),
        ("assert <<f|g>>(1) == 2", False),
        ("<<assert f(1) == 2|f(1)>>", False),
    ],
)
def test_an_edited_assertion_is_told_from_other_edits(body, is_assertion):
    edits = Edits()
    add_test_edits(edits, [pair_of(f"def test_a(self):\n    {body}\ndef test_b(): pass")], lambda path: True)
    assert edits.tests.inputs == {"a.py::test_a"}
    assert bool(edits.tests.assertions) == is_assertion


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("README.md", "documentation"),
        ("docs/logo.png", "documentation"),
        (".github/workflows/ci.yml", "inert"),
        ("shop/templates/mail.md", "data"),
        ("words.txt", "data"),
    ],
)
def test_the_kinds_of_other_files(path, kind):
    assert kind_of(path, ".") == kind
