"""Follows an edit through what the compiler works out, where no probe runs."""

import re
from collections.abc import Iterator

from realdiff.edits.model import Edits, Place
from realdiff.edits.source import last_name
from realdiff.languages.instrumented.product import Probe, Product
from realdiff.languages.rust.outliner import GENERATED
from realdiff.languages.rust.syntax import has_modifier
from realdiff.languages.syntax.outlining import Definition

_FUNCTION = re.compile(r"\bfn\s+(\w+)")
_ARGUMENT = re.compile(r"(?<![\w'\"])[a-z]\w*")


def add_compile_time_edits(product: Product, edits: Edits) -> bool:
    """Marks the constants that an edited `const fn` computes, and the functions that an edited macro call generates.

    Says whether any was new, as more may then follow from it.
    """
    count = len(edits.names)
    for name, places in [*_computed(product, edits), *_generated(product, edits)]:
        edits.names.setdefault(name, places)
        edits.changed_names.add(name)
    return len(edits.names) > count


def is_covered_by_its_macro(product: Product, call: Probe) -> bool:
    """Whether the project defines the macro, and any functions in it have probes there."""
    macro = _macro_of(product, call)
    return macro is not None and not _FUNCTION.search(macro.text)


def _values(product: Product) -> Iterator[Definition]:
    return (each for source in product.sources.values() for each in source.definitions if each.kind == "value")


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
    for value in _values(product) if affected else ():
        if places := [place for probe in affected if _calls(value, probe) for place in affected[probe]]:
            yield last_name(value.name), places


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
