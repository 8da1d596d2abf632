"""Readers for types whose data is not in their fields. Each calls the base type's own code, never a subclass's."""

import gc
import zlib
from collections.abc import Callable
from typing import Any

from .nodes import ATOMS_PER_UNIT, CONTENT, UNREAD, Node, Ready, all_atoms, mapping, record, sequence, text

Known = Callable[[Any, str, Any, int], Node]
CHECKSUM_BYTES_PER_UNIT = 1024


def _by_repr(base: Any, name: str, value: Any, budget: int) -> Node:
    return text(name, base.__repr__(value))


def _by_str(base: Any, name: str, value: Any, budget: int) -> Node:
    return text(name, base.__str__(value))


def _attributes(*names: str) -> Known:
    def read(base: Any, name: str, value: Any, budget: int) -> Node:
        return ("record", name, list(names), [getattr(base, key).__get__(value) for key in names])

    return read


def _binary(name: str, data: Any, budget: int) -> Node:
    if len(data) > (budget + 4) * CHECKSUM_BYTES_PER_UNIT:
        return record(name, length=len(data), data=UNREAD)
    return text(name, str(data, "latin-1"))


def _bytes(base: Any, name: str, value: Any, budget: int) -> Node:
    with base.__buffer__(value, 0) as view:
        return _binary(name, view, budget)


def _moment(base: Any, name: str, value: Any, budget: int) -> Node:
    zone = base.tzinfo.__get__(value)
    fields = ("year", "month", "day") * hasattr(base, "year") + ("hour", "minute", "second", "microsecond")
    spelled = base(*(getattr(base, key).__get__(value) for key in fields)).isoformat()
    return text(name, spelled) if zone is None else ("record", name, [CONTENT, "tzinfo"], [spelled, zone])


def _exception(base: Any, name: str, value: Any, budget: int) -> Node:
    fields = dict.copy(base.__dict__["__dict__"].__get__(value))
    arguments = base.args.__get__(value)
    message = {"message": arguments[0]} if len(arguments) == 1 else {"args": arguments}
    if issubclass(type(value), OSError):
        files = {key: vars(OSError)[key].__get__(value) for key in ("filename", "filename2")}
        message |= {key: file for key, file in files.items() if file is not None}
    fields = {key: item for key, item in fields.items() if type(key) is str}
    return ("record", name, [*message, *fields], [*message.values(), *fields.values()])


def _enum(base: Any, name: str, value: Any, budget: int) -> Node:
    fields = object.__getattribute__(value, "__dict__")
    return ("record", name, [CONTENT, "value"], [fields.get("_name_"), fields.get("_value_")])


def _ordered(base: Any, name: str, value: Any, budget: int) -> Node:
    # Following an OrderedDict's own order hashes its keys.
    if len(dict.keys(value)) > budget or not all_atoms(dict.keys(value)):
        return mapping(name, value, budget)
    keys = list(base.keys(value))
    return ("record", name, [CONTENT, "order"], [Ready(mapping("dict", value, budget)), keys])


def _element(base: Any, name: str, value: Any, budget: int) -> Node:
    fields = {key: getattr(base, key).__get__(value) for key in ("tag", "text", "tail")}
    return record(name, **fields, attrib=dict(base.items(value)), children=base.__getitem__(value, slice(None)))


def _match(base: Any, name: str, value: Any, budget: int) -> Node:
    return record(name, span=value.span(), groups=(value.group(), *value.groups()))


def _builtin(base: Any, name: str, value: Any, budget: int) -> Node:
    owner = value.__self__
    if owner is None or issubclass(type(owner), type(gc)):
        return text("builtin", value.__name__)
    return record("method", __name__=value.__name__, __self__=owner)


def _memo(base: Any, name: str, value: Any, budget: int) -> Node:
    return ("record", "function", [CONTENT], [value.__dict__.get("__qualname__", "")])


def _mock(base: Any, name: str, value: Any, budget: int) -> Node:
    calls = object.__getattribute__(value, "__dict__").get("_mock_mock_calls") or []
    return record("Mock", calls=[tuple(tuple.__iter__(call)) for call in list.__iter__(calls)])


def _test_case(base: Any, name: str, value: Any, budget: int) -> Node:
    fields = {key: item for key, item in object.__getattribute__(value, "__dict__").items() if key[0] != "_"}
    return ("record", name, list(fields), list(fields.values()))


def _array(base: Any, name: str, value: Any, budget: int) -> Node:
    array = base.view(value, base)
    fields: dict[str, Any] = {"dtype": str(array.dtype), "shape": array.shape}
    if array.size <= (budget + 4) * ATOMS_PER_UNIT // 2:
        fields[CONTENT] = array.tolist()
    else:
        fields[CONTENT] = UNREAD
        if not array.dtype.hasobject and array.nbytes <= budget * CHECKSUM_BYTES_PER_UNIT:
            fields["checksum"] = zlib.crc32(array.tobytes())
    return ("record", name, list(fields), list(fields.values()))


def _column(base: Any, name: str, value: Any, budget: int) -> Node:
    """An index or an extension array of pandas."""
    if not type(value).__module__.startswith("pandas") or len(value) > (budget + 4) * ATOMS_PER_UNIT:
        return record(name, data=UNREAD)
    return ("record", name, ["dtype", CONTENT], [str(value.dtype), value.tolist()])


