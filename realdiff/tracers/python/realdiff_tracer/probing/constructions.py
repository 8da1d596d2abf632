"""Watches the product's objects being made and used, so that each can be made again in the same way."""

import sys
from collections import Counter
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from ..monitor import DISABLE, EVENTS, claim_tool_id, monitoring
from ..scope import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR, CO_OPTIMIZED, PRODUCT, Scope
from .hints import Recipe
from .naming import is_public
from .recipes import Recipes, initialiser_of

_MOST_STEPS, _MOST_OBJECTS, _MOST_ATTEMPTS = 12, 20_000, 5_000
_SUSPENDS = CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR
CONSTRUCTORS = ("__init__", "__new__")
_NO_STEPS = frozenset(f"__{name}__" for name in "repr str hash eq len del getattr getattribute bool iter next".split())


class Constructions:
    """Notes the outermost constructor call of each of the product's objects, and the methods called on it."""

    def __init__(self, recipes: Recipes) -> None:
        self._recipes = recipes
        self._open: dict[FrameType, tuple[Any, Recipe | None]] = {}
        self._attempts: Counter[CodeType] = Counter()

    def started(self, frame: FrameType, follows_methods: bool) -> None:
        code = frame.f_code
        is_constructor = code.co_name in CONSTRUCTORS
        if not code.co_argcount or not (is_constructor or follows_methods) or self._attempts[code] > _MOST_ATTEMPTS:
            return
        variables = frame.f_locals
        receiver = variables.get(code.co_varnames[0])
        if any(receiver is each for each, _ in self._open.values()):
            return
        if is_constructor:
            self._open[frame] = receiver, self._construction(code, receiver, variables)
        elif id(receiver) in self._recipes.made and not code.co_flags & _SUSPENDS:
            self._open[frame] = receiver, self._step(code, receiver, variables)

    def _construction(self, code: CodeType, receiver: Any, variables: Any) -> Recipe | None:
        self._attempts[code] += 1
        cls = receiver if code.co_name == "__new__" else type(receiver)
        function, reference = initialiser_of(cls), self._recipes.name_of(cls)
        if reference is None or getattr(function, "__code__", None) is not code:
            return None
        return self._recipes.call("call", reference, function, variables)

    def _step(self, code: CodeType, receiver: Any, variables: Any) -> Recipe | None:
        name = code.co_name
        held: Any = getattr(type(receiver), name, None)
        is_getter = type(held) is property
        function = held.fget if is_getter else held
        is_full = len(self._recipes.made[id(receiver)][2]) >= _MOST_STEPS
        if is_full or name in _NO_STEPS or not is_public(name) or getattr(function, "__code__", None) is not code:
            return None
        self._attempts[code] += 1
        return ["read", name, []] if is_getter else self._recipes.call("step", name, function, variables)

    def returned(self, code: CodeType, offset: int, result: Any) -> object:
        receiver, recipe = self._open.pop(sys._getframe(1), (None, None))
        made = self._recipes.made
        if recipe and recipe[0] == "call":
            if len(made) >= _MOST_OBJECTS:
                del made[next(iter(made))]
            instance = result if code.co_name == "__new__" else receiver
            made[id(instance)] = instance, recipe, []
        # A property that returns its receiver is a builder's step, as in `every(2).days`.
        elif recipe and id(receiver) in made and (recipe[0] == "step" or result is receiver):
            made[id(receiver)][2].append(recipe)
        return None

    def unwound(self, code: CodeType, offset: int, error: BaseException) -> None:
        if self._open:
            self._open.pop(sys._getframe(1), None)


def listen(scope: Scope, recipes: Recipes, started: Callable[[FrameType, str], bool] | None = None) -> None:
    """Follows constructions. `started` hears of each call of the product, and says whether methods are followed."""
    constructions, tool = Constructions(recipes), claim_tool_id()
    followed: set[CodeType] = set()

    def on_start(code: CodeType, offset: int) -> object:
        owner, file = scope.owner_of(code.co_filename)
        if owner is not PRODUCT or code.co_name[0] == "<" or not code.co_flags & CO_OPTIMIZED:
            return DISABLE
        if code not in followed:
            followed.add(code)
            monitoring.set_local_events(tool, code, EVENTS.PY_RETURN)
        try:
            frame = sys._getframe(1)
            constructions.started(frame, bool(started and started(frame, file)))
        except Exception:  # A recording is only a starting point, and the test must go on without it.
            return None
        return None

    monitoring.register_callback(tool, EVENTS.PY_START, on_start)
    monitoring.register_callback(tool, EVENTS.PY_RETURN, constructions.returned)
    monitoring.register_callback(tool, EVENTS.PY_UNWIND, constructions.unwound)
    monitoring.set_events(tool, EVENTS.PY_START | EVENTS.PY_UNWIND)
