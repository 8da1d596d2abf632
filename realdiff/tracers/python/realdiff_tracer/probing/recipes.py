"""Turns a value into a recipe: how to make it again from literals, names and calls. See realdiff/probe/terms.py.

An object is made by its own constructor and never from copied fields, since each side may store it in its own way.
"""

import enum
import inspect
import sys
from collections.abc import Container, Mapping
from types import FunctionType
from typing import Any

from ..scope import HARNESS, Scope
from .hints import Recipe, hints_of, restricted
from .naming import reference_to
from .standard_values import construction_of, lambda_source

Parameter = inspect.Parameter
_MOST_NODES, _LONGEST_TEXT, _MOST_BITS = 400, 4_000, 1_000
_COLLECTIONS: dict[type, str] = {list: "list", tuple: "tuple", set: "set"}


class NoRecipeError(Exception):
    pass


def parameters_of(function: Any, is_bound: bool = False) -> list[Parameter]:
    return list(inspect.signature(function).parameters.values())[is_bound:]


def initialiser_of(cls: type) -> Any:
    """The Python function that takes the arguments of a call of the class, if there is one."""
    methods = (vars(base).get(name) for base in cls.__mro__ for name in ("__init__", "__new__"))
    functions = (getattr(method, "__func__", method) for method in methods)
    return next((function for function in functions if type(function) is FunctionType), None)


class Recipes:
    def __init__(self, scope: Scope, registered: Container[Any] = ()) -> None:
        self._scope, self._registered = scope, registered
        self.made: dict[int, tuple[Any, Recipe, list[Recipe]]] = {}
        """The objects that were seen being constructed, each with that call and the methods called on it since."""
        self._hints: dict[Any, dict[str, Any]] = {}
        self._left = 0

    def of(self, value: Any) -> Recipe | None:
        self._left = _MOST_NODES
        try:
            return self._recipe(value)
        except Exception:
            return None

    def arguments(self, function: Any, parameters: list[Parameter], values: Mapping[str, Any]) -> list[Recipe]:
        """Those that differ from their defaults and have a recipe."""
        found = []
        for parameter in parameters:
            self._left = _MOST_NODES
            try:
                found += self._argument(function, parameter, values, by_position=False)
            except Exception:
                continue
        return found

    def call(self, kind: str, callee: str, function: Any, values: Mapping[str, Any]) -> Recipe | None:
        """A constructor's or a method's call, unless one of its arguments has no recipe."""
        self._left = _MOST_NODES
        try:
            return [kind, callee, self._all_arguments(function, parameters_of(function, is_bound=True), values)]
        except Exception:
            return None

    def _all_arguments(self, function: Any, parameters: list[Parameter], values: Mapping[str, Any]) -> list[Recipe]:
        has_more = any(each.kind is each.VAR_POSITIONAL and values.get(each.name) for each in parameters)
        return [argument for each in parameters for argument in self._argument(function, each, values, has_more)]

    def _argument(
        self, function: Any, parameter: Parameter, values: Mapping[str, Any], by_position: bool
    ) -> list[Recipe]:
        name, kind = parameter.name, parameter.kind
        if kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD):
            if not values.get(name):
                return []
            is_star = kind is Parameter.VAR_POSITIONAL
            return [["star" if is_star else "stars", name, [self._recipe((list if is_star else dict)(values[name]))]]]
        by_position = kind is Parameter.POSITIONAL_ONLY or (by_position and kind is not Parameter.KEYWORD_ONLY)
        if values[name] is parameter.default and not by_position:
            return []
        if function not in self._hints:
            self._hints[function] = hints_of(function)
        recipe = restricted(self._recipe(values[name]), self._hints[function].get(name), self._registered)
        return [["positional" if by_position else "keyword", name, [recipe]]]

    def _recipe(self, value: Any) -> Recipe:
        cls = type(value)
        self._left -= 1
        is_huge = len(value) > _LONGEST_TEXT if cls in (str, bytes) else cls is int and value.bit_length() > _MOST_BITS
        if self._left < 0 or is_huge:
            raise NoRecipeError
        if value is None or cls in (bool, int, float, str):
            return ["atom", value, []]
        if cls is bytes:
            return ["bytes", value.decode("latin-1"), []]
        if cls in _COLLECTIONS:
            parts = list(map(self._recipe, value))
            return [_COLLECTIONS[cls], None, sorted(parts, key=repr) if cls is set else parts]
        if cls is dict:
            return ["dict", None, [["pair", None, list(map(self._recipe, pair))] for pair in value.items()]]
        return self._named(value) or self._constructed(value)

    def name_of(self, value: Any) -> str | None:
        """The tests' own classes and functions have none, as the change may have edited them."""
        reference = reference_to(value)
        file = getattr(sys.modules.get(reference.partition(":")[0]), "__file__", None) if reference else None
        return None if file and self._scope.owner_of(file)[0] is HARNESS else reference

    def _named(self, value: Any) -> Recipe | None:
        if isinstance(value, enum.Enum) and (owner := self.name_of(type(value))) and str(value.name).isidentifier():
            return ["name", f"{owner}.{value.name}", []]
        if callable(value) and (reference := self.name_of(value)):
            return ["name", reference, []]
        if type(value) is FunctionType and (source := lambda_source(value)):
            return ["code", source, []]
        return None

    def _constructed(self, value: Any) -> Recipe:
        if known := construction_of(value):
            if isinstance(known, str):
                return ["name", known, []]
            callee, arguments, keywords = known
            parts = [["positional", str(place), [self._recipe(each)]] for place, each in enumerate(arguments)]
            return ["call", callee, parts + [["keyword", key, [self._recipe(each)]] for key, each in keywords.items()]]
        if id(value) in self.made:
            _, call, steps = self.made[id(value)]
            self._left -= len(repr([call, steps])) // 40
            return ["after", None, [call, *steps]] if steps else call
        return self._by_attributes(value)

    def _by_attributes(self, value: Any) -> Recipe:
        """Most classes keep each argument of their constructor under its own name."""
        cls = type(value)
        reference = self.name_of(cls)
        if reference is None or not (hasattr(value, "__dict__") or hasattr(cls, "__slots__")):
            raise NoRecipeError
        parameters, values = parameters_of(cls), {}
        for each in parameters:
            names = [name for name in (each.name, f"_{each.name}") if hasattr(value, name)]
            if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) or not (names or each.default is not each.empty):
                raise NoRecipeError
            values[each.name] = getattr(value, names[0]) if names else each.default
        return ["call", reference, self._all_arguments(initialiser_of(cls), parameters, values)]
