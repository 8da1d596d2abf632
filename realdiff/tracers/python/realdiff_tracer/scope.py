"""Decides, once for each piece of code, whose it is and what part it plays in the comparison."""

import dis
import os
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from .nodes import identity
from .plan import Plan

PRODUCT, HARNESS, RUNNER, DEPENDENCY = "product", "harness", "runner", "dependency"
EDITED, ONE_SIDED, READER = "edited", "one-sided", "reader"

CO_OPTIMIZED, CO_VARARGS, CO_VARKEYWORDS, CO_GENERATOR, CO_COROUTINE, CO_ASYNC_GENERATOR = 1, 4, 8, 32, 128, 512
SNAPSHOT_LOCALS = sys.version_info < (3, 13)
_RUNNER_FILES = ("/_pytest/python.py", "/_pytest/runner.py", "/_pytest/fixtures.py", "/unittest/case.py")
_DYNAMIC_LOOKUP = frozenset(["getattr", "hasattr", "vars", "globals", "dir", "__dict__", "getmembers"])
_REBINDING = frozenset(["STORE_FAST", "DELETE_FAST", "STORE_DEREF", "DELETE_DEREF"])


class Code:
    """One code object that matters: the product's, a test's, the runner's or a changed dependency's."""

    def __init__(self, code: CodeType, owner: str, file: str) -> None:
        self.code, self.owner, self.file = code, owner, file
        self.name = ""
        self.role: str | None = None
        self.causes: tuple[str, ...] = ()
        self.in_edited_file = False
        self.is_member = False
        self.anonymous = code.co_name[0] == "<"
        self.enclosing = code.co_qualname.partition(".<locals>.<")[0]
        self.yields = bool(code.co_flags & (CO_GENERATOR | CO_ASYNC_GENERATOR))
        self.suspends = bool(code.co_flags & (CO_GENERATOR | CO_ASYNC_GENERATOR | CO_COROUTINE))
        self.names: frozenset[str] = frozenset()
        self.reads = self.names
        self.writable: frozenset[str] | None = None
        self.shared: list[Any] | None = None
        self.stateful = False
        self.events = self.runs = 0
        self.declared = False
        self.keywords = ""
        self._parameters: tuple[tuple[str, ...], frozenset[str]] | None = None

    def parameters(self) -> tuple[tuple[str, ...], frozenset[str]]:
        """The names of the inputs, captured variables last, and those that the body binds to something else."""
        if self._parameters is None:
            code = self.code
            count = code.co_argcount + code.co_kwonlyargcount
            count += bool(code.co_flags & CO_VARARGS) + bool(code.co_flags & CO_VARKEYWORDS)
            declared = tuple(name for name in code.co_varnames[:count] if name[0] != ".")
            captured = tuple(name for name in code.co_freevars if name != "__class__")
            self.keywords = code.co_varnames[count - 1] if code.co_flags & CO_VARKEYWORDS else ""
            names, rebound = declared + captured, frozenset([*_rebound(code), self.keywords]) & frozenset(declared)
            # Where the frame's variables are the dictionary that locals() gives, reading them would rewrite it.
            is_exposed = SNAPSHOT_LOCALS and not self.names.isdisjoint(("locals", "vars"))
            self._parameters = names, frozenset(names) if is_exposed else rebound
        return self._parameters


