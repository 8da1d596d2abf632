"""Chooses how to read each type, using only the interpreter's own descriptors and never the subject's code."""

import gc
import sys
from collections.abc import Callable
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

from .known_types import INERT_MODULES, KNOWN, PLAIN_BASES, WHOLE
from .lazy_fields import lazy_fields
from .nodes import CONTENT, UNREAD, Node, Reader, Ready, all_atoms, all_strings, identity, mapping, sequence, text

IMMUTABLE_TYPE, HEAP_TYPE = 1 << 8, 1 << 9
# Types written in C show their offsets as members, and those hold addresses.
BOOKKEEPING = frozenset(
    "__dict__ __weakref__ __orig_class__ __pydantic_fields_set__ _sa_instance_state _sa_adapter "
    "__vectorcalloffset__ __dictoffset__ __weaklistoffset__".split()
)

Content = Callable[[Any, int], Any]

_TYPE = vars(type)
mro_of: Callable[[type], tuple[type, ...]] = _TYPE["__mro__"].__get__
namespace_of: Callable[[type], dict[str, Any]] = _TYPE["__dict__"].__get__
qualname_of: Callable[[type], str] = _TYPE["__qualname__"].__get__
_flags_of: Callable[[type], int] = _TYPE["__flags__"].__get__
_size_of: Callable[[type], int] = _TYPE["__basicsize__"].__get__


def module_of(cls: type) -> str:
    try:
        module = _TYPE["__module__"].__get__(cls)
    except AttributeError:
        return ""
    return module if type(module) is str else ""


def type_name(cls: type) -> str:
    module = module_of(cls)
    return qualname_of(cls) if module == "builtins" else f"{module}:{qualname_of(cls)}"


