"""The tracer's value reader, loaded into the test process. On 3.11 it works too, except on bytes."""

import json
import sys
from importlib import import_module

from realdiff.languages.python.toolchain import TRACER

sys.path.append(str(TRACER))
values, _shapes = (import_module(f"realdiff_tracer.{name}") for name in ("values", "shapes"))
sys.path.remove(str(TRACER))
_SHAPES = _shapes.Shapes({}, lambda function: True)


def read(budget=100_000, /, **fields):
    return values.read(_SHAPES, list(fields), list(fields.values()), budget)


def encoded(**fields) -> bytes:
    return json.dumps(read(**fields).nodes).encode()