class Scope:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.codes: dict[int, Code] = {}
        self._files: dict[str, tuple[str | None, str]] = {}
        self._realpath, self._trees = os.path.abspath, plan.trees + "/"

    def relative(self, path: str) -> str | None:
        """The path within the repository. Reused bytecode may name another copy of the same side."""
        if not path.startswith(self._trees):
            return None
        parts = path[len(self._trees) :].split("/", 2)
        return parts[2] if len(parts) == 3 and parts[1] == "src" else None

    def is_copied(self, path: str) -> bool:
        """Whether a file of the user's own checkout is one that this side has a version of."""
        return os.path.isfile(self.plan.root + path[len(self.plan.origin) :])

    def owner_of(self, filename: str) -> tuple[str | None, str]:
        known = self._files.get(filename)
        if known is None:
            known = self._files[filename] = self._place(filename)
        return known

    def _place(self, filename: str) -> tuple[str | None, str]:
        if filename.startswith("<"):
            return None, ""
        path = self._realpath(filename)
        if "/site-packages/" in path:
            package = path.rpartition("/site-packages/")[2].partition("/")[0].removesuffix(".py")
            if package in self.plan.packages:
                return DEPENDENCY, package
        elif (file := self.relative(path)) and file.endswith(".py") and not file.startswith(".realdiff-site/"):
            return HARNESS if file in self.plan.harness else PRODUCT, file
        return RUNNER if path.endswith(_RUNNER_FILES) else None, ""

    def file_of(self, filename: str) -> str:
        owner, file = self.owner_of(filename)
        return file if owner in (PRODUCT, HARNESS) else ""

    def discover(self, code: CodeType, namespace: dict[str, Any]) -> Code | None:
        owner, file = self.owner_of(code.co_filename)
        if owner is None:
            return None
        found = self.codes[identity(code)] = Code(code, owner, file)
        if owner in (PRODUCT, HARNESS):
            found.names = found.reads = frozenset(_names(code))
            if self.plan.names or self.plan.reach:
                found.reads |= _reachable_by_string(found.names, namespace)
        if owner == HARNESS:
            # A test names its fixtures in its parameters.
            found.reads = found.reads.union(code.co_varnames[: code.co_argcount])
        if owner == PRODUCT:
            found.causes = self._changes_named(found, namespace)
            self._cast(found, namespace)
        return found

    def _changes_named(self, found: Code, namespace: dict[str, Any]) -> tuple[str, ...]:
        plan, names = self.plan, found.names
        # A function's own name stands for its defaults.
        read = (found.reads | {found.code.co_name}) & plan.names
        if found.file in plan.edited:
            read |= names.intersection(plan.edited[found.file]["names"])
        if plan.packages:
            read |= {package for name in names if (package := _package_of(namespace, name)) in plan.packages}
        return tuple(sorted(read))

    def _cast(self, found: Code, namespace: dict[str, Any]) -> None:
        plan, code = self.plan, found.code
        edits = plan.edited.get(found.file)
        found.in_edited_file = edits is not None
        is_script = code.co_name == "<module>" and namespace.get("__name__") == "__main__"
        if not (code.co_flags & CO_OPTIMIZED or is_script) or code.co_name.startswith(("<generic", "__annotate")):
            return
        qualname = code.co_qualname
        if qualname == "<lambda>" and edits is None:
            # One that is assigned to a global is a function like any other.
            functions = ((key, held) for key, held in list(namespace.items()) if type(held) is FunctionType)
            qualname = next((key for key, held in functions if held.__code__ is code), qualname)
            found.anonymous = qualname == "<lambda>"
        name = f"{found.file.removesuffix('.py').replace('/', '.')}::{qualname}"
        found.name = plan.aliases.get(name, name)
        found.is_member = found.file not in plan.excluded
        if edits is not None:
            line = code.co_firstlineno
            if is_script:
                found.role = EDITED
            elif found.anonymous:
                found.role = ONE_SIDED if any(first <= line <= last for first, last in edits["lines"]) else None
            else:
                found.role = edits["members"].get(code.co_qualname)
        if found.role:
            found.causes = (found.file,)
        elif found.causes:
            found.role = READER
        if found.role:
            # Both sides must follow the same fields, so an edited member takes the names from the plan.
            names = found.names if found.role == READER or edits is None else edits["uses"]
            owner = "_" + code.co_qualname.partition(".")[0].lstrip("_")
            found.writable = frozenset([*names, *(owner + name for name in names if name.startswith("__"))])


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if type(constant) is str and constant.isidentifier():
            yield constant
        elif type(constant) is CodeType and constant.co_name[0] == "<":
            yield from _names(constant)


def _reachable_by_string(names: frozenset[str], namespace: dict[str, Any]) -> set[str]:
    """A name that is looked up by a computed string could be any that the module or class holds.

    `name?` stands for asking whether an object has that field.
    """
    if names.isdisjoint(_DYNAMIC_LOOKUP):
        return set()
    holders = [each for each in map(namespace.get, names) if type(each) is type(os) or type(each) is type]
    spaces = [*map(vars, holders), *([namespace] if "globals" in names else [])]
    held = {name for space in spaces for name in list(space) if type(name) is str and not name.startswith("__")}
    return held | {f"{name}?" for name in names}


def _package_of(namespace: dict[str, Any], name: str) -> str:
    if name not in namespace:
        return name.partition(".")[0]
    held = namespace[name]
    cls = type(held)
    if cls is type(os):
        module = vars(held).get("__name__")
    elif cls is FunctionType or cls is type(len):
        module = held.__module__
    else:
        module = vars(type)["__dict__"].__get__(held if issubclass(cls, type) else cls).get("__module__")
    return module.partition(".")[0] if type(module) is str else ""


def _rebound(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in _REBINDING:
            yield instruction.argval
        elif instruction.opname == "STORE_FAST_STORE_FAST":
            yield from instruction.argval
        elif instruction.opname == "STORE_FAST_LOAD_FAST":
            yield instruction.argval[0]
