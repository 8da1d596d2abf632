"""Finds things by name, and names for things. A reference is `module:Qualified.name`."""

import importlib
import inspect
import os
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

_WRAPPED = ("__func__", "__wrapped__", "fget", "fset", "func", "callback")


def reference_to(value: Any) -> str | None:
    """None unless importing the name gives this very object back."""
    owner = getattr(value, "__objclass__", None) or getattr(value, "__self__", None)
    module = getattr(value, "__module__", None) or getattr(owner, "__module__", None)
    name = getattr(value, "__qualname__", None)
    if type(module) is not str or type(name) is not str or module == "__main__":
        return None
    public = module.partition("._")[0].removeprefix("_")
    for home in (public, module):
        found: Any = sys.modules.get(home)
        for part in name.split("."):
            found = getattr(found, part, None)
        if found is value or (owner is not None and found == value):
            return f"{home}:{name}"
    return None


def import_file(path: str) -> Any:
    """Imports a source file under the name that the search path gives it."""
    roots = [root for root in sys.path if root and path.startswith(root.rstrip("/") + "/")]
    # A package's own folder may be on the path, and its modules would then load without their package.
    roots.sort(key=lambda root: (os.path.exists(f"{root}/__init__.py"), -len(root)))
    for root in roots:
        parts = os.path.relpath(path, root).removesuffix(".py").removesuffix("/__init__").split("/")
        if all(part.isidentifier() for part in parts):
            module = importlib.import_module(".".join(parts))
            if getattr(module, "__file__", None) != path:
                raise ImportError(f"{module.__name__} was loaded from outside the checkout")
            return module
    raise ImportError("no import statement can name its file")


def attribute_name(qualname: str) -> str:
    """`Account.__audit` is stored as `_Account__audit`."""
    *owners, name = qualname.split(".")
    is_mangled = owners and name.startswith("__") and not name.endswith("__")
    return f"_{owners[-1].lstrip('_')}{name}" if is_mangled else name


def locate(namespace: dict[str, Any], qualname: str) -> tuple[type | None, Any]:
    """The class that holds a member, if any, and the member as it is stored there."""
    owner: Any = None
    for name in qualname.split(".")[:-1]:
        owner = namespace.get(name)
        if not isinstance(owner, type):
            return None, None
        namespace = dict(vars(owner))
    return owner, namespace.get(attribute_name(qualname))


def functions_in(held: Any, depth: int = 4) -> Iterator[FunctionType]:
    """The plain functions inside a property, a decorator's wrapper or a command, outermost first."""
    inner = []
    if type(held) is FunctionType:
        yield held
        inner = list(inspect.getclosurevars(held).nonlocals.values()) if _has_full_closure(held) else []
    if depth and held is not None:
        inner += [inspect.getattr_static(held, name, None) and getattr(held, name, None) for name in _WRAPPED]
        for each in inner:
            if callable(each) and not isinstance(each, type):
                yield from functions_in(each, depth - 1)


def _has_full_closure(function: FunctionType) -> bool:
    try:
        return bool([cell.cell_contents for cell in function.__closure__ or ()])
    except ValueError:
        return False


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if type(constant) is CodeType:
            yield from codes_in(constant)


def is_within(code: CodeType, qualname: str) -> bool:
    return code.co_qualname == qualname or code.co_qualname.startswith(f"{qualname}.<locals>.")


def is_public(name: str) -> bool:
    return not name.startswith("_") or name.endswith("__")
