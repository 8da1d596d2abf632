import pytest

from realdiff.findings import Findings
from realdiff.providers.anchors import Patch, anchor_for
from tests.reports import samples


@pytest.mark.parametrize(
    ("patch", "lines"),
    [
        ("@@ -1 +1 @@\n-a\n+b\n@@ -10,2 +10,3 @@\n def f():\n+    # why\n-    c\n+    d", (12, None)),
        ("@@ -11,3 +10,2 @@\n def f():\n-    check()\n     c", (10, 11)),
        ("@@ -11,3 +11,2 @@\n     c\n-    d\n\\ No newline at end of file", (11, 11)),
        ("--- a/x\n+++ b/x\n@@ -0,0 +10 @@\n+++counter", (10, None)),
        ("@@ -1 +1 @@\n-a\n+b\n@@ -30 +30 @@\n-a\n+b", None),
    ],
    ids=["code before a comment", "a removal", "a removal at the end", "headers", "other edits only"],
)
def test_a_comment_goes_on_an_edited_line_of_the_cause(patch, lines):
    member = Findings.model_validate(samples.findings()).members[0]
    member.causes[0].line, member.causes[0].end_line = 10, 12
    anchor = anchor_for(member, {"shop/sorting.py": Patch(patch, "shop/sorting.py")}, needs_patch=True)
    assert (anchor and (anchor.line, anchor.old_line)) == lines
