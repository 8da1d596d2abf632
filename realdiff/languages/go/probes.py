"""Puts probes into Go source. tracers/go/tracer/probes.go is what they call."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from tree_sitter import Node

from realdiff.languages.go.captures import captured_by
from realdiff.languages.go.grammar import ancestors, elements, field_text, names_in, parameter_names, with_unix_lines
from realdiff.languages.go.sites import Function
from realdiff.languages.go.standard_library import TRACER
from realdiff.languages.syntax.grammar import text_of
from realdiff.languages.syntax.outlining import Source
from realdiff.languages.syntax.splicing import Splice, after, around, before, inside, instead_of, spliced

_PACKAGE = "_realdiff"
_FRAME = "_realdiffFrame"
_CONCRETE = re.compile(r"(\*|\[|\.\.\.|<-|(map|chan|func|struct)\b)|(bool|string|error|byte|rune|u?int\d*|float\d+)$")


def with_probes(file: str, content: bytes, source: Source, functions: Iterable[Function]) -> bytes | None:
    """Gives each function its probe, and registers the file's variables. None if it has neither."""
    splices = [splice for function in functions for splice in _probe(function)]
    variables = [each.name for each in source.definitions if each.is_shared]
    clause = next((node for node in source.root.named_children if node.type == "package_clause"), None)
    if clause is None or not (splices or variables):
        return None
    probed = spliced(with_unix_lines(content), [after(clause, f'; import {_PACKAGE} "{TRACER}"'), *splices])
    pointers = "".join(f", &{name}" for name in variables)
    sharing = f"\nvar _ = {_PACKAGE}.Share({_quoted(file)}, {_quoted(' '.join(variables))}{pointers})\n"
    return probed + sharing.encode() * bool(variables)


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _probe(probed: Function) -> Iterator[Splice]:
    """The body is neither wrapped nor moved, so `recover`, `return` and the stack are as they were."""
    function = probed.node
    body = function.child_by_field_name("body")
    assert body is not None
    results, naming = _named_results(function)
    yield from naming
    # The body may assign to a parameter. What it leaves in the original is the outcome.
    parameters = _parameters(function)
    copies = [f"_realdiff{position}" for position in range(len(parameters))]
    captures = captured_by(function)
    names = _quoted(" ".join([*parameters, *captures]))
    inputs = dict(zip(copies, parameters.values(), strict=True)) | dict.fromkeys(captures, "")
    leaving = _call("Out", [names, str(len(results))], results | inputs)
    statements = [
        f"{_FRAME} := {_PACKAGE}.Enter({probed.slot}, {probed.place})",
        *(f"{copy} := {name}" for copy, name in zip(copies, parameters, strict=True)),
        f"if {_FRAME}.Asks() {{ {_call('In', [names], inputs)} }}",
        f"defer func() {{ if {_FRAME}.Leave() {{ {leaving} }} }}()",
        *_yield_probe(function),
    ]
    yield from inside(body, "".join(f"{each};" for each in statements))


def _call(method: str, arguments: list[str], variables: dict[str, str]) -> str:
    """Each variable comes with its declared type. Only a pointer shows whether a named one is an interface."""
    copying, passed = "", list(arguments)
    for name, declared_type in variables.items():
        if declared_type and not _CONCRETE.match(declared_type):
            # Its own address would move it to the heap in every call.
            copying += f"_realdiffCopy{len(passed)} := {name}; "
            passed.append(f"&_realdiffCopy{len(passed)}")
        else:
            passed.append(name)
    return f"{copying}{_FRAME}.{method}({', '.join(passed)})"


def _declared_type(declaration: Node) -> str:
    return field_text(declaration, "type") if declaration.type == "parameter_declaration" else "..."


def _parameters(function: Node) -> dict[str, str]:
    """Each with its declared type. A receiver is never an interface, so its type does not matter."""
    declarations = elements(function.child_by_field_name("parameters"))
    named = {text_of(name): _declared_type(each) for each in declarations for name in names_in(each)}
    named.pop("_", None)
    return dict.fromkeys(parameter_names(function, "receiver"), "") | named


def _names_or_none(declaration: Node) -> list[Node | None]:
    return [*names_in(declaration)] or [None]


def _named_results(function: Node) -> tuple[dict[str, str], list[Splice]]:
    """The name and type of each result, and the splices that give a name to those without one."""
    result = function.child_by_field_name("result")
    if result and result.type != "parameter_list":
        return {"_realdiffResult": text_of(result)}, around(result, "(_realdiffResult ", ")")
    results: dict[str, str] = {}
    splices = []
    for declaration in elements(result):
        for name in _names_or_none(declaration):
            given = text_of(name) if name and text_of(name) != "_" else f"_realdiffResult{len(results)}"
            if name is None:
                splices.append(before(declaration, f"{given} "))
            elif given != text_of(name):
                splices.append(instead_of(name, given))
            results[given] = _declared_type(declaration)
    return results, splices


def _yield_probe(function: Node) -> list[str]:
    """An iterator returns nothing. Its outcome is what it passes to `yield`."""
    declarations = elements(function.child_by_field_name("parameters"))
    callback = declarations[0].child_by_field_name("type") if len(declarations) == 1 else None
    if callback is None or field_text(callback, "result") != "bool" or function.child_by_field_name("result"):
        return []
    name = "".join(parameter_names(function, "parameters"))
    is_returned = [each.type for each in islice(ancestors(function), 2)] == ["expression_list", "return_statement"]
    # Any other callback may be a predicate, whose arguments are the member's own affair.
    if len(names_in(declarations[0])) != 1 or not (name == "yield" or (name and is_returned)):
        return []
    items = elements(callback.child_by_field_name("parameters"))
    types = [field_text(item, "type") for item in items for _ in _names_or_none(item)]
    if "\n" in "".join(types):
        return []
    names = [f"_realdiffItem{position}" for position in range(len(types))]
    declared, passed = ", ".join(map(" ".join, zip(names, types, strict=True))), ", ".join(names)
    yielding = _call("Yield", [], dict(zip(names, types, strict=True)))
    body = f"{yielding}; return {_FRAME}.Continues(_realdiffYield({passed}))"
    return [f"_realdiffYield := {name}", f"{name} = func({declared}) bool {{ {body} }}"]
