"""Lists what a file declares outside its functions: values, types, imports and other statements."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tree_sitter import Node

from realdiff.languages.node import grammar, naming
from realdiff.languages.node.grammar import CLASSES, DECLARATIONS, FIELDS, FUNCTIONS, TYPES, parts_of, unwrapped
from realdiff.languages.syntax.grammar import descendants, text_of
from realdiff.languages.syntax.outlining import Definition

WHOLE = "*"
_CONSTANTS = frozenset(
    "string number true false null undefined template_string unary_expression binary_expression regex".split()
)
_INERT = TYPES | {"comment", "empty_statement", "hash_bang_line", "ERROR"}


@dataclass(frozen=True)
class Import:
    local: str
    module: str
    imported: str
    definition: Definition


@dataclass
class Declarations:
    definitions: list[Definition] = field(default_factory=list)
    scaffolding: list[Node] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    """What may change while the file is loaded, or after."""
    nameless: set[str] = field(default_factory=set)
    """The values that make up its default export."""

    def add_statements(self, statements: Iterable[Node], prefix: str = "") -> None:
        for node in statements:
            if node.type != "ERROR":
                self.scaffolding.append(node)
            self._add(node, prefix)

    def _add(self, node: Node, prefix: str) -> None:
        kind = node.type
        if kind == "import_statement":
            self._add_imports(node)
        elif kind == "export_statement":
            self._add_export(node, prefix)
        elif kind in DECLARATIONS:
            for declarator in parts_of(node):
                self._add_variable(declarator, prefix, is_constant=grammar.has_token(node, "const"))
        elif kind in CLASSES:
            self._add_class(node, prefix)
            self.variables += [] if prefix else [text_of(node.child_by_field_name("name"))]
        elif kind == "enum_declaration":
            self._add_value(prefix + text_of(node.child_by_field_name("name")), node, is_shared=False)
        elif kind in ("internal_module", "module"):
            name = text_of(node.child_by_field_name("name"))
            self.add_statements(parts_of(node.child_by_field_name("body")), f"{prefix}{name}.")
        elif kind == "expression_statement" and parts_of(node)[0].type == "internal_module":
            self._add(parts_of(node)[0], prefix)
        elif kind == "expression_statement" and parts_of(node)[0].type == "assignment_expression":
            self._add_assignment(parts_of(node)[0], prefix)
        elif kind not in _INERT and kind not in FUNCTIONS:
            self._add_statement(node)

    def _add_statement(self, node: Node) -> None:
        self.definitions.append(Definition("statement", "", node))

    def _add_value(self, name: str, node: Node, is_shared: bool) -> None:
        self.definitions.append(Definition("value", name, node, is_shared=is_shared))

    def _add_import(self, local: str, module: str, imported: str, node: Node) -> None:
        definition = Definition("import", local, node, context=f"{module} {imported}")
        self.definitions.append(definition)
        self.imports.append(Import(local, module, imported, definition))

    def _add_imports(self, statement: Node) -> None:
        if grammar.has_token(statement, "type"):
            return
        source = next((node for node in descendants(statement) if node.type == "string"), None)
        module = grammar.string_in(source) or ""
        clause = next((node for node in parts_of(statement) if node.type.endswith("clause")), None)
        if clause is None:
            self._add_statement(statement)
        for part in parts_of(clause):
            if part.type == "identifier":
                self._add_import(text_of(part), module, WHOLE, part)
            elif part.type == "namespace_import":
                self._add_import(text_of(parts_of(part)[0]), module, WHOLE, part)
            elif part.type == "named_imports":
                self._add_specifiers(part, module)

    def _add_specifiers(self, clause: Node, module: str) -> None:
        for specifier in parts_of(clause):
            name, alias = (text_of(specifier.child_by_field_name(part)) for part in ("name", "alias"))
            if (module or alias) and not grammar.has_token(specifier, "type"):
                self._add_import(alias or name, module, WHOLE if name == naming.DEFAULT else name, specifier)

    def _add_export(self, statement: Node, prefix: str) -> None:
        declaration = statement.child_by_field_name("declaration")
        module = grammar.string_in(statement.child_by_field_name("source"))
        clause = next((node for node in parts_of(statement) if node.type == "export_clause"), None)
        if grammar.has_token(statement, "type"):
            return
        if declaration:
            self._add(declaration, prefix)
        elif clause:
            self._add_specifiers(clause, module or "")
        elif module is None and parts_of(statement):
            self._add_binding(naming.DEFAULT, statement, parts_of(statement)[-1])
        else:
            self._add_statement(statement)

    def _add_variable(self, declarator: Node, prefix: str, is_constant: bool) -> None:
        target, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
        names = list(grammar.bound_names(target))
        if (module := grammar.required_module(value)) is not None and target and value:
            for node in names:
                self._add_import(text_of(node), module, _imported_name(node, target, value), node)
            return
        content = unwrapped(value).type if value else ""
        can_change = not is_constant or content not in _CONSTANTS
        for name in map(text_of, names):
            self._add_binding(prefix + name, declarator, value, can_change)
            is_held = content not in FUNCTIONS and (can_change or content == "binary_expression")
            self.variables += [name] if is_held and not prefix else []

    def _add_assignment(self, assignment: Node, prefix: str) -> None:
        target, value = assignment.child_by_field_name("left"), assignment.child_by_field_name("right")
        name = naming.target_name(target)
        if "[" in name or "{" in name or name.startswith(("process.", "global", "window.")):
            self._add_statement(assignment)
        elif value and value.type == "identifier" and text_of(value) == name.rpartition(".")[2]:
            return
        else:
            self._add_binding(prefix + name, assignment, value, bool(value and value.type not in _CONSTANTS))
            owner = name.partition(".")[0]
            # Whoever is given the object sees what is put into it.
            if owner != name and value and unwrapped(value).type not in FUNCTIONS:
                self._add_value(prefix + owner, assignment, is_shared=True)

    def _add_binding(self, name: str, node: Node, value: Node | None, can_change: bool = True) -> None:
        value = value and unwrapped(value)
        if value and value.type in CLASSES:
            self._add_class(value, "")
        elif value and value.type == "object" and name == naming.DEFAULT:
            self._add_exported_entries(value)
        elif value is None or value.type not in FUNCTIONS:
            self.nameless |= {name} & {naming.DEFAULT}
            self._add_value(name, node, can_change)

    def _add_exported_entries(self, exports: Node) -> None:
        for entry in parts_of(exports):
            if entry.type == "pair":
                self.nameless.add(grammar.key_of(entry))
                self._add_binding(grammar.key_of(entry), entry, entry.child_by_field_name("value"))
            elif entry.type == "spread_element":
                self.nameless.add(naming.DEFAULT)
                self._add_value(naming.DEFAULT, entry, is_shared=False)

    def _add_class(self, node: Node, prefix: str) -> None:
        name, body = prefix + naming.name_of(node), parts_of(node.child_by_field_name("body"))
        fields = [part for part in body if part.type in FIELDS and not _holds_function(part)]
        initialised = [part for part in fields if part.child_by_field_name("value")]
        outer = node.parent.children_by_field_name("decorator") if node.parent else []
        self.definitions.append(
            Definition(
                "type",
                name,
                node,
                attached=outer,
                # Whoever makes one gets these, with no constructor to show it.
                context=" ".join("".join(text_of(part).split()) for part in initialised),
                header=[part for part in parts_of(node) if part.type == "class_heritage"],
                fields=sorted({*map(grammar.key_of, fields), *_assigned_fields(node)}),
            )
        )
        for part in fields:
            self._add_value(f"{name}.{grammar.key_of(part)}", part, grammar.has_token(part, "static"))
        for part in body:
            if part.type == "class_static_block":
                self._add_statement(part)


def _holds_function(definition: Node) -> bool:
    value = definition.child_by_field_name("value")
    return value is not None and unwrapped(value).type in FUNCTIONS


def _imported_name(name: Node, target: Node, value: Node) -> str:
    if name.parent and name.parent.type == "pair_pattern":
        return grammar.key_of(name.parent)
    if target.type != "identifier":
        return text_of(name)
    taken = text_of(unwrapped(value).child_by_field_name("property"))
    return WHOLE if taken in ("", naming.DEFAULT) else taken


def _assigned_fields(class_node: Node) -> Iterable[str]:
    for node in descendants(class_node):
        if node.type == "assignment_expression":
            target = node.child_by_field_name("left")
            if target and text_of(target.child_by_field_name("object")) == "this":
                yield text_of(target.child_by_field_name("property"))
        elif node.type.endswith("_parameter") and is_parameter_property(node):
            yield text_of(node.child_by_field_name("pattern"))


def is_parameter_property(parameter: Node) -> bool:
    return grammar.has_token(parameter, "accessibility_modifier") or grammar.has_token(parameter, "readonly")
