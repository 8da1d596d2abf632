"""Finds the package-level variables that a function may change. Their values show whether it did."""

import posixpath
import re

from tree_sitter import Node

from realdiff.engine.difference import is_cache
from realdiff.languages.go.grammar import ancestors, field_text, find_all
from realdiff.languages.instrumented.product import Probe, Product
from realdiff.languages.syntax.grammar import text_of

_PATHS = ("selector_expression", "index_expression", "slice_expression", "parenthesized_expression")
_READS = ("binary_expression", "range_clause", "if_statement", "expression_switch_statement", "index_expression")


def written_by(function: Node, probe: Probe, product: Product) -> list[str]:
    """Each as `file::name`. The function is the probe's member, or a literal inside it."""
    names = {name for name in probe.member.words if name in product.shared and not is_cache(name)}
    if not names:
        return []
    source, folder, found = text_of(function), posixpath.dirname(probe.file), set()
    for use in [*find_all(function, "identifier"), *find_all(function, "field_identifier")]:
        name, is_qualified = text_of(use), use.type == "field_identifier"
        if name in names and _may_write(use.parent if is_qualified else use) and not _is_memo(name, source):
            files = (file for file, _ in product.shared[name] if (posixpath.dirname(file) != folder) == is_qualified)
            found |= {f"{file}::{name}" for file in files if name[0].isupper() or not is_qualified}
    return sorted(found)


def _may_write(use: Node | None) -> bool:
    """False where the variable is plainly only read, or is set up once."""
    if use is None or any(_is_once(each) for each in ancestors(use)):
        return False
    is_indexed = False
    while (above := use.parent) and above.type in _PATHS and above.named_children[0] == use:
        use, is_indexed = above, above.type == "index_expression"
    if above is None or above.type in _READS:
        return False
    statement = above.parent
    if above.type == "argument_list" and statement:
        return field_text(statement, "function") not in ("len", "cap")
    is_assigned = statement is not None and statement.child_by_field_name("left") == above
    # An element may be a pointer, but in a return statement nothing more is done with it.
    return is_assigned or not (is_indexed and statement and statement.type == "return_statement")


def _is_once(node: Node) -> bool:
    return node.type == "call_expression" and bool(re.search(r"(?i)once\w*\.Do$", field_text(node, "function")))


def _is_memo(name: str, source: str) -> bool:
    """Whether the function returns what it finds there, and only otherwise stores anything."""
    looks_first = rf"\b(?!_)(\w+), (\w+) := {name}(\[.*\]|\.Load\(.*\))[;\s]+(if )?\2 \{{\s*return \1\b"
    starts_empty = rf"if {name} == nil \{{\s*{name} = [^\n]*\s*\}}\s*return {name}\s"
    return bool(re.search(looks_first, source) or re.search(starts_empty, source))
