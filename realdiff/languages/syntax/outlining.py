"""Builds a file's outline from the definitions that a language points out in its syntax tree."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b

from tree_sitter import Node

from realdiff.edits.outline import Outline, Part, PartKind
from realdiff.languages.syntax.grammar import Grammar, descendants, is_name, text_of

_WORDS = re.compile(r"[\w$]+")


@dataclass(eq=False)
class Definition:
    kind: PartKind
    name: str
    """Qualified with dots: `Cart.add`, or `outer.<locals>.inner`. A statement has none."""
    node: Node
    attached: Sequence[Node] = ()
    """What belongs to it but lies outside its node, such as attributes."""
    context: str = ""
    """What else decides its meaning: the condition that it stands under, or where an import comes from."""
    parameters: Sequence[str] = ()
    header: Sequence[Node] = ()
    """A member's defaults and decorators, or a type's ancestry."""
    fields: Sequence[str] = ()
    fixture: bool = False
    automatic: bool = False
    """It runs unnamed: a set-up hook, or a definition that registers itself on loading."""
    is_shared: bool = False
    """A value that can change, and so outlive a test."""
    untraceable: str = ""
    """Why a member can take no probe."""
    nested: list["Definition"] = field(default_factory=list, repr=False)

    @cached_property
    def nodes(self) -> list[Node]:
        return sorted([*self.attached, self.node], key=lambda node: node.start_byte)

    @property
    def line(self) -> int:
        return self.node.start_point[0] + 1

    @property
    def end(self) -> int:
        return self.node.end_point[0] + 1

    @cached_property
    def text(self) -> str:
        """Its source, without the definitions inside it."""
        source, offset, start = self.node.text or b"", self.node.start_byte, 0
        pieces = [each.text or b"" for each in self.attached]
        for inner in self.nested:
            pieces.append(source[start : inner.node.start_byte - offset])
            start = max(start, inner.node.end_byte - offset)
        return b" ".join([*pieces, source[start:]]).decode(errors="replace")

    @cached_property
    def words(self) -> frozenset[str]:
        """Every name that it may use. Strings count, as code is looked up and interpolated through them."""
        return frozenset(_WORDS.findall(self.text))


class Source:
    """One parsed file. What no definition claims is taken for a statement, so no edit goes unnoticed."""

    def __init__(
        self,
        root: Node,
        grammar: Grammar,
        definitions: Iterable[Definition],
        scaffolding: Iterable[Node] = (),
        tests: "Source | None" = None,
    ) -> None:
        """`scaffolding` only holds definitions together, and an edit to its own tokens changes no behavior.

        `tests` is the part of a product's file that belongs to the tests. Its definitions are left out of this one.
        """
        self.root, self.tests, self._grammar = root, tests, grammar
        self.definitions = sorted(definitions, key=lambda each: (each.node.start_byte, -each.node.end_byte))
        self._scaffolding = {node.id for node in scaffolding}
        self._foreign = {node.id for each in (tests.definitions if tests else ()) for node in each.nodes}
        self._owners = {node.id: each for each in self.definitions for node in each.nodes}
        enclosing: list[Definition] = []
        for each in self.definitions:
            while enclosing and (enclosing[-1].node.end_byte < each.node.end_byte or enclosing[-1].node == each.node):
                enclosing.pop()
            if enclosing:
                enclosing[-1].nested.append(each)
            enclosing.append(each)

    @property
    def members(self) -> list[Definition]:
        return [each for each in self.definitions if each.kind == "member"]

    def outline(self) -> Outline:
        outline = self._parts()
        if unclaimed := list(self._tokens([self.root], {*self._owners, *self._scaffolding}, bare=True)):
            outline.statements.append(Part(_digest(unclaimed), 1, 1, "statement"))
        scaffolded = self._tokens([self.root], set())
        outline.digest = _digest([*scaffolded, *(each.context for each in self.definitions)])
        if self.root.has_error and not self._is_confined_to_members():
            outline.error = "its syntax is wrong, or newer than the grammar"
        if self.tests and self.tests.definitions:
            outline.tests = self.tests._parts()
            parts = [*outline.tests.members.items(), *outline.tests.names.items(), *enumerate(outline.tests.statements)]
            outline.tests.digest = _digest(f"{name} {part.digest}" for name, part in parts)
        return outline

    def _is_confined_to_members(self) -> bool:
        spans = [(each.node.start_byte, each.node.end_byte) for each in self.members]
        errors = (node for node in descendants(self.root) if node.is_error or node.is_missing)
        return all(any(start < node.start_byte and node.end_byte < end for start, end in spans) for node in errors)

    def _parts(self) -> Outline:
        outline = Outline()
        for each in self.definitions:
            part = self._part(each)
            if each.kind == "statement":
                outline.statements.append(part)
                continue
            table = outline.members if each.kind == "member" else outline.names
            # A name may be bound twice: a getter and its setter, or under two conditions.
            if earlier := table.get(each.name):
                part.digest, part.line = _digest([earlier.digest, part.digest]), earlier.line
                part.uses = sorted({*earlier.uses, *part.uses})
                part.expectations += earlier.expectations
            table[each.name] = part
            if each.kind == "type":
                outline.fields[each.name] = sorted({*each.fields, *outline.fields.get(each.name, ())})
        return outline

    def _part(self, each: Definition) -> Part:
        inner = {node.id for nested in each.nested for node in nested.nodes}
        tokens = [each.context, *self._tokens(each.nodes, inner, bare=each.kind == "type")]
        header = _digest(self._tokens(each.header, set()))
        part = Part(_digest(tokens), each.nodes[0].start_point[0] + 1, each.end, each.kind, body=header)
        part.uses = sorted({text_of(node) for top in each.nodes for node in descendants(top) if is_name(node)})
        part.fixture, part.automatic = each.fixture, each.automatic
        if each.kind == "member":
            own_name = each.name.rpartition(".")[2].partition("(")[0]
            part.body = _digest(token for token in tokens if token != own_name)
            part.header, part.signature = header, f"({', '.join(each.parameters)})"
            for assertion in self._grammar.assertions(each.node):
                expected = self._tokens(assertion.expected, set(), named=False)
                part.expectations.append(_digest([*expected, *assertion.words]))
                part.expected_names += [text_of(node) for node in assertion.expected if is_name(node)]
        return part

    def _tokens(
        self, nodes: Sequence[Node], left_out: set[int], bare: bool = False, named: bool = True
    ) -> Iterator[str]:
        """With `bare`, what is left out leaves no mark, and neither does the shape of the tree."""
        grammar = self._grammar
        waiting: list[Node | str] = list(reversed(nodes))
        while waiting:
            node = waiting.pop()
            if isinstance(node, str):
                yield node
            elif node.id in self._foreign or grammar.is_comment(node):
                continue
            elif node.id in left_out:
                if not bare:
                    yield self._owners[node.id].name
            elif not node.child_count:
                if not (bare and node.type == ";") and node != self.root:
                    yield _literal(node) if named or not is_name(node) else "name"
            elif node.type in grammar.literals:
                yield _literal(node)
            elif bare:
                waiting += reversed(_children(node))
            else:
                waiting += [")", *reversed(_children(node)), node.type]


def _literal(node: Node) -> str:
    return (node.text or b"").decode(errors="backslashreplace").replace("\r\n", "\n")


def _children(node: Node) -> list[Node | str]:
    """With the text between them, for a grammar may hide a token."""
    source, offset, start = node.text or b"", node.start_byte, 0
    found: list[Node | str] = []
    for child in node.children:
        if hidden := source[start : child.start_byte - offset].strip():
            found.append(hidden.decode(errors="backslashreplace"))
        found.append(child)
        start = child.end_byte - offset
    rest = source[start:].strip()
    return [*found, rest.decode(errors="backslashreplace")] if rest else found


def _digest(tokens: Iterable[str]) -> str:
    return blake2b("\0".join(tokens).encode(errors="backslashreplace"), digest_size=10).hexdigest()
