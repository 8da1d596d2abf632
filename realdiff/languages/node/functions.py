"""Finds a file's functions, and in each the variables that it uses and the places where it leaves or pauses."""

from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from realdiff.languages.node import grammar
from realdiff.languages.node.grammar import CLASSES, FUNCTION_DECLARATIONS, FUNCTIONS, TYPES, bound_names
from realdiff.languages.syntax.grammar import text_of

_NOTED = frozenset(
    "return_statement await_expression yield_expression for_in_statement catch_clause finally_clause "
    "call_expression".split()
)
_SKIPPED = TYPES | {"comment", "string", "regex", "import_statement"}


@dataclass(eq=False)
class Function:
    """Or the file itself, which is the only one without a parent."""

    node: Node
    parent: "Function | None" = None
    depth: int = 0
    variables: set[str] = field(default_factory=set)
    """The data that it declares, in any of its blocks."""
    hoisted: set[str] = field(default_factory=set)
    """Those of them that `var` declares."""
    declared: set[str] = field(default_factory=set)
    """Its variables, functions and classes."""
    named: set[str] = field(default_factory=set)
    noted: list[Node] = field(default_factory=list)
    children: list["Function"] = field(default_factory=list)

    @cached_property
    def body(self) -> Node:
        return self.node.child_by_field_name("body") or self.node

    @cached_property
    def parameters(self) -> list[str]:
        return list(dict.fromkeys(map(text_of, bound_names(grammar.parameter_list(self.node)))))

    @cached_property
    def awaits(self) -> bool:
        return grammar.has_token(self.node, "async")

    @cached_property
    def yields(self) -> bool:
        return grammar.has_token(self.node, "*")

    @property
    def is_arrow(self) -> bool:
        return self.node.type == "arrow_function"

    @cached_property
    def owning_class(self) -> Node | None:
        holder = self.node.parent
        return holder.parent if holder and holder.type == "class_body" else None

    @cached_property
    def is_constructor(self) -> bool:
        is_static = grammar.has_token(self.node, "static")
        return bool(self.owning_class) and grammar.key_of(self.node) == "constructor" and not is_static

    @cached_property
    def free(self) -> set[str]:
        """What it, or a function in it, takes from outside. An arrow takes `this` and `arguments` too."""
        passed_on = (child.free if child.is_arrow else child.free - {"this", "arguments"} for child in self.children)
        return self.named.union(*passed_on) - self.declared

    def declarer_of(self, name: str) -> "Function | None":
        scope: Function | None = self
        while scope and name not in scope.declared:
            scope = scope.parent
        return scope

    @cached_property
    def captured(self) -> list[str]:
        """The data that it takes from enclosing functions."""
        scopes = {name: self.declarer_of(name) for name in sorted(self.free)}
        return [name for name, scope in scopes.items() if scope and scope.parent and name in scope.variables]

    def declare(self, pattern: Node | None, is_data: bool = True) -> list[str]:
        names = list(map(text_of, bound_names(pattern)))
        self.declared.update(names)
        self.variables.update(names if is_data else ())
        return names


@dataclass
class Functions:
    file: Function
    all: list[Function] = field(default_factory=list)
    """Each after those that enclose it."""
    classes: list[Node] = field(default_factory=list)


def find_functions(root: Node) -> Functions:
    found = Functions(Function(root))
    waiting = [(root, found.file)]
    while waiting:
        node, scope = waiting.pop()
        kind = node.type
        if kind in ("identifier", "shorthand_property_identifier", "this"):
            scope.named.add(text_of(node))
        elif kind not in _SKIPPED:
            if kind in FUNCTIONS:
                scope = _enter(node, scope, found)
            else:
                _note(node, kind, scope, found)
            waiting += [(child, scope) for child in reversed(node.named_children)]
    return found


def _enter(node: Node, outer: Function, found: Functions) -> Function:
    function = Function(node, outer, outer.depth + 1)
    outer.children.append(function)
    found.all.append(function)
    function.declare(grammar.parameter_list(node))
    (outer if node.type in FUNCTION_DECLARATIONS else function).declare(node.child_by_field_name("name"), False)
    return function


def _note(node: Node, kind: str, scope: Function, found: Functions) -> None:
    # A probe's frame does not exist yet while the defaults of parameters are worked out.
    if kind in _NOTED and node.start_byte >= scope.body.start_byte:
        scope.noted.append(node)
    if kind == "variable_declarator":
        value = node.child_by_field_name("value")
        is_code = value is not None and (value.type in FUNCTIONS or grammar.required_module(value) is not None)
        names = scope.declare(node.child_by_field_name("name"), is_data=not is_code)
        scope.hoisted.update(names if node.parent and node.parent.type == "variable_declaration" else ())
    elif kind == "for_in_statement" and (keyword := node.child_by_field_name("kind")):
        names = scope.declare(node.child_by_field_name("left"))
        scope.hoisted.update(names if keyword.type == "var" else ())
    elif kind == "catch_clause":
        scope.declare(node.child_by_field_name("parameter"))
    elif kind in CLASSES:
        found.classes.append(node)
        scope.declared.add(text_of(node.child_by_field_name("name")))
