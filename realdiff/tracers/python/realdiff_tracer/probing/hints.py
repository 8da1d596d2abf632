"""What type hints say of a parameter's domain, beyond its type."""

import typing
from collections.abc import Container
from types import SimpleNamespace, UnionType
from typing import Any

Recipe = list[Any]


def hints_of(function: Any) -> dict[str, Any]:
    """One at a time, as a name that is imported only for type checking spoils no other hint."""
    hints: dict[str, Any] = {}
    try:
        annotations = dict(getattr(function, "__annotations__", {}))
    except Exception:
        return {}
    space = {"typing": typing, **vars(typing), **getattr(function, "__globals__", {})}
    for name, annotation in annotations.items():
        try:
            holder = SimpleNamespace(__annotations__={name: annotation})
            hints |= typing.get_type_hints(holder, space, include_extras=True)
        except Exception:
            continue
    return {name: hint for name, hint in hints.items() if hint is not Any and hint is not object}


def is_closed(hint: Any, registered: Container[Any] = (), depth: int = 6) -> bool:
    """Whether some values of the right type lie outside the hint, so that its values must not be varied."""
    hint = _unaliased(hint)
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Literal or (getattr(hint, "__hash__", None) and origin is None and hint in registered):
        return True
    if origin is typing.Annotated and not all(type(note) is str for note in arguments[1:]):
        return True
    return depth > 0 and any(is_closed(each, registered, depth - 1) for each in arguments if type(each) is not list)


def restricted(recipe: Recipe, hint: Any, registered: Container[Any] = ()) -> Recipe:
    """Marks the parts of a recipe that variations must leave as they are."""
    hint = _unaliased(hint)
    kind, value, parts = recipe
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if kind == "dict" and typing.is_typeddict(hint):
        fields = typing.get_type_hints(hint, include_extras=True)
        pairs = [[key, restricted(item, fields.get(key[1]), registered)] for _, _, (key, item) in parts]
        return ["record", None, [["pair", None, pair] for pair in pairs]]
    if origin in (typing.Union, UnionType) and len(others := set(arguments) - {type(None)}) == 1:
        return restricted(recipe, others.pop(), registered)
    if kind in ("list", "set") and len(arguments) == 1 and origin is not typing.Literal:
        return [kind, value, [restricted(part, arguments[0], registered) for part in parts]]
    return fixed(recipe) if is_closed(hint, registered) else recipe


def fixed(recipe: Recipe) -> Recipe:
    return ["fixed", None, [recipe]]


def _unaliased(hint: Any) -> Any:
    return hint.__value__ if type(hint).__name__ == "TypeAliasType" else hint
