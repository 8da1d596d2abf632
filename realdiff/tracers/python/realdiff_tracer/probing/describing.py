"""Says how a function is called, and which constants it holds."""

import dis
import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .constructions import CONSTRUCTORS
from .hints import hints_of, is_closed
from .naming import attribute_name, codes_in, functions_in, import_file, is_public, is_within, locate
from .recipes import Recipes, initialiser_of, parameters_of

_MOST_METHODS, _MOST_CONSTANTS, _LONGEST_CONSTANT = 12, 64, 200
_CLOCKS = frozenset(["today", "now", "utcnow"])
_NAME_LOADS = ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_NAME")


class Describer:
    def __init__(self, root: str, recipes: Recipes) -> None:
        self._root, self._recipes = root, recipes
        self.hints: dict[tuple[str, str], Any] = {}
        """By callee and parameter."""
        self.functions: dict[str, FunctionType] = {}

    def contents(self, file: str, qualname: str) -> dict[str, Any]:
        """The lines that can run, and the constants by line. It works for local functions too."""
        module = import_file(path := f"{self._root}/{file}")
        with open(path, "rb") as source:
            codes = [code for code in codes_in(compile(source.read(), path, "exec")) if is_within(code, qualname)]
        owner = locate(vars(module), qualname.partition(".<locals>")[0])[0]
        spaces = [vars(module), *map(vars, owner.__mro__[:-1] if owner else ())]
        constants = [found for code in codes for found in _constants(code, spaces)]
        return {
            "lines": sorted({line for code in codes for line in _lines_of(code)}),
            "reads_date": any(not _CLOCKS.isdisjoint(code.co_names) for code in codes),
            "constants": [[line, recipe] for line, each in constants if (recipe := self._recipes.of(each))],
        }

    def doors(self, file: str, qualname: str) -> list[dict[str, Any]]:
        """The ways to call it: none for a local function, and two for a property with a setter."""
        module = import_file(path := f"{self._root}/{file}")
        owner, held = locate(vars(module), qualname)
        own = [each for each in functions_in(held) if each.__code__.co_filename == path]
        own = list(dict.fromkeys(each for each in own if each.__code__.co_qualname == qualname))
        if not own:
            return []
        member = f"{file}::{qualname}"
        if owner is None:
            inner = ".callback" if getattr(held, "callback", None) in own else ""
            return [self._door(member, "function", f"{module.__name__}:{qualname}{inner}", own[0], is_bound=False)]
        home = f"{module.__name__}:{qualname.rpartition('.')[0]}"
        reference = f"{home}.{attribute_name(qualname)}"
        if own[0].__name__ in (*CONSTRUCTORS, "__post_init__"):
            self.functions[f"{member} constructor"] = own[0]
            return [{"member": member, "form": "constructor", "signature": self._constructor(home, owner)}]
        if isinstance(held, staticmethod | classmethod):
            return [self._door(member, "function", reference, own[0], is_bound=isinstance(held, classmethod))]
        forms = {"method": own[0]}
        if isinstance(held, property | cached_property) or not (callable(held) or hasattr(held, "dispatcher")):
            forms = {("getter", "setter")[each.__code__.co_argcount > 1]: each for each in own}
        receiver = {"owner": self._constructor(home, owner), "methods": self._methods(owner)}
        return [self._door(member, form, reference, each, is_bound=True) | receiver for form, each in forms.items()]

    def _door(self, member: str, form: str, callee: str, function: FunctionType, is_bound: bool) -> dict[str, Any]:
        self.functions[f"{member} {form}"] = function
        signature = self._signature(callee, parameters_of(function, is_bound), function)
        return {"member": member, "form": form, "signature": signature}

    def _constructor(self, reference: str, cls: type) -> dict[str, Any]:
        try:
            parameters = parameters_of(cls)
        except ValueError:  # It is that of a built-in type.
            parameters = []
        return self._signature(reference, parameters, initialiser_of(cls))

    def _methods(self, cls: type) -> list[dict[str, Any]]:
        """Those that may bring a receiver into another state."""
        found = [
            self._signature(name, parameters_of(held, is_bound=True), held)
            for name, held in vars(cls).items()
            if type(held) is FunctionType
            and (name == "__setitem__" or (is_public(name) and not name.endswith("__")))
            and not inspect.iscoroutinefunction(held)
        ]
        return found[:_MOST_METHODS]

    def _signature(self, callee: str, parameters: list[inspect.Parameter], function: Any) -> dict[str, Any]:
        hints = hints_of(function)
        described = []
        for each in parameters:
            hint = hints.get(each.name, None if isinstance(each.annotation, str) else each.annotation)
            if is_hinted := not any(hint is nothing for nothing in (None, each.empty, Any, object)):
                self.hints[callee, each.name] = hint
            has_default = each.default is not each.empty
            described.append(
                {
                    "name": each.name,
                    "kind": each.kind.name.lower(),
                    "is_optional": has_default or each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD),
                    "default": self._recipes.of(each.default) if has_default else None,
                    "is_hinted": is_hinted,
                    "is_closed": is_hinted and is_closed(hint),
                }
            )
        return {"callee": callee, "parameters": described}


def _lines_of(code: CodeType) -> set[int]:
    """What comes before the first RESUME is the definition, which raises no line event."""
    steps = list(dis.get_instructions(code))
    start = next((place for place, step in enumerate(steps) if step.opname == "RESUME"), 0)
    return {step.positions.lineno for step in steps[start + 1 :] if step.positions and step.positions.lineno}


def _constants(code: CodeType, spaces: list[Any]) -> Iterator[tuple[int, Any]]:
    """Its literals, and the plain values of the globals and class attributes that it names."""
    last: Any = None
    for step in dis.get_instructions(code):
        held = None
        if step.opname in ("LOAD_CONST", "RETURN_CONST", "LOAD_SMALL_INT"):
            held = step.argval
        elif step.opname in _NAME_LOADS:
            nearer = [vars(last)] if isinstance(last, ModuleType | type) else []
            held = next((space[step.argval] for space in [*nearer, *spaces] if step.argval in space), None)
        last = held
        for atom in _atoms(held):
            yield (step.positions and step.positions.lineno) or 0, atom


def _atoms(value: Any, depth: int = 3) -> Iterator[Any]:
    cls = type(value)
    if cls in (int, float) or (cls in (str, bytes) and len(value) <= _LONGEST_CONSTANT):
        yield value
    elif cls.__name__ == "Decimal":
        yield float(value)
    elif cls.__name__ == "timedelta":
        yield from (value.days, int(value.total_seconds()))
    elif cls is re.Pattern and isinstance(value.pattern, str):
        literals = re.findall(r"[^\W\d]+|\d+|[^\w\s()\[\]{}?*+|^$\\]", re.sub(r"\\\w", " ", value.pattern))
        yield from (int(each) if each.isdecimal() else each for each in literals[:_MOST_CONSTANTS])
    elif depth and cls in (tuple, list, set, frozenset, dict):
        items = sorted(value, key=repr) if cls in (set, frozenset) else list(value.items() if cls is dict else value)
        for item in items[:_MOST_CONSTANTS]:
            yield from _atoms(item, depth - 1)
