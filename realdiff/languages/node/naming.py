"""Gives a function or class the name by which a reader would know it."""

import re

from tree_sitter import Node

from realdiff.languages.node import grammar
from realdiff.languages.node.grammar import CALLS, CLASSES, FIELDS, WRAPPERS, key_of
from realdiff.languages.syntax.grammar import text_of

ANONYMOUS = "<anonymous>"
DEFAULT = "default"
_CHOICES = WRAPPERS | {"ternary_expression", "binary_expression", "await_expression"}
_OWNERS = re.compile(r"^(?:module\.exports|exports|this)\.|(?<=\.)prototype\.|\.prototype$")
_LONGEST_LABEL = 60


def target_name(target: Node | None) -> str:
    """`exports.a` is `a`, and `A.prototype.b` is `A.b`."""
    text = "".join(text_of(target).split())
    return DEFAULT if text in ("module.exports", "exports") else _OWNERS.sub("", text)[:_LONGEST_LABEL]


def is_callback(function: Node) -> bool:
    """Whether it is written where it is passed or called, with no name."""
    holder = _holder(function)[0]
    is_passed = holder is not None and holder.type in ("arguments", "jsx_expression", *CALLS)
    return is_passed and function.child_by_field_name("name") is None


def is_invoked_at_once(function: Node) -> bool:
    """As the wrapper around a whole library is."""
    holder = _holder(function)[0]
    if holder and holder.type == "arguments" and holder.parent and (callee := grammar.callee_of(holder.parent)):
        return grammar.unwrapped(callee).type in grammar.FUNCTIONS or text_of(callee) == "define"
    return holder is not None and holder.type in (*CALLS, "member_expression")


def name_of(node: Node) -> str:
    """Within the function or file that holds it."""
    if node.type == "method_definition":
        return _qualified(node.parent, key_of(node))
    own = text_of(node.child_by_field_name("name"))
    if node.type.endswith("declaration"):
        return own or DEFAULT
    bound = _binding(node)
    return (own or bound or ANONYMOUS) if bound in ("", DEFAULT) or "(" in bound else bound


def _holder(node: Node) -> tuple[Node | None, Node]:
    while node.parent and node.parent.type in _CHOICES:
        node = node.parent
    return node.parent, node


def _qualified(container: Node | None, key: str) -> str:
    """`container` is an object, or the body of a class."""
    assert container is not None
    owner = name_of(container.parent) if container.parent and container.parent.type in CLASSES else _binding(container)
    return key if owner == "" or (owner == DEFAULT and container.type == "object") else f"{owner}.{key}"


def _binding(node: Node) -> str:
    holder, node = _holder(node)
    if holder is None:
        return ""
    if holder.type == "variable_declarator":
        target = holder.child_by_field_name("name")
        return text_of(target) if target and target.type == "identifier" else ""
    if holder.type in ("assignment_expression", "augmented_assignment_expression", "assignment_pattern"):
        name = target_name(holder.child_by_field_name("left"))
        return (_binding(holder) or name) if name == DEFAULT else name
    if holder.type == "pair" or holder.type in FIELDS:
        return _qualified(holder.parent, key_of(holder))
    if holder.type == "export_statement":
        return DEFAULT
    if holder.type == "array":
        return _binding(holder)
    if holder.type == "arguments" and holder.parent:
        return _binding(holder.parent) or _label(holder.parent, is_object=node.type == "object")
    return ""


def _label(call: Node, is_object: bool) -> str:
    """Names a handler after what it is registered for: `get(/cart)`."""
    callee, arguments = grammar.callee_of(call), grammar.arguments_of(call)
    if text_of(callee).startswith("Object.") and arguments[0].type in ("identifier", "member_expression"):
        owner = target_name(arguments[0])
        return ".".join(filter(None, [owner, *map(grammar.string_in, arguments[1:2])]))
    if is_object or callee is None or callee.type not in ("identifier", "member_expression"):
        return ""
    subject = next(filter(None, map(grammar.string_in, arguments)), "")
    return f"{text_of(callee.child_by_field_name('property') or callee)}({subject[:_LONGEST_LABEL]})"
