"""Small seeded edits to a Python project: in a function, in a constant, or in a data file."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

KINDS = {"function": 5, "constant": 3, "data": 2}
"""With how often each is drawn."""
_SWAPS = {ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.Lt: ast.LtE, ast.GtE: ast.Gt, ast.Gt: ast.GtE, ast.In: ast.NotIn}
_SWAPS |= {ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.Add: ast.Sub, ast.Sub: ast.Add, ast.And: ast.Or, ast.Or: ast.And}


@dataclass(frozen=True)
class Mutation:
    kind: str
    file: Path
    line: int
    content: bytes


def draw(random: Random, sources: list[Path], data: list[Path]) -> Mutation:
    while True:
        (kind,) = random.choices(list(KINDS), list(KINDS.values()))
        if kind == "data" and data:
            file = random.choice(data)
            content = file.read_bytes()
            if words := list(re.finditer(rb"[A-Za-z0-9]+", content)):
                word = random.choice(words)
                spoiled = content[: word.start()] + (b"7" if word[0].isdigit() else b"x") + content[word.start() :]
                return Mutation(kind, file, content.count(b"\n", 0, word.start()) + 1, spoiled)
        elif kind != "data":
            (file,) = random.choices(sources, [source.stat().st_size ** 0.5 + 1 for source in sources])
            content = file.read_bytes()
            if places := [place for place in _places(ast.parse(content), "constant") if place[0] == kind]:
                _, node, text = random.choice(places)
                lines = content.splitlines(keepends=True)
                start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
                end = sum(map(len, lines[: node.end_lineno - 1])) + node.end_col_offset
                return Mutation(kind, file, node.lineno, content[:start] + f"({text})".encode() + content[end:])


def _places(parent: ast.AST, kind: str) -> Iterator[tuple[str, ast.expr, str]]:
    for node in ast.iter_child_nodes(parent):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_docstring or isinstance(node, ast.JoinedStr | ast.pattern):
            continue
        if text := _mutated(node):
            yield kind, node, text
        yield from _places(node, "function" if isinstance(node, ast.FunctionDef) else kind)


def _mutated(node: ast.AST) -> str | None:
    match node:
        case ast.Constant(value=bool(value)):
            return repr(not value)
        case ast.Constant(value=int(value) | float(value)):
            return repr(value + 1)
        case ast.Constant(value=str(value)):
            return repr(f"x{value}")
        case ast.Compare(ops=[operator]) if type(operator) in _SWAPS:
            return ast.unparse(ast.Compare(node.left, [_SWAPS[type(operator)]()], node.comparators))
        case ast.BinOp(op=operator) if type(operator) in _SWAPS:
            return ast.unparse(ast.BinOp(node.left, _SWAPS[type(operator)](), node.right))
        case ast.BoolOp(op=operator):
            return ast.unparse(ast.BoolOp(_SWAPS[type(operator)](), node.values))
    return None
