"""How to make the standard library's values again, and the small functions that tests pass as arguments."""

import ast
import builtins
import linecache
from collections.abc import Callable
from functools import cache
from types import CodeType, FunctionType
from typing import Any

Construction = tuple[list[Any], dict[str, Any]]
_DATE, _TIME = ("year", "month", "day"), ("hour", "minute", "second", "microsecond")


def _fields(*names: str, optional: tuple[str, ...] = ()) -> Callable[[Any], Construction]:
    return lambda value: (
        [getattr(value, name) for name in names],
        {name: getattr(value, name) for name in optional if getattr(value, name)},
    )


def _from(convert: Callable[[Any], Any]) -> Callable[[Any], Construction]:
    return lambda value: ([convert(value)], {})


def _remaining(iterator: Any) -> list[Any]:
    _, (items,), *position = iterator.__reduce__()
    return list(items[position[0] if position else 0 :][:1_000])


# By the type's reference, which is also what makes one, with the arguments for that call.
_MADE_BY_TYPE: dict[str, Callable[[Any], Construction]] = {
    "builtins:bytearray": _from(bytes),
    "builtins:complex": _fields("real", "imag"),
    "builtins:frozenset": _from(set),
    "builtins:range": _fields("start", "stop", "step"),
    "builtins:slice": _fields("start", "stop", "step"),
    "collections:Counter": _from(dict),
    "collections:OrderedDict": _from(dict),
    "collections:defaultdict": lambda value: ([value.default_factory, dict(value)], {}),
    "collections:deque": lambda value: ([list(value), value.maxlen], {}),
    "datetime:date": _fields(*_DATE),
    "datetime:datetime": _fields(*_DATE, optional=(*_TIME, "tzinfo")),
    "datetime:time": _fields(*_TIME[:3], optional=("microsecond", "tzinfo")),
    "datetime:timedelta": _fields("days", "seconds", optional=("microseconds",)),
    "datetime:timezone": _from(lambda value: value.utcoffset(None)),
    "decimal:Decimal": _from(str),
    "fractions:Fraction": _fields("numerator", "denominator"),
    "functools:partial": lambda value: ([value.func, *value.args], value.keywords),
    "io:BytesIO": _from(lambda value: value.getvalue()),
    "io:StringIO": _from(lambda value: value.getvalue()),
    "ipaddress:IPv4Address": _from(str),
    "ipaddress:IPv6Address": _from(str),
    "pathlib:PurePosixPath": _from(str),
    "types:SimpleNamespace": lambda value: ([], vars(value)),
    "uuid:UUID": _from(str),
    "zoneinfo:ZoneInfo": _fields("key"),
}
_MADE_BY_OTHERS: dict[str, tuple[str, Callable[[Any], Construction]]] = {
    "numpy:ndarray": ("numpy:array", lambda value: ([value[:400].tolist()], {"dtype": str(value.dtype)})),
    "pathlib:PosixPath": ("pathlib:Path", _from(str)),
    "re:Pattern": ("re:compile", _fields("pattern", "flags")),
    **{f"builtins:{kind}_iterator": ("builtins:iter", _from(_remaining)) for kind in ("list", "tuple", "range")},
    **{f"builtins:{kind}_iterator": ("builtins:iter", _from(_remaining)) for kind in ("str", "str_ascii")},
}


def construction_of(value: Any) -> tuple[str, list[Any], dict[str, Any]] | str | None:
    """What to call and with what, or the reference of a value that has a name."""
    cls = type(value)
    name = f"{cls.__module__.partition('.')[0].removeprefix('_')}:{cls.__qualname__}"
    if name == "datetime:timezone" and value is cls.utc:
        return "datetime:timezone.utc"
    callee, construct = _MADE_BY_OTHERS.get(name) or (name, _MADE_BY_TYPE.get(name))
    return (callee, *construct(value)) if construct else None


def lambda_source(function: FunctionType) -> str | None:
    """For a function of one expression that needs nothing but built-in names."""
    code = function.__code__
    if code.co_freevars or function.__defaults__ or function.__kwdefaults__:
        return None
    found = [source for source in _lambdas(code.co_filename).get(code.co_firstlineno, ()) if _is_alike(source, code)]
    return found[0] if found else None


def _is_alike(source: str, code: CodeType) -> bool:
    """Several lambdas may share a line."""
    own = compile(source, "", "eval").co_consts[0]
    return (own.co_code, own.co_names, own.co_consts) == (code.co_code, code.co_names, code.co_consts)


@cache
def _lambdas(filename: str) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    for node in ast.walk(ast.parse("".join(linecache.getlines(filename)))):
        if isinstance(node, ast.Lambda):
            body: ast.expr | None = node.body
        elif isinstance(node, ast.FunctionDef) and len(node.body) == 1 and isinstance(node.body[0], ast.Return):
            body = node.body[0].value
        else:
            continue
        parameters = [each for each in ast.walk(node.args) if isinstance(each, ast.arg)]
        for each in parameters:
            each.annotation = None
        names = {each.id for each in ast.walk(body) if isinstance(each, ast.Name)} if body else set()
        if body and names <= {*vars(builtins), *(each.arg for each in parameters)}:
            found.setdefault(node.lineno, []).append(ast.unparse(ast.Lambda(node.args, body)))
    return found
