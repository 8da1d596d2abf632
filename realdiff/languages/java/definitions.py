"""Points out the members, values, types and imports in a Java file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from realdiff.languages.java.assertions import assertions, table_rows
from realdiff.languages.java.grammar import (
    LITERALS,
    annotations,
    compiled_type,
    elements,
    field_text,
    find_all,
    modifiers,
    parameters,
    parse_tree,
    spelled,
)
from realdiff.languages.syntax.grammar import Grammar, text_of
from realdiff.languages.syntax.outlining import Definition, Source

_GRAMMAR = Grammar(LITERALS)
_TEST_GRAMMAR = Grammar(LITERALS, assertions=assertions)
_TYPES = frozenset(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type"))
_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_FIELDS = ("field_declaration", "constant_declaration")
_FOR_THE_COMPILER = frozenset(["Override", "SuppressWarnings", "Deprecated", "SafeVarargs", "FunctionalInterface"])
_SET_UP = re.compile(r"(Before|After)\w*|(Class)?Rule|RegisterExtension|Parameters|Factory|InjectMocks|Spy")
_IMMUTABLE = re.compile(r"boolean|byte|char|short|int|long|float|double|String")


@dataclass(eq=False)
class Method(Definition):
    """A member, with what finds it in a class file."""

    owner: str = ""
    """Its class, as `Outer.Inner`. Empty if that is anonymous."""
    compiled_name: str = ""
    """Empty for a lambda."""
    types: Sequence[str] = ()
    rows: Sequence[tuple[str, ...]] = ()
    """Those of a parameterized test."""


def parse(content: bytes, is_test: bool) -> Source:
    root = parse_tree(content)
    found: list[Definition] = []
    for node in root.named_children:
        if node.type == "import_declaration":
            found.append(_import(node, is_test))
        elif node.type in _TYPES:
            found += _Type(node, field_text(node, "name"), is_test).definitions()
    packages = [node for node in root.named_children if node.type == "package_declaration" and not _is_annotated(node)]
    return Source(root, _TEST_GRAMMAR if is_test else _GRAMMAR, found, [root, *packages])


def _is_annotated(node: Node) -> bool:
    return any(find_all(node, "annotation", "marker_annotation"))


def _import(node: Node, is_test: bool) -> Definition:
    path = spelled(elements(node)).replace(" ", "")
    if not path.endswith("*"):
        return Definition("import", path.rpartition(".")[2], node)
    # Any name in the product may now mean something else. A test that uses a new name is edited itself.
    return Definition("import", path, node) if is_test else Definition("statement", "", node)


def _is_static(node: Node) -> bool:
    return node.type in ("constant_declaration", "static_initializer") or "static" in map(text_of, modifiers(node))


def _declarators(field: Node) -> list[Node]:
    return field.children_by_field_name("declarator")


class _Type:
    """A named type, or the body of an anonymous one that lies outside any member."""

    def __init__(self, node: Node, name: str, is_test: bool, is_named: bool = True) -> None:
        self._node, self._name, self._is_test, self._is_named = node, name, is_test, is_named
        body = node if node.type == "class_body" else node.child_by_field_name("body")
        self._parts = [
            each
            for part in elements(body)
            for each in (elements(part) if part.type == "enum_body_declarations" else [part])
        ]
        self._fields = [part for part in self._parts if part.type in _FIELDS]

    def definitions(self) -> Iterator[Definition]:
        # A class of tests would count as a user of each. Unclaimed, its header is a statement, which all depend on.
        holds_tests = self._is_test and ("." not in self._name or "Nested" in annotations(self._node))
        if self._node.type in _TYPES and not holds_tests:
            yield self._own_definition()
        own = [each for part in self._parts for each in self._definitions_of(part)]
        initialised = self._initialised_words()
        if initialised and self._is_named and not any(part.type in _CONSTRUCTORS for part in self._parts):
            own += self._default_constructor()
        constants = {field_text(part, "name") for part in self._parts if part.type == "enum_constant"}
        for each in own:
            if isinstance(each, Method) and each.owner == self._name:
                # Each method of an enum reads its constants, and each constructor runs the initialisers.
                each.words = each.words | constants | (initialised if each.compiled_name == "<init>" else set())
        yield from own

    def _own_definition(self) -> Definition:
        node = self._node
        instance = [each for field in self._fields if not _is_static(field) for each in _declarators(field)]
        # Reflection shows all this to code that never names the type.
        header = [
            *(each for each in elements(node) if each.type != "modifiers" and not each.type.endswith("body")),
            *(name for each in instance if (name := each.child_by_field_name("name"))),
            *(name for part in self._parts if part.type == "enum_constant" for name in elements(part)[:1]),
            *(
                mark
                for part in [node, *(part for part in self._parts if part.type not in _TYPES)]
                for name, mark in annotations(part).items()
                if name not in _FOR_THE_COMPILER
            ),
        ]
        fields = [*(name for name, _ in parameters(node)), *(field_text(each, "name") for each in instance)]
        context = "" if self._is_test else spelled(header)
        return Definition("type", self._name, node, context=context, header=header, fields=fields)

    def _definitions_of(self, part: Node) -> Iterator[Definition]:
        if part.type in _TYPES:
            yield from _Type(
                part, f"{self._name}.{field_text(part, 'name')}", self._is_test, self._is_named
            ).definitions()
        elif part.type == "method_declaration" or part.type in _CONSTRUCTORS:
            yield self._method(part)
        elif part.type in _FIELDS:
            yield from (each for declarator in _declarators(part) for each in self._field(part, declarator))
        elif part.type == "enum_constant":
            yield Definition("value", name := f"{self._name}.{field_text(part, 'name')}", part)
            yield from self._code_in(part, name)
        elif part.type in ("static_initializer", "block"):
            yield Definition("statement", "", part)
            named = set(map(text_of, find_all(part, "identifier")))
            for name in (field_text(each, "name") for field in self._fields for each in _declarators(field)):
                if name in named:
                    yield Definition("value", f"{self._name}.{name}", part)
            yield from self._code_in(part, f"{self._name}.initializer")

    def _method(self, node: Node) -> Definition:
        own_name, marks = field_text(node, "name"), annotations(node)
        given = parameters(self._node if node.type == "compact_constructor_declaration" else node)
        types = [kind for _, kind in given]
        # A runner tells a test's overloads apart in its own way.
        name = f"{self._name}.{own_name}" + ("" if self._is_test or not types else f"({', '.join(types)})")
        if not node.child_by_field_name("body"):
            return Definition("function", name, node)
        is_constructor = node.type in _CONSTRUCTORS
        is_set_up = is_constructor or own_name in ("setUp", "tearDown") or any(map(_SET_UP.fullmatch, marks))
        providers = self._providers(node) if self._is_test else []
        return Method(
            "member",
            name,
            node,
            context=spelled(providers),
            parameters=[name for name, _ in given],
            automatic=self._is_test and is_set_up,
            owner=self._name if self._is_named else "",
            compiled_name="<init>" if is_constructor else own_name,
            types=[compiled_type(each, node) for each in types],
            rows=table_rows(node, providers),
        )

    def _providers(self, test: Node) -> list[Node]:
        """The methods and fields that its annotations name in strings, which give it its rows."""
        strings = (each for mark in annotations(test).values() for each in find_all(mark, "string_fragment"))
        names = {word for each in strings for word in re.findall(r"^[\w$]+$|(?<=#)[\w$]+", text_of(each))}
        if "MethodSource" in annotations(test) and not names:
            names.add(field_text(test, "name"))
        found = []
        for part in self._parts if names else ():
            known_as = [field_text(each, "name") for each in (part, *_declarators(part))]
            if provider := annotations(part).get("DataProvider"):
                known_as += map(text_of, find_all(provider, "string_fragment"))
            if part != test and not names.isdisjoint(known_as):
                found.append(part)
        return found

    def _field(self, field: Node, declarator: Node) -> Iterator[Definition]:
        name, is_static = f"{self._name}.{field_text(declarator, 'name')}", _is_static(field)
        if is_static or self._is_test or declarator.child_by_field_name("value"):
            is_final = field.type == "constant_declaration" or "final" in map(text_of, modifiers(field))
            yield Definition(
                "value",
                name,
                declarator,
                [each for each in elements(field) if each.type != "variable_declarator"],
                automatic=self._is_test and any(map(_SET_UP.fullmatch, annotations(field))),
                is_shared=is_static and not (is_final and _IMMUTABLE.fullmatch(field_text(field, "type"))),
            )
            yield from self._code_in(declarator, name)

    def _code_in(self, node: Node, name: str) -> Iterator[Definition]:
        """The outermost lambdas and anonymous classes of an initialiser, which has no member to answer for them."""
        end = 0
        for code in find_all(node, "lambda_expression", "class_body"):
            if code.start_byte >= end:
                end = code.end_byte
                if code.type == "class_body":
                    yield from _Type(code, name, self._is_test, is_named=False).definitions()
                else:
                    yield Method("member", name, code)

    def _initialised_words(self) -> set[str]:
        declarators = [each for field in self._fields if not _is_static(field) for each in _declarators(field)]
        code = [each for each in declarators if each.child_by_field_name("value")]
        code += [part for part in self._parts if part.type == "block"]
        return {text_of(word) for each in code for word in find_all(each, "identifier", "type_identifier")}

    def _default_constructor(self) -> list[Definition]:
        """It runs the initialisers, and has no text but its class's name."""
        word = self._node.child_by_field_name("name")
        if word is None or self._is_test:
            return []
        return [Method("member", f"{self._name}.{text_of(word)}", word, owner=self._name, compiled_name="<init>")]
