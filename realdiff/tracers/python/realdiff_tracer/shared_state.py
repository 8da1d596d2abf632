"""Globals and class attributes: which ones a member can write, and what each module holds."""

import gc
import opcode
import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from .scope import HARNESS, PRODUCT, Code, Scope
from .shapes import module_of, mro_of, namespace_of, qualname_of

_STORE_GLOBAL, _STORE_ATTR, _IMPORT = (opcode.opmap[name] for name in ("STORE_GLOBAL", "STORE_ATTR", "IMPORT_NAME"))
_CONSTANT_TYPES = frozenset(
    "str int float bool NoneType bytes tuple frozenset complex object Pattern Decimal Logger RootLogger Enum date "
    "timedelta PurePath lock RLock".split()
)
_CODE_TYPES = frozenset(
    "type module function builtin_function_or_method method property classmethod staticmethod cached_property "
    "_lru_cache_wrapper member_descriptor getset_descriptor _tuplegetter method_descriptor partial _abc_data".split()
)
MISSING = object()


class Slot:
    """One place in a module or class that holds shared state."""

    __slots__ = ("constant_type", "is_deep", "key", "label", "space")

    def __init__(self, space: Any, key: str, label: str) -> None:
        self.space, self.key, self.label = space, key, label
        # What cannot be changed in place can only be replaced, which shows without reading it.
        self.is_deep = False
        self.constant_type: type | None = None

    def get(self) -> Any:
        held = self.space.get(self.key)
        if held is not None and not self.is_deep and type(held) is not self.constant_type:
            self.is_deep, self.constant_type = is_mutable(held), type(held)
        return held


def _is_any_of(value: Any, type_names: frozenset[str]) -> bool:
    return any(qualname_of(base) in type_names for base in mro_of(type(value))[:-1] or [object])


def is_data(value: Any) -> bool:
    return not _is_any_of(value, _CODE_TYPES) and not module_of(type(value)).startswith(("typing", "_pytest"))


def is_mutable(value: Any) -> bool:
    return is_data(value) and not _is_any_of(value, _CONSTANT_TYPES)


def _file_of(scope: Scope, module: Any) -> tuple[str | None, str]:
    filename = vars(module).get("__file__") if type(module) is ModuleType else None
    return scope.owner_of(filename) if type(filename) is str else (None, "")


def slots_of(scope: Scope, found: Code, namespace: dict[str, Any]) -> list[Slot]:
    """Every slot that the code names and could change. Naming is enough: the values show what it wrote."""
    if found.shared is not None:
        return found.shared
    names, operations = sorted(found.names), found.code.co_code[::2]
    spaces: list[tuple[Any, str, bool]] = [(namespace, "", _STORE_GLOBAL in operations)]
    holders = [namespace.get(name) for name in names]
    holders.append(namespace.get(found.code.co_qualname.partition(".")[0]))
    if _IMPORT in operations:
        package = namespace.get("__package__") or ""
        modules = [*names, *(f"{package}.{name}" for name in names)]
        modules += [f"{parent}.{name}" for parent in modules if parent in sys.modules for name in names]
        holders += [sys.modules.get(name) for name in modules]
    sets_attributes = _STORE_ATTR in operations
    for holder in holders:
        if type(holder) is ModuleType and _file_of(scope, holder)[0] == PRODUCT:
            spaces.append((vars(holder), "", sets_attributes))
        elif issubclass(type(holder), type):
            spaces += [
                (namespace_of(base), qualname_of(base) + ".", sets_attributes)
                for base in mro_of(holder)  # type: ignore[arg-type]
                if _file_of(scope, sys.modules.get(module_of(base)))[0] == PRODUCT
            ]
    slots: dict[str, Slot] = {}
    for space, prefix, rebinds in spaces:
        for name in names:
            held = space.get(name, MISSING)
            if held is MISSING:
                writable = rebinds and space is namespace and name in found.code.co_names
            else:
                writable = not name.startswith("__") and (is_data(held) if rebinds else is_mutable(held))
            if writable:
                slots.setdefault(prefix + name, Slot(space, name, prefix + name))
    # A module that the code imports is not loaded until it has run once.
    found.runs += 1
    if _IMPORT not in operations or found.runs > 3:
        found.shared = list(slots.values())
    return list(slots.values())


def may_share(scope: Scope, found: Code, namespace: dict[str, Any]) -> bool:
    return bool(slots_of(scope, found, namespace)) or found.shared is None


def loaded_modules(scope: Scope) -> Iterator[tuple[str, str, dict[str, Any]]]:
    for module in list(sys.modules.values()):
        owner, file = _file_of(scope, module)
        if owner in (PRODUCT, HARNESS):
            yield owner, file, vars(module)


def holdings(space: Any, module: str, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """What a module keeps between calls: data, classes' attributes, and functions' defaults, captures and caches."""
    for name, held in list(space.items()):
        cls = type(held)
        if type(name) is not str or (name.startswith("__") and cls is not FunctionType):
            continue
        if issubclass(cls, type):
            if module_of(held) == module and qualname_of(held) == prefix + name:
                yield from holdings(namespace_of(held), module, f"{prefix}{name}.")
        elif cls is FunctionType:
            if held.__module__ == module and (held.__defaults__ or held.__kwdefaults__ or held.__closure__):
                yield prefix + name, (held, held.__defaults__, held.__kwdefaults__)
        elif qualname_of(cls) == "_lru_cache_wrapper":
            yield f"{prefix}(cache).{name}", _cached_results(held)
        elif is_data(held) or qualname_of(cls) in ("partial", "method", "builtin_function_or_method"):
            yield prefix + name, held


def _cached_results(wrapper: Any) -> list[Any]:
    own = vars(wrapper)
    return [held for held in gc.get_referents(wrapper) if held is not own and type(held) is not FunctionType]
