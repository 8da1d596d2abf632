"""Puts probes into Go source. tracers/go/tracer/probes.go is what they call."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from realdiff.languages.go.captures import captured_by
from realdiff.languages.go.grammar import elements, field_text, names_in
from realdiff.languages.go.standard_library import TRACER
from realdiff.languages.syntax.grammar import text_of
from realdiff.languages.syntax.outlining import Source
from realdiff.languages.syntax.splicing import Splice, after, around, before, inside, instead_of, spliced

_PACKAGE = "_realdiff"
_FRAME = "_realdiffFrame"
_DYNAMIC_TYPES = ("any", "interface{}")


def with_probes(file: str, content: bytes, source: Source, functions: Iterable[tuple[int, Node]]) -> bytes | None:
    """Gives each function the probe with its number, and registers the file's variables. None if it has neither."""
    splices = [splice for number, function in functions for splice in _probe(number, function)]
    variables = [each.name for each in source.definitions if each.is_shared]
    clause = next((node for node in source.root.named_children if node.type == "package_clause"), None)
    if clause is None or not (splices or variables):
        return None
    probed = spliced(content, [after(clause, f'; import {_PACKAGE} "{TRACER}"'), *splices])
    pointers = "".join(f", &{name}" for name in variables)
    sharing = f"\nvar _ = {_PACKAGE}.Share({_quoted(file)}, {_quoted(' '.join(variables))}{pointers})\n"
    return probed + sharing.encode() * bool(variables)


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _probe(number: int, function: Node) -> Iterator[Splice]:
    """The body is neither wrapped nor moved, so `recover`, `return` and the stack are as they were."""
    body = function.child_by_field_name("body")
    assert body is not None
    results, naming = _named_results(function)
    yield from naming
    # The body may assign to a parameter. What it leaves in the original is the outcome.
    parameters = _parameters(function)
    copies = [f"_realdiff{position}" for position in range(len(parameters))]
    captures = captured_by(function) if function.type == "func_literal" else []
    names = _quoted(" ".join([*parameters, *captures]))
    inputs = [*map(_passed, copies, parameters.values()), *captures]
    statements = [
        f"{_FRAME} := {_PACKAGE}.Enter({number})",
        *(f"{copy} := {name}" for copy, name in zip(copies, parameters, strict=True)),
        f"if {_FRAME}.Asks() {{ {_FRAME}.In({', '.join([names, *inputs])}) }}",
        f"defer func() {{ if {_FRAME}.Leave() {{ {_FRAME}.Out({', '.join([names, str(len(results)), *results, *inputs])}) }} }}()",
        *_yield_probe(function),
    ]
    yield from inside(body, "".join(f"{each};" for each in statements))


def _passed(name: str, declared_type: str) -> str:
    return f"{_PACKAGE}.Dynamic{{Value: {name}}}" if declared_type in _DYNAMIC_TYPES else name


def _declared_type(declaration: Node) -> str:
    return field_text(declaration, "type") if declaration.type == "parameter_declaration" else "..."


def _parameters(function: Node) -> dict[str, str]:
    lists = (function.child_by_field_name(field) for field in ("receiver", "parameters"))
    declarations = [each for found in lists for each in elements(found)]
    named = {text_of(name): _declared_type(each) for each in declarations for name in names_in(each)}
    return {name: declared_type for name, declared_type in named.items() if name != "_"}


def _named_results(function: Node) -> tuple[list[str], list[Splice]]:
    """How to pass each result, and the splices that give a name to those without one."""
    result = function.child_by_field_name("result")
    if result and result.type != "parameter_list":
        return [_passed("_realdiffResult", text_of(result))], around(result, "(_realdiffResult ", ")")
    passed: list[str] = []
    splices = []
    for declaration in elements(result):
        for name in names_in(declaration) or [None]:
            given = text_of(name) if name and text_of(name) != "_" else f"_realdiffResult{len(passed)}"
            if name is None:
                splices.append(before(declaration, f"{given} "))
            elif given != text_of(name):
                splices.append(instead_of(name, given))
            passed.append(_passed(given, _declared_type(declaration)))
    return passed, splices


def _yield_probe(function: Node) -> list[str]:
    """An iterator returns nothing. Its outcome is what it passes to `yield`."""
    declarations = elements(function.child_by_field_name("parameters"))
    callback = declarations[0].child_by_field_name("type") if len(declarations) == 1 else None
    if callback is None or list(_parameters(function))[-1:] != ["yield"] or field_text(callback, "result") != "bool":
        return []
    items = elements(callback.child_by_field_name("parameters"))
    types = [field_text(item, "type") for item in items for _ in names_in(item) or [None]]
    if "\n" in "".join(types):
        return []
    names = [f"_realdiffItem{position}" for position in range(len(types))]
    declared, passed = ", ".join(map(" ".join, zip(names, types, strict=True))), ", ".join(names)
    body = f"{_FRAME}.Yield({passed}); return {_FRAME}.Continues(_realdiffYield({passed}))"
    return ["_realdiffYield := yield", f"yield = func({declared}) bool {{ {body} }}"]
