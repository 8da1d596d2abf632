"""The few facts about a grammar that outlining needs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def descendants(node: Node) -> Iterator[Node]:
    """The node and all beneath it, in the order of the source. Deep trees need no deep stack."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.children)


@dataclass(frozen=True)
class Assertion:
    expected: list[Node]
    """What it compares with: operators, matchers and expected values, but nothing that the product is given."""
    words: Sequence[str] = ()
    """The names among those that are values in themselves, such as an enum's variants. Other names do not count."""


@dataclass(frozen=True)
class Grammar:
    literals: frozenset[str]
    """The types of node in which white space counts: strings, templates and characters."""
    is_comment: Callable[[Node], bool] = lambda node: node.type.endswith("comment")
    """A comment that instructs the compiler is none."""
    assertions: Callable[[Node], Iterable[Assertion]] = lambda member: ()
    """Finds those in a test."""


def is_name(node: Node) -> bool:
    return "identifier" in node.type and not node.child_count