class Shapes:
    def __init__(self, one_sided_fields: dict[str, list[str]], file_of: Callable[[str], str]) -> None:
        """`file_of` gives the repository's name for a source file, and "" for a foreign one."""
        self.one_sided_fields, self.file_of = one_sided_fields, file_of
        self.readers: dict[int, Reader] = {}
        self._types: list[type] = []
        gc.callbacks.append(self._forget_types)

    def _forget_types(self, phase: str, info: dict[str, int]) -> None:
        # Classes die only in a collection, so letting go here keeps none alive.
        if phase == "start" and info["generation"] == 2:
            self.readers.clear()
            self._types.clear()

    def learn(self, cls: type) -> Reader:
        reader = self._choose(cls)
        self._types.append(cls)
        self.readers[identity(cls)] = reader
        return reader

    def _choose(self, cls: type) -> Reader:
        name = type_name(cls)
        if cls is list or cls is tuple:
            return lambda value, budget: sequence(name, value, budget)
        if cls is dict:
            return lambda value, budget: mapping(name, value, budget)
        if cls is set or cls is frozenset:
            return lambda value, budget: self._set(name, list(value), budget)
        if cls is Ready:
            return lambda value, budget: value.node
        if cls is FunctionType:
            return self._function
        if issubclass(cls, type):
            return lambda value, budget: text("class", qualname_of(value))
        for base in mro_of(cls):
            module = module_of(base)
            key = f"{module.partition('.')[0]}.{qualname_of(base)}"
            if key in KNOWN:
                return self._known(cls, name, base, key)
            if key in WHOLE or (base is cls and module.startswith(INERT_MODULES)):
                return lambda value, budget: text(name, "")
            if base is list or base is tuple or base is dict or base is set or base is frozenset:
                return self._container(cls, name, base)
        return self._instance(cls, name, None, (lambda value, budget: UNREAD) if _hides_state(cls) else None)

    def _known(self, cls: type, name: str, base: type, key: str) -> Reader:
        known, base_name = KNOWN[key], type_name(base)
        if base is cls or key in WHOLE:
            return lambda value, budget: known(base, name, value, budget)
        return self._instance(cls, name, base, lambda value, budget: Ready(known(base, base_name, value, budget)))

    def _container(self, cls: type, name: str, base: Any) -> Reader:
        fields = next((namespace_of(c)["_fields"] for c in mro_of(cls) if "_fields" in namespace_of(c)), None)
        if base is tuple and type(fields) is tuple and all_strings(fields):
            return self._named_tuple(cls, name, fields)
        if base is dict:
            return self._instance(cls, name, base, lambda value, budget: Ready(mapping("dict", value, budget)))
        elements = sequence if base is list or base is tuple else self._set
        kind = qualname_of(base)
        return self._instance(
            cls, name, base, lambda value, budget: Ready(elements(kind, list(base.__iter__(value)), budget))
        )

    def _named_tuple(self, cls: type, name: str, fields: tuple[str, ...]) -> Reader:
        skipped = self._skipped(cls)

        def read(value: Any, budget: int) -> Node:
            pairs = [pair for pair in zip(fields, tuple.__iter__(value), strict=False) if pair[0] not in skipped]
            return ("record", name, [key for key, _ in pairs], [item for _, item in pairs])

        return read

    def _home(self, cls: type) -> str:
        module = sys.modules.get(module_of(cls))
        filename = vars(module).get("__file__") if type(module) is type(sys) else None
        return self.file_of(filename) if type(filename) is str else ""

    def _skipped(self, cls: type) -> set[str]:
        skipped = set(BOOKKEEPING)
        for base in mro_of(cls):
            skipped.update(self.one_sided_fields.get(f"{self._home(base)}::{qualname_of(base)}", ()))
            # Whether a cached property has been asked for yet says nothing about the object.
            skipped.update(key for key, held in namespace_of(base).items() if _is_cached_property(type(held)))
        return skipped

    def _instance(self, cls: type, name: str, known: type | None, content: Content | None) -> Reader:
        skipped = self._skipped(cls)
        covered = set(map(identity, mro_of(known or object)))
        own = [base for base in mro_of(cls) if identity(base) not in covered]
        slots = [
            (key, held.__get__)
            for base in reversed(own)
            for key, held in namespace_of(base).items()
            if type(held) is MemberDescriptorType and key not in skipped
        ]
        dict_of = _dict_getter(cls)
        lazy = set().union(*(lazy_fields(namespace_of(base)) for base in own if self._home(base)))

        def read(value: Any, budget: int) -> Node:
            keys: list[Any] = []
            items: list[Any] = []
            if dict_of:
                fields = dict.copy(dict_of(value))
                if not skipped.isdisjoint(fields):
                    fields = {key: item for key, item in fields.items() if key not in skipped}
                keys, items = [*fields], [*fields.values()]
                try:
                    "".join(keys)
                except TypeError:
                    keys, items = ["__dict__"], [fields]
            for key, get in slots:
                try:
                    items.append(get(value))
                except AttributeError:
                    continue
                keys.append(key)
            if lazy:
                keys = [f"{key} (cached)" if key in lazy else key for key in keys]
            if content:
                keys.append(CONTENT)
                items.append(content(value, budget))
            return ("record", name, keys, items)

        return read

    def _set(self, name: str, items: list[Any], budget: int) -> Node:
        node = sequence(name, items, budget)
        if len(node) > 4:
            return ("set", name, None, [], len(items))
        items.sort(key=repr if all_atoms(items) else self._outline)
        return ("set", name, None, items)

    def _outline(self, value: Any) -> str:
        """A sort key that does not depend on addresses, as the order of a set of objects does."""
        cls = type(value)
        if all_atoms([value]):
            return repr(value)
        node = (self.readers.get(identity(cls)) or self.learn(cls))(value, 8)
        return repr([node[1], *(item for item in node[3] if all_atoms([item]))])

    def _function(self, function: FunctionType, budget: int) -> Node:
        code = function.__code__
        keys: list[str] = [CONTENT]
        items: list[Any] = [function.__qualname__]
        if self.file_of(code.co_filename):
            for key, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
                try:
                    items.append(cell.cell_contents)
                except ValueError:
                    continue
                keys.append(key)
        return ("record", "function", keys, items)


def _is_cached_property(cls: type) -> bool:
    name = qualname_of(cls).lower().replace("_", "")
    return name == "reify" or (name.endswith(("property", "attribute")) and ("cached" in name or "memo" in name))


def _dict_getter(cls: type) -> Callable[[Any], dict[Any, Any]] | None:
    for base in mro_of(cls):
        held = namespace_of(base).get("__dict__")
        if type(held) is GetSetDescriptorType or type(held) is MemberDescriptorType:
            return held.__get__
    return None


def _hides_state(cls: type) -> bool:
    """Whether a base written in C holds state that no descriptor shows."""
    for base in mro_of(cls)[:-1]:
        flags = _flags_of(base)
        native = flags & IMMUTABLE_TYPE or not flags & HEAP_TYPE or type(namespace_of(base).get("__new__")) is type(len)
        if native and _size_of(base) > sys.getsizeof(object()) and qualname_of(base) not in PLAIN_BASES:
            return True
    return False
