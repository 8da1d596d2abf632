"""One file of the tests: its outline, in which a test is named by its titles."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from realdiff.languages.node import grammar, naming
from realdiff.languages.node.declarations import Declarations
from realdiff.languages.node.grammar import FUNCTIONS, arguments_of, callee_of, parts_of
from realdiff.languages.node.modules import LITERALS
from realdiff.languages.syntax.grammar import Assertion, Grammar, descendants, text_of
from realdiff.languages.syntax.outlining import Definition, Source

_SUITE = re.compile(r"(?:test\.)?[fx]?(?:describe|suite|context)\b")
_TEST = re.compile(r"(?:[fx]?it|x?test|specify|t\.test)\b(?!\.(?:before|after|mock|extend))")
_HOOK = re.compile(r"(?:test\.)?(?:(?:before|after)(?:All|Each)?|setup|teardown|suiteSetup|suiteTeardown)$")
_PLACEHOLDER = re.compile(r"%[a-zA-Z#$]|\$\{.*?\}|\$[\w.#]+|\\.", re.DOTALL)
_FLUENT = re.compile(r"^(?:await )?expect\b[^)]*?\(|\.should\b")
_CHECKS = re.compile(
    r"(?:^|\.)(?:assert\w*|ok|is|not|throws\w*|rejects|match|same|expect|(?:not)?(?:deep)?(?:strict)?equals?)$|^assert\.",
    re.IGNORECASE,
)


def _assertions(test: Node) -> Iterator[Assertion]:
    for call in (node for node in descendants(test) if node.type == "call_expression"):
        callee, arguments = callee_of(call), arguments_of(call)
        name = text_of(callee)
        if callee and callee.type == "member_expression" and (_FLUENT.search(name) or name.endswith(".expect")):
            yield Assertion(arguments)
        elif arguments and name != "expect" and _CHECKS.search(name):
            yield Assertion(_expected(arguments))


def _expected(arguments: list[Node]) -> list[Node]:
    first = grammar.unwrapped(arguments[0])
    if first.type == "binary_expression":
        return first.children[1:]
    is_reversed = len(arguments) > 1 and first.type in ("string", "number", "array", "object", "true", "false")
    return [first] if is_reversed else arguments[1:2]


_GRAMMAR = Grammar(LITERALS, grammar.is_comment, _assertions)


class Suite(Source):
    def __init__(self, root: Node) -> None:
        self.titles: list[tuple[str, str]] = []
        """Each test's name, and a pattern for the titles that it has when it runs."""
        self._declarations = Declarations()
        self._add_block(root, [])
        super().__init__(root, _GRAMMAR, self._declarations.definitions, self._declarations.scaffolding)

    def _add_block(self, block: Node, titles: list[Node]) -> None:
        for statement in parts_of(block):
            inner = statement
            while inner.type in ("expression_statement", "await_expression"):
                inner = parts_of(inner)[0]
            if self._add_call(inner, titles):
                self._declarations.scaffolding.append(statement)
            else:
                self._declarations.add_statements([statement])
                self._add_within(statement, titles, is_in_member=False)

    def _add_within(self, top: Node, titles: list[Node], is_in_member: bool) -> None:
        """Finds helpers, and the tests that a loop or another test makes."""
        waiting = [top]
        while waiting:
            node = waiting.pop()
            if node.type in FUNCTIONS and not is_in_member and not naming.is_callback(node):
                self._declarations.definitions.append(Definition("member", naming.name_of(node), node))
                self._add_within(node, titles, is_in_member=True)
            elif not self._add_call(node, titles):
                waiting += node.named_children

    def _add_call(self, call: Node, titles: list[Node]) -> bool:
        """Says whether it declares a suite, a test or a hook."""
        callee = callee_of(call) if call.type == "call_expression" else None
        functions = [each for each in arguments_of(call) if each.type in FUNCTIONS] if callee else []
        if not (callee and functions):
            return False
        name, definitions = text_of(callee), self._declarations.definitions
        body, path = functions[-1].child_by_field_name("body"), [*titles, arguments_of(call)[0]]
        assert body is not None
        if _SUITE.match(name):
            # Its table gives inputs to all of its tests.
            definitions += [Definition("statement", "", callee)] if callee.type == "call_expression" else []
            if body.type == "statement_block":
                self._add_block(body, path)
            else:
                self._add_within(body, path, is_in_member=False)
        elif _TEST.match(name):
            title = " > ".join(map(_title, path))
            definitions.append(Definition("member", title, call))
            self.titles.append((title, f"^{' > '.join(map(_pattern, path))}$"))
            self._add_within(body, path, is_in_member=True)
        elif _HOOK.match(name):
            definitions.append(Definition("member", " > ".join([*map(_title, titles), name]), call, automatic=True))
        else:
            return False
        return True


def _title(node: Node) -> str:
    return text_of(node)[1:-1] if node.type in ("string", "template_string") else "%s"


def _pattern(node: Node) -> str:
    return ".*".join(re.sub(r"[^\w\s]", r"\\\g<0>", piece) for piece in _PLACEHOLDER.split(_title(node)))
