"""One file of the product: its outline, and the functions that will take probes."""

from dataclasses import dataclass

from tree_sitter import Node

from realdiff.languages.node import grammar, naming
from realdiff.languages.node.declarations import Declarations
from realdiff.languages.node.functions import Function, find_functions
from realdiff.languages.node.grammar import FUNCTION_DECLARATIONS, parts_of
from realdiff.languages.syntax.grammar import Grammar, descendants, text_of
from realdiff.languages.syntax.outlining import Definition, Source

LITERALS = frozenset(["string", "template_string", "regex", "jsx_text"])
_GRAMMAR = Grammar(LITERALS, grammar.is_comment)
_WRAPPER = "(wrapper)"


@dataclass(frozen=True, eq=False)
class Callback:
    """A nameless function that is passed where it is written. It is edited with the member around it."""

    function: Function
    owner: Definition


class Module(Source):
    def __init__(self, root: Node) -> None:
        self.functions = find_functions(root)
        self.declarations = Declarations()
        self.declarations.add_statements(parts_of(root))
        self.function_of: dict[Definition, Function] = {}
        self.enclosing: dict[Definition, Definition | None] = {}
        self.callbacks: list[Callback] = []
        owners: dict[Function | None, Definition] = {}
        for function in self.functions.all:
            owner = owners.get(function.parent)
            if owner and naming.is_callback(function.node):
                owners[function] = owner
                self.callbacks += [] if obstacle_in(function) else [Callback(function, owner)]
            else:
                owners[function] = member = _member(function, owner)
                self.function_of[member], self.enclosing[member] = function, owner
        definitions = [*self.declarations.definitions, *self.function_of]
        super().__init__(root, _GRAMMAR, definitions, self.declarations.scaffolding)


def _member(function: Function, owner: Definition | None) -> Definition:
    node = function.node
    name = _WRAPPER if owner is None and naming.is_invoked_at_once(node) else naming.name_of(node)
    parameters = grammar.parameter_list(node)
    return Definition(
        "member",
        f"{owner.name}.<locals>.{name}" if owner and owner.name != _WRAPPER else _namespace_of(node) + name,
        node,
        parameters=function.parameters,
        header=[default for each in descendants(parameters or node) if parameters and (default := _default_in(each))],
        untraceable=obstacle_in(function),
    )


def _default_in(node: Node) -> Node | None:
    if node.type.endswith("assignment_pattern"):
        return node.child_by_field_name("right")
    return node.child_by_field_name("value") if node.type.endswith("_parameter") else None


def _ancestors(node: Node) -> list[Node]:
    found = []
    while parent := node.parent:
        found.append(node := parent)
    return found


def _namespace_of(node: Node) -> str:
    spaces = [each for each in _ancestors(node) if each.type in ("internal_module", "module")]
    return "".join(f"{text_of(each.child_by_field_name('name'))}." for each in reversed(spaces))


def obstacle_in(function: Function) -> str:
    """Why it can take no probe."""
    node = function.node
    root = function
    while root.parent:
        root = root.parent
    if root.node.has_error and (node.has_error or any(each.is_error for each in _ancestors(node))):
        return "its syntax is wrong, or newer than the grammar"
    statements = parts_of(function.body) if function.body.type == "statement_block" else []
    if statements and text_of(statements[0])[1:8] == "use asm":
        return "it is asm.js"
    inner = [text_of(each.child_by_field_name("name")) for each in statements if each.type in FUNCTION_DECLARATIONS]
    # A probe puts the body in a block, where that is an error.
    if len(set(inner)) < len(inner) or not function.hoisted.isdisjoint(inner):
        return "it declares a function's name twice"
    return ""
