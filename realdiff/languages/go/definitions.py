"""Points out the members, values, types and imports in a Go file."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from realdiff.languages.go.assertions import assertions
from realdiff.languages.go.grammar import (
    FUNCTIONS,
    ancestors,
    comments_above,
    elements,
    field_text,
    find_all,
    is_comment,
    is_directive,
    method_type_parameters,
    names_in,
    parameter_names,
    parse_tree,
    specs_of,
    with_unix_lines,
)
from realdiff.languages.syntax.grammar import Grammar, text_of
from realdiff.languages.syntax.outlining import Definition, Source

_LITERALS = frozenset(["interpreted_string_literal", "raw_string_literal", "rune_literal"])
_GRAMMAR = Grammar(_LITERALS, is_comment)
_TEST_GRAMMAR = Grammar(_LITERALS, is_comment, assertions)
_CONSTRAINT = re.compile(r"//(go:build| \+build) ")
_FORBIDS_PROBES = re.compile(r"//go:(nosplit|systemstack|uintptrescapes|uintptrkeepalive|cgo_unsafe_args)\b")
_SET_UP = re.compile(r"init|TestMain|(Set[uU]p|TearDown|Before|After)(Suite|Test|SubTest)")


def parse(content: bytes, is_test: bool) -> Source:
    content = with_unix_lines(content)
    root = parse_tree(content)
    definitions = [each for node in root.named_children for each in _definitions_in(node)]
    constraints = [
        text for node in root.named_children if node.type == "comment" and _is_constraint(text := text_of(node))
    ]
    blanked = method_type_parameters(content)
    for each in definitions:
        own = (content[start:end] for start, end in blanked if each.node.start_byte <= start < each.node.end_byte)
        each.context = " ".join([*constraints, each.context, *(str(b"".join(text.split())) for text in own)])
    declarations = [node for node in root.named_children if node.type.endswith("_declaration")]
    lists = [each for node in declarations for each in node.named_children if each.type.endswith("_spec_list")]
    return Source(root, _TEST_GRAMMAR if is_test else _GRAMMAR, definitions, [root, *declarations, *lists])


def _is_constraint(comment: str) -> bool:
    return bool(_CONSTRAINT.match(comment))


def _definitions_in(node: Node) -> Iterator[Definition]:
    match node.type:
        case kind if kind in FUNCTIONS:
            yield _function(node)
        case "import_declaration":
            yield from (_import(spec, node) for spec in specs_of(node))
        case "type_declaration":
            yield from map(_type, specs_of(node))
        case "const_declaration":
            yield from _constants(specs_of(node))
        case "var_declaration":
            yield from (each for spec in specs_of(node) for each in _variables(spec, node))


def _directives(*nodes: Node) -> list[Node]:
    comments = (comment for node in nodes for comment in comments_above(node))
    return [each for each in comments if is_directive(each) and not _is_constraint(text_of(each))]


def _function(node: Node) -> Definition:
    name, directives = field_text(node, "name"), _directives(node)
    if name == "_" or not node.child_by_field_name("body"):
        return Definition("function", name, node, directives)
    receiver = node.child_by_field_name("receiver")
    owner = [text_of(each) for each in find_all(receiver, "type_identifier")[:1]] if receiver else []
    forbidding = next(filter(None, (_FORBIDS_PROBES.match(text_of(each)) for each in directives)), None)
    return Definition(
        "member",
        ".".join([*owner, name]),
        node,
        directives,
        parameters=parameter_names(node, "parameters"),
        automatic=bool(_SET_UP.fullmatch(name)),
        untraceable=f"it is marked {forbidding[0]}" if forbidding else "",
    )


def import_path(spec: Node) -> str:
    return field_text(spec, "path").strip('"`')


def _import(spec: Node, declaration: Node) -> Definition:
    path = import_path(spec)
    # A package is nearly always named after its folder, without a version or the word `go`.
    folder = re.sub(r"[/.]v\d+$", "", path).rpartition("/")[2]
    name = field_text(spec, "name") or re.sub(r"^go-|[-.]go$|\W", "", folder)
    if name in ("_", "."):
        return Definition("statement", "", spec)
    preamble = [*comments_above(declaration), *comments_above(spec)] if path == "C" else []
    return Definition("import", name, spec, preamble, context=path)


def _type(spec: Node) -> Definition:
    body = spec.child_by_field_name("type")
    declared = elements(body.named_children[0]) if body and body.type == "struct_type" else []
    # Reflection shows any edit of a type, such as a tag, to code that never names it. That is its `header`.
    fields = [name for field in declared for name in field_names(field)]
    return Definition("type", field_text(spec, "name"), spec, header=[spec], fields=fields)


def field_names(field: Node) -> list[str]:
    embedded = re.findall(r"\w+", field_text(field, "type").partition("[")[0])[-1:]
    return list(map(text_of, names_in(field))) or embedded


def _constants(specs: list[Node]) -> Iterator[Definition]:
    """A line with no value repeats the last that had one, and `iota` is its position."""
    spelled: list[Node] = []
    for position, spec in enumerate(specs):
        own = [node for field in ("type", "value") if (node := spec.child_by_field_name(field))]
        spelled = own or spelled
        context = f"iota {position}" if any(b"iota" in (node.text or b"") for node in spelled) else ""
        for name in map(text_of, names_in(spec)):
            yield Definition("function" if name == "_" else "value", name, spec, () if own else spelled, context)


def _variables(spec: Node, declaration: Node) -> Iterator[Definition]:
    names = [name for name in map(text_of, names_in(spec)) if name != "_"]
    for name in names:
        yield Definition("value", name, spec, _directives(declaration, spec), is_shared=True)
    if not names:
        yield Definition("statement", "", spec)
    end = 0
    for literal in find_all(spec, "func_literal"):
        if literal.start_byte >= end:
            end = literal.end_byte
            name = _literal_name(literal, spec, names[0] if names else "_")
            yield Definition("member", name, literal, parameters=parameter_names(literal, "parameters"))


def _literal_name(literal: Node, spec: Node, variable: str) -> str:
    """`handler`, `command.Run` or `options.func`."""
    if literal.parent == spec.child_by_field_name("value"):
        return variable
    keyed = next((each for each in ancestors(literal) if each.type == "keyed_element"), None)
    key = re.findall(r"\w+", field_text(keyed, "key")) if keyed else []
    return f"{variable}.{'_'.join(key) or 'func'}"
