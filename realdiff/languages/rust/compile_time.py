"""Follows an edit through what the compiler works out, where no probe runs."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from realdiff.edits.model import Edits, Place
from realdiff.edits.source import last_name
from realdiff.languages.instrumented.product import Probe, Product
from realdiff.languages.rust.outliner import GENERATED
from realdiff.languages.rust.syntax import field, has_modifier
from realdiff.languages.syntax.grammar import descendants, text_of
from realdiff.languages.syntax.outlining import Definition

_FUNCTION = re.compile(r"\bfn\s+(\w+)")
_ARGUMENT = re.compile(r"(?<![\w'\"])[a-z]\w*")


def add_compile_time_edits(product: Product, edits: Edits) -> bool:
    """Marks what an edited `const fn` computes, what an edited macro call generates, and types made from a constant.

    Says whether any was new, as more may then follow from it.
    """
    count = len(edits.names)
    for name, places in [*_computed(product, edits), *_generated(product, edits), *_derived(product, edits)]:
        edits.names.setdefault(name, places)
        edits.changed_names.add(name)
    return len(edits.names) > count


def is_covered_by_its_macro(product: Product, call: Probe) -> bool:
    """Whether the project defines the macro, and any functions in it have probes there."""
    macro = _macro_of(product, call)
    return macro is not None and not _FUNCTION.search(macro.text)


def _values(product: Product, kind: str = "value") -> Iterator[Definition]:
    return (each for source in product.sources.values() for each in source.definitions if each.kind == kind)


def _derived(product: Product, edits: Edits) -> Iterator[tuple[str, list[Place]]]:
    """A constant or an alias in a type's attributes or fields is used by derived code, which anything may call."""
    edited = {last_name(each.name) for each in [*_values(product), *_values(product, "import")]} & edits.names.keys()
    for each in _values(product, "type") if edited else ():
        if each.node.type != "trait_item" and (used := sorted(each.words & edited)):
            edits.unbounded = edits.unbounded or f"{each.name} is made from {used[0]}"
            yield last_name(each.name), edits.names[used[0]]


def _macro_of(product: Product, call: Probe) -> Definition | None:
    name = last_name(call.member.name).removesuffix("!")
    macros = (each for each in _values(product) if each.node.type == "macro_definition")
    return next((each for each in macros if last_name(each.name) == name), None)


def _causes(probe: Probe, edits: Edits) -> list[Place]:
    if probe.name in edits.members:
        return [edits.members[probe.name]]
    return [place for word in sorted(probe.member.words & edits.names.keys()) for place in edits.names[word]]


def _computed(product: Product, edits: Edits) -> Iterator[tuple[str, list[Place]]]:
    functions = [probe for probe in product.probes if has_modifier(probe.member.node, "const")]
    affected = {probe: places for probe in functions if (places := _causes(probe, edits))}
    waiting = list(affected)
    while waiting:
        callee = waiting.pop()
        callers = [probe for probe in functions if probe not in affected and _calls(probe.member, callee)]
        affected |= dict.fromkeys(callers, affected[callee])
        waiting += callers
    if not affected:
        return
    for value in _values(product):
        if places := [place for probe in affected if _calls(value, probe) for place in affected[probe]]:
            yield last_name(value.name), places
    evaluated = {word for source in product.sources.values() for word in _evaluated_words(source.root)}
    for probe, places in affected.items():
        if (name := last_name(probe.name)) in evaluated:
            edits.unbounded = edits.unbounded or f"the compiler runs {probe.name}"
            yield name, places


def _evaluated_words(root: Node) -> Iterator[str]:
    """Those in a constant that has no name: a `const` block, an array's length, a discriminant or a type's argument."""
    for node in descendants(root):
        is_whole = node.type in ("const_block", "type_arguments")
        part = node if is_whole else field(node, "value" if node.type == "enum_variant" else "length")
        yield from (text_of(each) for each in descendants(part) if each.type == "identifier") if part else ()


def _calls(user: Definition, callee: Probe) -> bool:
    """Every type has a `new`, so that one must come with the name of its own."""
    *owners, name = callee.member.name.split(".")
    is_common = name == "new" and owners and owners[-1] not in user.words and "Self" not in user.words
    return name in user.words and not is_common


def _generated(product: Product, edits: Edits) -> Iterator[tuple[str, list[Place]]]:
    for call in (probe for probe in product.probes if probe.member.untraceable == GENERATED):
        if places := _causes(call, edits):
            macro = _macro_of(product, call)
            inner = [macro.text, *(each.text for each in macro.nested)] if macro else []
            # A macro that makes `fn $name` takes the name from the call.
            given = (
                _ARGUMENT.findall(call.member.text.partition("!")[2]) if any("fn $" in each for each in inner) else []
            )
            yield from ((name, places) for name in {*given, *_FUNCTION.findall(" ".join([call.member.text, *inner]))})
