"""Generates what lets the runtime read a project's own types and statics, private or not."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from realdiff.languages.rust.probes import RUNTIME
from realdiff.languages.rust.syntax import Attributed, attributed, child, field, macro_name, name_of, one_line
from realdiff.languages.syntax.grammar import text_of
from realdiff.languages.syntax.outlining import Definition
from realdiff.languages.syntax.splicing import Splice, after

_SIGNATURE = f"(&self, __reader: &mut {RUNTIME}::Reader) -> {RUNTIME}::Item"
_FORMATTER = re.compile(
    rb"\bfn\s+fmt\s*(?:<[^>]*>)?\s*\(\s*&\s*self\s*,[^(){};]*Formatter[^(){};]*\)\s*->[^{};]*\{(?:\s*#!\[[^\]]*\])*"
)
_CALL = re.compile(r"([\w:]+)\s*!?\s*\(")
_HARMLESS_CALL = re.compile(
    r"(?:\w+::)*(?:Some|(?:(?:Ref)?Cell|Vec\w*|String|Hash\w+|BTree\w+|OnceCell)::(?:new|default))"
)


class _Field(NamedTuple):
    member: str
    """As in `self.0` or `self.name`."""
    key: str
    conditions: str


def type_reader(definition: Definition) -> list[Splice]:
    node = definition.node
    if node.type == "struct_item":
        is_packed = any("packed" in text_of(each) for each in definition.attached)
        fields = _fields(node)
        values = [f"&{{ self.{each.member} }}" if is_packed else f"&self.{each.member}" for each in fields]
        # Only the last field can be unsized.
        if values and _may_be_unsized(node):
            values[-1] = f"&{values[-1]}"
        body = _record(node, fields, values)
    elif node.type == "enum_item":
        body = f"match *self {{ {' '.join(map(_arm, attributed(field(node, 'body'))))} }}"
    else:
        return []
    declared, given = _generics(node)
    target = f"{text_of(field(node, 'name'))}<{', '.join(given)}> {one_line(child(node, 'where_clause'))}"
    return [after(node, _implementation(definition, declared, target, body))]


def object_reader(trait: Definition, objects: Collection[str]) -> list[Splice]:
    """A trait that is used as `dyn Trait` gains a hidden method, through which any implementation is read."""
    node, body = trait.node, field(trait.node, "body")
    # A mock would expect to be told what the method returns.
    is_mocked = any("mock" in text_of(each) for each in trait.attached)
    if body is None or name_of(node) not in objects or is_mocked:
        return []
    declared, given = _generics(node)
    associated = [name_of(each) for each in body.named_children if each.type == "associated_type"]
    declared += [f"__{name}" for name in associated]
    given += [f"{name} = __{name}" for name in associated]
    name, method = f"{text_of(field(node, 'name'))}<{', '.join(given)}>", f"__realdiff_{name_of(node)}"
    provided = f" #[doc(hidden)] fn {method}{_SIGNATURE} {{ {RUNTIME}::Value::read(self, __reader) }} "
    targets = (f"dyn {name}{bounds} + '_" for bounds in ("", " + Send", " + Sync", " + Send + Sync"))
    where = one_line(child(node, "where_clause"))
    text = "".join(_implementation(trait, declared, f"{each} {where}", f"self.{method}(__reader)") for each in targets)
    return [Splice(body.end_byte - 1, body.end_byte - 1, provided), after(node, text)]


def static_reader(static: Definition, number: int) -> list[Splice]:
    """None for what cannot be looked at without running its initialiser."""
    node, name = static.node, static.name.rpartition(".")[2]
    is_mutable = child(node, "mutable_specifier") is not None
    if node.type == "static_item":
        show = f"show(unsafe {{ &*&raw const {name} }})" if is_mutable else f"show(&{name})"
    elif _is_simple_thread_local(node, name):
        show = f"{{ let _ = {name}.try_with(|value| show(value)); }}"
    else:
        return []
    registration = f"{RUNTIME}::register({number}, {str(is_mutable).lower()}, |show| {show})"
    conditions = Attributed(node, static.attached).conditions
    # A macro's own semicolon may be a node of its own.
    last = node.next_sibling if node.next_sibling and node.next_sibling.type == "empty_statement" else node
    return [after(last, f" {conditions}{RUNTIME}::at_start! {{ {{ {registration} }} }}")]


def formatter_guards(content: bytes, root: Node) -> Iterator[Splice]:
    """Keeps a hand-written `fmt` from running when a dependency's `Debug` leads to it. Macros hold some, too."""
    for found in _FORMATTER.finditer(content):
        keyword = root.descendant_for_byte_range(found.start(), found.start() + len("fn"))
        if keyword and keyword.type == "fn":
            guard = f" if {RUNTIME}::diverted(self) {{ return {RUNTIME}::FORMATTED; }}"
            yield Splice(found.end(), found.end(), guard, (-1, 0))


def _is_simple_thread_local(node: Node, name: str) -> bool:
    invocation = child(node, "macro_invocation") or node
    found = re.search(rf"\bstatic {name} ?:[^=]*=([^;]*)", one_line(invocation))
    calls = _CALL.findall(found[1]) if found else ["unknown"]
    return macro_name(invocation) == "thread_local" and all(map(_HARMLESS_CALL.fullmatch, calls))


def _implementation(definition: Definition, generics: Sequence[str], target: str, body: str) -> str:
    conditions = Attributed(definition.node, definition.attached).conditions
    header = f"impl<{', '.join(generics)}> {RUNTIME}::Fields for {target}"
    return f" {conditions}{header} {{ fn fields{_SIGNATURE} {{ {body} }} }}"


def _generics(node: Node) -> tuple[list[str], list[str]]:
    """The parameters as an `impl` declares them, with no defaults, and as it passes them on."""
    declared, given = [], []
    for parameter, _ in attributed(field(node, "type_parameters")):
        default = field(parameter, "default_type") or field(parameter, "value")
        declared.append(one_line(parameter, [(default, "")] if default else []).rstrip(" ="))
        given.append(text_of(field(parameter, "name") or parameter))
    return declared, given


def _fields(node: Node) -> list[_Field]:
    parts = list(attributed(field(node, "body"), skipped=["visibility_modifier"]))
    return [
        _Field(text_of(field(part.node, "name")), name_of(part.node), part.conditions)
        if part.node.type == "field_declaration"
        else _Field(str(position), str(position) if len(parts) > 1 else "*", part.conditions)
        for position, part in enumerate(parts)
    ]


def _may_be_unsized(struct: Node) -> bool:
    return bool(re.search(r"\?|\bdyn\b|\b(?:str|Path|OsStr|CStr)\b|\[[^;]*\]", one_line(struct)))


def _record(node: Node, fields: Sequence[_Field], values: Sequence[str]) -> str:
    entries = (f'{each.conditions}("{each.key}", {value})' for each, value in zip(fields, values, strict=True))
    name = f"stringify!({name_of(node)})" if "$" in name_of(node) else f'"{name_of(node)}"'
    return f"__reader.record({name}, &[{', '.join(entries)}])"


def _arm(variant: Attributed) -> str:
    fields = _fields(variant.node)
    values = [f"__field{position}" for position in range(len(fields))]
    bindings = "".join(
        f"{each.conditions}{each.member}: ref {value}, " for each, value in zip(fields, values, strict=True)
    )
    pattern = f"Self::{text_of(field(variant.node, 'name'))} {{ {bindings}.. }}"
    return f"{variant.conditions}{pattern} => {_record(variant.node, fields, values)},"
