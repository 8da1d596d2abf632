"""Finds the examples in documentation comments. They are tests, though to the compiler they are comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from realdiff.languages.rust.syntax import is_comment, name_of
from realdiff.languages.syntax.grammar import text_of

_MARKER = re.compile(r"^\s*(?://[/!]|/\*[*!]|\*(?= |$))")
_FENCE = re.compile(r"\s*(?:```+|~~~+)(.*)")
_RUST_FENCE = re.compile(r"$|.*\b(?:rust|should_panic|no_run|ignore|compile_fail|edition\d+|test_harness)\b")


@dataclass
class Example:
    item: str
    """The name of what it documents."""
    comments: list[Node]
    fence: str
    lines: list[str] = field(default_factory=list)

    @property
    def code(self) -> bytes:
        """As a function, with the lines that a reader is not shown."""
        shown = (re.sub(r"^\s*#(?: |$)", "", line) for line in self.lines)
        return "\n".join(["fn example() {", *shown, "}"]).encode()


def examples_among(siblings: list[Node]) -> Iterator[Example]:
    comments: list[Node] = []
    for node in siblings:
        if is_comment(node):
            comments += [node] if node.child_by_field_name("doc") else []
        elif node.type != "attribute_item":
            yield from _examples(name_of(node), comments)
            comments = []
    yield from _examples("", comments)


def _examples(item: str, comments: list[Node]) -> Iterator[Example]:
    example = None
    for comment in comments:
        for marked in text_of(comment).splitlines():
            line = _MARKER.sub("", marked)
            fence = _FENCE.match(line)
            if fence and example is None:
                example = Example("" if comment.child_by_field_name("inner") else item, [comment], fence[1].strip())
            elif example:
                example.comments += [comment] * (comment != example.comments[-1])
                if not fence:
                    example.lines.append(line)
                    continue
                if _RUST_FENCE.match(example.fence):
                    yield example
                example = None
