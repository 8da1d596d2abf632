"""Lists what a Rust file defines, with its tests apart from its product."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from tree_sitter import Node, Range

from realdiff.edits.outline import PartKind
from realdiff.languages.rust import syntax
from realdiff.languages.rust.assertions import assertions
from realdiff.languages.rust.doc_examples import examples_among
from realdiff.languages.rust.syntax import Attributed, attributed, child, field, name_of, one_line
from realdiff.languages.syntax.grammar import Assertion, Grammar, descendants, is_name, text_of
from realdiff.languages.syntax.outlining import Definition, Source

EXAMPLE = "(example)"
GENERATED = "a macro generates it"
STATIC_MACROS = ("thread_local", "lazy_static")
_ONLY_IN_TESTS = re.compile(r"#!?\[\s*cfg\s*\(\s*(?:all\s*\((?:[^()]|\([^()]*\))*?(?<![\w\"=-]))?(?:doc)?test\s*[,)]")
_TEST = re.compile(r"#\[\s*(?:\w+::)*(?:test|bench|quickcheck|proptest|rstest|test_case|test_matrix|fixture)\b")
_INERT = re.compile(r"#!?\[\s*(?:allow|deny|warn|forbid|expect|doc|must_use|deprecated|rustfmt)\b")
# These make messages, help and schemas of a type's documentation comments.
_SHOWS_DOCUMENTATION = re.compile(
    r"derive\s*\([^)]*\b(?:Display|Parser|Args|Subcommand|ValueEnum|StructOpt|FromArgs|Bpaf|EnumMessage|\w+Schema)\b"
)
_PLAIN_TYPE = re.compile(r"(?:[&\[\](),; \d]|'static|\b(?:str|bool|char|[iuf]\d+|[iu]size)\b)*")
_TYPES = ("struct_item", "enum_item", "union_item")
_VALUES = ("const_item", "static_item", "type_item", "macro_definition")
_CONTAINERS = ("impl_item", "trait_item", "mod_item", "foreign_mod_item")
_ITEMS = frozenset(["function_item", *_TYPES, *_VALUES, *_CONTAINERS])
_TOKEN_GROUPS = ("token_tree", "token_repetition")
GRAMMAR = Grammar(syntax.LITERALS, syntax.is_comment)


def is_only_for_tests(attribute: str) -> bool:
    return bool(_ONLY_IN_TESTS.match(attribute))


def is_test_function(definition: Definition) -> bool:
    return not definition.fixture and any(_TEST.match(text_of(each)) for each in definition.attached)


def parse_document(content: bytes) -> Source:
    """The examples in a Markdown file that is included as documentation."""
    source = parse(b"".join(b"//! " + line + b"\n" for line in content.splitlines()), is_test_file=False)
    return source.tests or Source(source.root, GRAMMAR, ())


def parse(content: bytes, is_test_file: bool) -> Source:
    root = syntax.parse_tree(content)
    walk = _Walk(content, is_test_file)
    walk.items(root, _Place())
    grammar = replace(GRAMMAR, assertions=walk.assertions)
    tests = Source(root, grammar, walk.tests) if walk.tests else None
    return Source(root, grammar, walk.product, walk.scaffolding, tests)


@dataclass(frozen=True)
class _Place:
    prefix: str = ""
    context: str = ""
    is_test: bool = False
    untraceable: str = ""


class _Walk:
    def __init__(self, content: bytes, is_test_file: bool) -> None:
        self._content, self._is_test_file = content, is_test_file
        self.product: list[Definition] = []
        self.tests: list[Definition] = []
        self.scaffolding: list[Node] = []
        self._examples: dict[int, Node] = {}
        self._example_counts: Counter[str] = Counter()

    def assertions(self, member: Node) -> Iterator[Assertion]:
        return assertions(self._examples.get(member.id, member))

    def _add(self, place: _Place, kind: PartKind, name: str, item: Attributed) -> Definition:
        attributes = [each for each in item.attributes if not _INERT.match(text_of(each))]
        definition = Definition(kind, name and place.prefix + name, item.node, attributes, place.context)
        (self.tests if place.is_test and not self._is_test_file else self.product).append(definition)
        return definition

    def items(self, parent: Node, place: _Place) -> None:
        inner = [each for each in parent.children if each.type == "inner_attribute_item"]
        place = replace(place, is_test=place.is_test or any(is_only_for_tests(text_of(each)) for each in inner))
        self._add_examples(parent, place)
        for item in attributed(parent):
            self._item(item, place)

    def _item(self, item: Attributed, place: _Place) -> None:
        node, kind = item.node, item.node.type
        spelled = [text_of(each) for each in item.attributes]
        self.scaffolding += item.attributes
        if any(is_only_for_tests(each) or _TEST.match(each) for each in spelled):
            place = replace(place, is_test=True)
        if kind == "function_item":
            self._function(item, place)
        elif kind in _TYPES:
            self._type(item, place)
        elif kind in _VALUES:
            self._value(item, place)
        elif kind in _CONTAINERS and field(node, "body"):
            self._container(item, place)
        elif kind in ("mod_item", "extern_crate_declaration") and not any("path" in each for each in spelled):
            self._add(place, "import", text_of(field(node, "alias")) or name_of(node), item)
        elif kind == "use_declaration":
            self._imports(item, place)
        elif invocation := node if kind == "macro_invocation" else child(node, "macro_invocation"):
            self._invocation(item, invocation, place)
        elif kind in ("function_signature_item", "associated_type", "empty_statement") or _INERT.match(text_of(node)):
            self.scaffolding.append(node)
        elif kind != "shebang":
            self._add(place, "statement", "", item)

    def _function(self, item: Attributed, place: _Place) -> None:
        member = self._add(place, "member", name_of(item.node), item)
        parameters = (each.node for each in attributed(field(item.node, "parameters")))
        member.parameters = [one_line(field(each, "pattern") or each) for each in parameters]
        member.untraceable = place.untraceable
        member.fixture = any("fixture" in text_of(each) for each in item.attributes)
        self._locals(field(item.node, "body"), replace(place, prefix=f"{member.name}.<locals>."))

    def _locals(self, body: Node | None, place: _Place) -> None:
        waiting = [body] if body else []
        while waiting:
            for item in attributed(waiting.pop()):
                if item.node.type in _ITEMS:
                    self._item(item, place)
                elif item.node.type != "macro_invocation":
                    waiting.append(item.node)

    def _type(self, item: Attributed, place: _Place) -> None:
        definition = self._add(place, "type", name_of(item.node), item)
        body = field(item.node, "body")
        parts = list(attributed(body))
        definition.fields = [name_of(part.node) for part in parts if part.node.type == "field_declaration"]
        # Derived code follows from all of this and has no probes, and methods use a field without naming its type.
        inner = (each for part in parts for each in part.attributes if not _INERT.match(text_of(each)))
        definition.header = [*definition.attached, *inner, *(part.node for part in parts)]
        if item.node.type == "enum_item":
            for part in parts:
                self._type(part, replace(place, prefix=f"{definition.name}."))
        if any(_SHOWS_DOCUMENTATION.search(text_of(each)) for each in item.attributes):
            for comment in syntax.documentation(item.node):
                self._add(place, "statement", "", Attributed(comment, [])).context = text_of(comment).strip()
        if body:
            self._add_examples(body, replace(place, prefix=f"{definition.name}."))

    def _value(self, item: Attributed, place: _Place) -> None:
        node = item.node
        value = self._add(place, "value", name_of(node), item)
        if node.type == "static_item":
            is_plain = _PLAIN_TYPE.fullmatch(one_line(field(node, "type"))) and not child(node, "mutable_specifier")
            value.is_shared = bool(field(node, "value")) and not is_plain
        if node.type == "macro_definition":
            for rule in node.named_children:
                self._expansion(field(rule, "right"), replace(place, prefix=f"{value.name}!."))
        else:
            inside = place if name_of(node) == "_" else replace(place, prefix=f"{value.name}.<locals>.")
            self._locals(field(node, "value"), inside)

    def _container(self, item: Attributed, place: _Place) -> None:
        node, body = item.node, field(item.node, "body")
        assert body is not None
        name = name_of(node)
        if node.type == "impl_item":
            name = _short_type(field(node, "type"), with_arguments=False)
            if trait := _short_type(field(node, "trait"), with_arguments=True):
                name = f"<{_short_type(field(node, 'type'), with_arguments=True)} as {trait}>"
                place = replace(place, untraceable="it allocates memory") if trait == "GlobalAlloc" else place
        if node.type == "impl_item" and not any(attributed(body)):
            # With no members of its own, it still decides which provided ones run.
            self._add(place, "statement", "", item)
            return
        if node.type == "trait_item":
            self._add(place, "type", name, item)
        elif place.is_test and not self._is_test_file:
            # Keeps the product's digest free of it. Those of its parts are what tell an edited test.
            self.tests.append(Definition("function", f"{place.prefix}{name} (block)", node, item.attributes))
        self.scaffolding.append(node)
        context = place.context + "".join(one_line(each) for each in item.attributes if not _INERT.match(text_of(each)))
        self.items(body, replace(place, prefix=place.prefix + (name and f"{name}."), context=context))

    def _imports(self, item: Attributed, place: _Place) -> None:
        self.scaffolding.append(item.node)
        if place.is_test and not self._is_test_file:
            self.tests.append(Definition("function", f"{place.prefix}(use)", item.node, item.attributes))
        for leaf, path in _leaves(field(item.node, "argument"), ""):
            name = text_of(field(leaf, "alias")) or path.removesuffix("::self").rpartition("::")[2]
            # What a glob brings in may be used by anything, and so may a trait that is imported only for its methods.
            is_named = name not in ("*", "_") and not (name[:1].isupper() and self._is_only_imported(name, item))
            definition = self._add(place, "import" if is_named else "statement", name * is_named, Attributed(leaf, []))
            definition.context += item.conditions + path

    def _is_only_imported(self, name: str, declaration: Attributed) -> bool:
        return self._name_counts[name] == 1 and not child(declaration.node, "visibility_modifier")

    @cached_property
    def _name_counts(self) -> Counter[str]:
        return Counter(re.findall(r"\w+", re.sub("//.*", "", self._content.decode(errors="replace"))))

    def _invocation(self, item: Attributed, invocation: Node, place: _Place) -> None:
        macro, tree = syntax.macro_name(invocation), child(invocation, "token_tree")
        if macro in STATIC_MACROS and tree:
            for name in static_names(tree):
                self._add(place, "value", name, item).is_shared = True
        elif place.is_test or self._is_test_file:
            self._add(place, "statement", "", item)
        elif self._expansion(tree, place):
            # Its items speak for themselves, and what lies between them is known by this.
            self._add(place, "value", f"{macro}!", item)
        else:
            first = next((text_of(each) for each in descendants(tree or invocation) if is_name(each)), "")
            self._add(place, "member", f"{macro}!({first})", item).untraceable = GENERATED

    def _expansion(self, group: Node | None, place: _Place) -> bool:
        """Walks the parts of a macro's tokens that read as items. Says whether there were any."""
        if group is None or not re.search(rb"\b(?:fn|struct|enum)\b", group.text or b""):
            return False
        brackets = [each for each in group.children if each.type in ("(", ")", "{", "}", "[", "]")]
        first, last = brackets[0], brackets[-1]
        root = syntax.parse_tree(
            self._content, Range(first.end_point, last.start_point, first.end_byte, last.start_byte)
        )
        items = [item for item in attributed(root) if item.node.type in _ITEMS]
        if items and not root.has_error:
            for item in items:
                self._item(item, place)
            return True
        return any([self._expansion(each, place) for each in group.children if each.type in _TOKEN_GROUPS])  # noqa: C419

    def _add_examples(self, parent: Node, place: _Place) -> None:
        for example in examples_among(parent.children) if not self._is_test_file else ():
            name = f"{place.prefix}{example.item}{EXAMPLE}"
            self._example_counts[name] += 1
            node, *rest = example.comments
            code = self._examples[node.id] = syntax.parse_tree(example.code)
            context = example.fence + one_line(code)
            self.tests.append(Definition("member", f"{name}{self._example_counts[name]}", node, rest, context))


def static_names(tree: Node) -> list[str]:
    """Those that `thread_local!` or `lazy_static!` declares."""
    return re.findall(r"\bstatic (?:ref )?(\w+) ?:", one_line(tree))


def _short_type(node: Node | None, with_arguments: bool) -> str:
    """With no paths or lifetimes, which a tidy-up changes."""
    text = re.sub(r"(?:\$?\w+)?::|'\w+,? ?", "", one_line(node)).replace("<>", "").replace(".", "")
    return text if with_arguments else text.partition("<")[0]


def _leaves(node: Node | None, prefix: str) -> Iterator[tuple[Node, str]]:
    """Each name that a `use` binds, with its whole path."""
    if node is None or syntax.is_comment(node):
        return
    if node.type == "use_list":
        for each in node.named_children:
            yield from _leaves(each, prefix)
    elif node.type == "scoped_use_list":
        yield from _leaves(field(node, "list"), f"{prefix}{one_line(field(node, 'path'))}::")
    else:
        yield node, prefix + one_line(field(node, "path") if node.type == "use_as_clause" else node)