def _frame(base: Any, name: str, value: Any, budget: int) -> Node:
    blocks = object.__getattribute__(value, "_mgr")
    labels, index = blocks.axes
    columns = Ready(("map", "dict", labels.tolist(), [blocks.iget_values(n) for n in range(len(labels))]))
    return ("record", name, [CONTENT, "columns", "index"], [columns, labels, index])


def _series(base: Any, name: str, value: Any, budget: int) -> Node:
    blocks = object.__getattribute__(value, "_mgr")
    label = object.__getattribute__(value, "_name")
    return ("record", name, [CONTENT, "name", "index"], [blocks.blocks[0].values, label, blocks.axes[0]])


def _getter(base: Any, name: str, value: Any, budget: int) -> Node:
    return record(name, arguments=base.__reduce__(value)[1])


def _view(base: Any, name: str, value: Any, budget: int) -> Node:
    return sequence(name, list(value), budget)


def _proxy(base: Any, name: str, value: Any, budget: int) -> Node:
    return ("record", name, [CONTENT], gc.get_referents(value)[:1])


# Keyed by top-level package and type name, so that nothing has to be imported to know a type.
KNOWN: dict[str, Known] = {
    "builtins.str": _by_str,
    "builtins.int": lambda base, name, value, budget: text(name, base.__int__(value)),
    "builtins.float": lambda base, name, value, budget: text(name, base.__float__(value)),
    "builtins.bytes": _bytes,
    "builtins.bytearray": _bytes,
    "builtins.memoryview": lambda base, name, value, budget: _binary(name, value.tobytes(), budget),
    "builtins.complex": _by_repr,
    "builtins.range": _by_repr,
    "builtins.ellipsis": _by_repr,
    "builtins.NotImplementedType": _by_repr,
    "builtins.slice": _attributes("start", "stop", "step"),
    "builtins.BaseException": _exception,
    "builtins.module": lambda base, name, value, budget: text("module", ""),
    "builtins.method": _attributes("__func__", "__self__"),
    "builtins.property": _attributes("fget", "fset"),
    "builtins.staticmethod": _attributes("__func__"),
    "builtins.classmethod": _attributes("__func__"),
    "builtins.builtin_function_or_method": _builtin,
    "builtins.method_descriptor": _by_repr,
    "builtins.wrapper_descriptor": _by_repr,
    "builtins.mappingproxy": _proxy,
    "builtins.dict_keys": _view,
    "builtins.dict_values": _view,
    "builtins.dict_items": _view,
    "_io.StringIO": lambda base, name, value, budget: text(name, base.getvalue(value)),
    "_io.BytesIO": lambda base, name, value, budget: _binary(name, base.getvalue(value), budget),
    "array.array": lambda base, name, value, budget: sequence(name, base.tolist(value), budget),
    "collections.OrderedDict": _ordered,
    "collections.deque": lambda base, name, value, budget: sequence(name, list(base.__iter__(value)), budget),
    "datetime.date": lambda base, name, value, budget: text(name, base.isoformat(value)),
    "datetime.datetime": _moment,
    "datetime.time": _moment,
    "datetime.timedelta": _by_str,
    "datetime.timezone": _by_repr,
    "decimal.Decimal": _by_str,
    "enum.Enum": _enum,
    "functools._lru_cache_wrapper": _memo,
    "functools.partial": _attributes("func", "args", "keywords"),
    "itertools.count": _by_repr,
    "numpy.dtype": _by_str,
    "numpy.generic": lambda base, name, value, budget: text(name, base.item(value)),
    "numpy.ndarray": _array,
    "operator.attrgetter": _getter,
    "operator.itemgetter": _getter,
    "operator.methodcaller": _getter,
    "pandas.DataFrame": _frame,
    "pandas.ExtensionArray": _column,
    "pandas.Index": _column,
    "pandas.Series": _series,
    "pathlib.PurePath": _by_str,
    "re.Match": _match,
    "re.Pattern": _attributes("pattern", "flags"),
    "unittest.NonCallableMock": _mock,
    "unittest.TestCase": _test_case,
    "uuid.UUID": _by_str,
    "xml.Element": _element,
    "zoneinfo.ZoneInfo": _attributes("key"),
}

# Subclasses of these add nothing worth reading. Those without a reader are machinery, known by their type alone.
WHOLE = frozenset(
    [
        *(key for key in KNOWN if key.startswith(("pandas.", "unittest.", "enum.", "pathlib."))),
        *("builtins.BaseException", "builtins.module", "numpy.dtype", "numpy.generic"),
        *("logging.Filterer", "logging.LoggerAdapter", "loguru.Logger", "structlog.BoundLoggerBase"),
        *("asyncio.AbstractEventLoop", "concurrent.Executor", "threading.Thread", "_random.Random"),
        *("_socket.socket", "weakref.ReferenceType", "builtins.traceback", "builtins.frame", "builtins.code"),
    ]
)
INERT_MODULES = ("_pytest", "pluggy", "threading", "_thread", "weakref", "_weakrefset", "_abc", "typing", "structlog")

# Written in C, yet with nothing in them beyond their fields.
PLAIN_BASES = frozenset(["SimpleNamespace", "Generic", "tzinfo"])
