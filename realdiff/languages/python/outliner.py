"""Reduces Python source to an outline (see edits/outline.py).

It also runs as a script under the subject's interpreter, whose grammar may be newer than ours, so it uses the
standard library only.
"""

import ast
import hashlib
import json
import sys
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

Part = dict[str, Any]
Function = ast.FunctionDef | ast.AsyncFunctionDef
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_CHECKS = ("assert", "raises", "warns", "check", "approx")
_NOT_ON_IMPORT = ("TYPE_CHECKING", "__name__")
_INERT_DECORATORS = frozenset(
    "property setter deleter staticmethod classmethod abstractmethod overload override final cached_property "
    "cache lru_cache wraps contextmanager asynccontextmanager dataclass total_ordering fixture".split()
)


def outline(source: bytes) -> dict[str, Any]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
        outliner = _Outliner()
        outliner.visit_block(tree.body, "", "")
        return outliner.result(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return {"digest": _hash(repr(source)), "error": f"{type(error).__name__}: {error}"}


def _hash(*texts: str) -> str:
    return hashlib.blake2b("\0".join(texts).encode(errors="backslashreplace"), digest_size=10).hexdigest()


def _dump(node: Any, blank_names: bool = False) -> str:
    """Like ast.dump, but a nested function's body is its own affair."""
    if isinstance(node, list):
        return f"[{','.join(_dump(item, blank_names) for item in node)}]"
    if not isinstance(node, ast.AST):
        return repr(node)
    if isinstance(node, _FUNCTIONS):
        return f"def {node.name}{_dump([node.decorator_list, node.args])}"
    if blank_names and isinstance(node, ast.Name):
        return "name"
    fields = (getattr(node, name, None) for name in node._fields if name != "kind")
    return f"{type(node).__name__}({','.join(_dump(field, blank_names) for field in fields)})"


def _last_name(node: ast.AST) -> str:
    if isinstance(node, ast.Call):
        return _last_name(node.func)
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def _is_text(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _uses(nodes: Iterable[ast.AST]) -> set[str]:
    return {node.arg if isinstance(node, ast.arg) else _last_name(node) for node in nodes} - {""}


def _expected(node: ast.AST) -> str:
    """What an assertion compares with: neither the names in it, nor what it passes to the code under test."""
    if isinstance(node, ast.Compare):
        return f"{_subject(node.left)}{_dump(node.ops)}{_dump(node.comparators, blank_names=True)}"
    if isinstance(node, ast.BoolOp):
        return ",".join([_dump(node.op), *map(_expected, node.values)])
    if isinstance(node, ast.UnaryOp):
        return _dump(node.op) + _expected(node.operand)
    return _subject(node)


def _subject(node: ast.AST) -> str:
    return "call" if any(isinstance(each, ast.Call) for each in ast.walk(node)) else _dump(node, blank_names=True)


def _expectations(nodes: list[ast.AST]) -> tuple[list[str], set[str]]:
    """What a test's assertions expect, and the variables that serve as nothing but an expected value."""
    found: list[str] = []
    operands: list[ast.expr] = []
    passed: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Assert):
            operands += [part for each in ast.walk(node.test) if isinstance(each, ast.Compare) for part in _sides(each)]
            found.append(_expected(node.test))
        elif isinstance(node, ast.Call):
            name, arguments = _last_name(node), [*node.args, *(keyword.value for keyword in node.keywords)]
            if not name.startswith(_CHECKS):
                passed |= _uses(arguments)
            elif name.lower().removeprefix("assert").startswith(("raises", "warns")):
                found.append(_dump(node.args[:1]) + _dump([*node.args[1:2], *node.keywords], blank_names=True))
            elif arguments:
                found.append(name + _expected(arguments[0]) + _dump(arguments[1:], blank_names=True))
            operands += arguments if name.startswith(_CHECKS) else []
    compared = {operand.id for operand in operands if isinstance(operand, ast.Name)} - passed
    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    return found + [_subject(node.value) for node in assignments if _last_name(node.targets[0]) in compared], compared


def _sides(comparison: ast.Compare) -> list[ast.expr]:
    return [comparison.left, *comparison.comparators]


def _bound_names(target: ast.AST) -> Iterator[str]:
    """For `a.b[c] = ...`, both `a` and `b`: code that reads either sees the change."""
    while isinstance(target, ast.Attribute | ast.Subscript | ast.Starred):
        if isinstance(target, ast.Attribute):
            yield target.attr
        target = target.value
    if isinstance(target, ast.Name):
        yield target.id
    for element in getattr(target, "elts", ()):
        yield from _bound_names(element)


class _Outliner:
    def __init__(self) -> None:
        self.members: dict[str, Part] = {}
        self.names: dict[str, Part] = {}
        self.statements: list[Part] = []
        self.fields: dict[str, set[str]] = {}
        self.documentation: list[str] = []
        self.everything: list[str] = []

    def result(self, tree: ast.Module) -> dict[str, Any]:
        return {
            "digest": _hash(_dump(tree), *self.everything),
            "documentation": _hash(*self.documentation),
            "members": self.members,
            "names": self.names,
            "statements": self.statements,
            "fields": {owner: sorted(names) for owner, names in self.fields.items()},
        }

    def _add(self, table: dict[str, Part], name: str, kind: str, node: ast.stmt, text: str, **more: Any) -> None:
        first = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", ()))])
        part = {"digest": _hash(text), "line": first, "end": node.end_lineno, "kind": kind, **more}
        if earlier := table.get(name):
            # A name may be bound twice: overloads, a property's setter, the branches of an `if`.
            part |= {"digest": _hash(earlier["digest"], text), "line": earlier["line"]}
            part["uses"] = sorted({*earlier.get("uses", ()), *part.get("uses", ())})
        table[name] = part

    def visit_block(self, block: list[ast.stmt], prefix: str, condition: str) -> None:
        for node in block:
            if isinstance(node, _FUNCTIONS):
                self._function(node, prefix, condition)
            elif isinstance(node, ast.ClassDef):
                self._class(node, prefix, condition)
            elif _is_text(node):
                self.documentation.append(prefix + _dump(node))
            elif isinstance(node, ast.Import | ast.ImportFrom) and node.names[0].name != "*":
                self._import(node, prefix, condition)
            elif isinstance(node, ast.If) and _last_name(getattr(node.test, "left", node.test)) in _NOT_ON_IMPORT:
                self._definitions(node.body, prefix)
                self.visit_block(node.orelse, prefix, condition)
            elif hasattr(node, "body") and not isinstance(node, ast.With | ast.While | ast.For):
                self._branches(node, prefix, condition)
            elif not isinstance(node, ast.Pass):
                self._simple(node, prefix, condition)

    def _import(self, node: ast.Import | ast.ImportFrom, prefix: str, condition: str) -> None:
        origin = f"{getattr(node, 'level', 0)}{getattr(node, 'module', '')}"
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            self._add(self.names, prefix + name, "import", node, f"{condition}{origin} {alias.name}")

    def _branches(self, node: Any, prefix: str, condition: str) -> None:
        handlers = getattr(node, "handlers", [])
        condition += _dump([getattr(node, "test", None), *(handler.type for handler in handlers)])
        blocks = [node.body, *(handler.body for handler in handlers), node.orelse, getattr(node, "finalbody", [])]
        for number, block in enumerate(blocks):
            self.visit_block(block, prefix, f"{condition}{number}")

    def _simple(self, node: ast.stmt, prefix: str, condition: str) -> None:
        self._definitions([node], prefix)
        targets = getattr(node, "targets", None) or [getattr(node, "target", None) or getattr(node, "name", None)]
        names = [name for target in targets if target and not hasattr(node, "body") for name in _bound_names(target)]
        text, uses = condition + _dump(node), sorted(_uses(ast.walk(node)))
        for name in names:
            if name != "__slots__":
                self._add(self.names, prefix + name, "value", node, text, uses=uses, automatic=name == "pytestmark")
        if not names:
            self.statements.append(
                {"digest": _hash(text), "line": node.lineno, "end": node.end_lineno, "kind": "statement"}
            )

    def _definitions(self, nodes: Iterable[ast.AST], prefix: str) -> None:
        """Finds the functions and classes inside statements that are otherwise taken whole."""
        for node in nodes:
            if isinstance(node, _FUNCTIONS):
                self._member(node, prefix)
            elif isinstance(node, ast.ClassDef):
                self._definitions(node.body, f"{prefix}{node.name}.")
            elif not isinstance(node, ast.expr):
                self._definitions(ast.iter_child_nodes(node), prefix)

    def _function(self, node: Function, prefix: str, condition: str) -> None:
        self._member(node, prefix)
        if "overload" not in map(_last_name, node.decorator_list):
            text = f"{condition}def{_dump(node.decorator_list)}"
            self._add(self.names, prefix + node.name, "function", node, text, automatic=_may_register(node))

    def _member(self, node: Function, prefix: str) -> None:
        name, nodes = prefix + node.name, list(ast.walk(node))
        body = f"{type(node).__name__}{_dump([node.decorator_list, node.args, node.returns, node.body])}"
        self.everything.append(body)
        if _is_text(node.body[0]):
            self.documentation.append(name + _dump(node.body[0]))
        decorators = list(map(_last_name, node.decorator_list))
        is_test_code = any(isinstance(each, ast.Assert) for each in nodes) or "test" in name.lower()
        expectations, expected_names = _expectations(nodes) if is_test_code else ([], set())
        self._add(
            self.members,
            name,
            "member",
            node,
            body,
            body=_hash(body),
            header=_hash(_dump([node.decorator_list, node.args.defaults, node.args.kw_defaults])),
            signature=f"({', '.join(each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg))})",
            uses=sorted(_uses(nodes)),
            expectations=list(map(_hash, expectations)),
            expected_names=sorted(expected_names),
            fixture="fixture" in decorators,
            automatic="autouse" in _dump(node.decorator_list) or node.name.startswith(("pytest_", "setup_")),
        )
        self._definitions(node.body, f"{name}.<locals>.")

    def _class(self, node: ast.ClassDef, prefix: str, condition: str) -> None:
        name = prefix + node.name
        bases = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
        ancestry = _dump([bases, node.keywords])
        declarations = [each for each in node.body if not (isinstance(each, (*_FUNCTIONS, ast.Pass)) or _is_text(each))]
        # A decorator or a base class may build behavior out of the declarations, as dataclasses and enums do.
        built = _dump([each for each in declarations if "__slots__" not in _uses(ast.walk(each))])
        text = condition + ancestry + _dump(node.decorator_list) + (built if node.bases or node.decorator_list else "")
        automatic = bool(node.bases) or _may_register(node)
        self._add(self.names, name, "type", node, text, body=_hash(ancestry), automatic=automatic)
        self.fields.setdefault(name, set()).update(_fields(node, declarations))
        self.visit_block(node.body, f"{name}.", condition)


def _may_register(node: Function | ast.ClassDef) -> bool:
    return not _INERT_DECORATORS.issuperset(map(_last_name, node.decorator_list))


def _is_receiver(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id in ("self", "obj", "instance", "inst", "new", "this")


def _fields(node: ast.ClassDef, declarations: list[ast.stmt]) -> Iterator[str]:
    names = [
        each.target.id for each in declarations if isinstance(each, ast.AnnAssign) and isinstance(each.target, ast.Name)
    ]
    for each in ast.walk(node):
        if isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store) and _is_receiver(each.value):
            names.append(each.attr)
        elif isinstance(each, ast.Assign) and _last_name(each.targets[0]) == "__slots__":
            names += [str(slot.value) for slot in ast.walk(each.value) if isinstance(slot, ast.Constant)]
        elif (
            isinstance(each, ast.Assign)
            and each in declarations
            and _last_name(each.value) in ("ib", "field", "attrib")
        ):
            names.append(_last_name(each.targets[0]))
    for name in names:
        is_private = name.startswith("__") and not name.endswith("__")
        yield f"_{node.name.lstrip('_')}{name}" if is_private else name


if __name__ == "__main__":
    json.dump([outline(source.encode("latin-1")) for source in json.load(sys.stdin)], sys.stdout)
