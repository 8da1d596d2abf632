"""Runs a test that realdiff has written, where pytest may not be installed."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from .isolation import Note


@contextmanager
def _raises(expected: type[BaseException], match: str = "") -> Iterator[Any]:
    caught = SimpleNamespace()
    try:
        yield caught
    except expected as error:
        caught.value, caught.type = error, type(error)
        if not re.search(match, str(error)):
            raise
    else:
        raise AssertionError


def check(source: str) -> Note:
    sys.modules.setdefault("pytest", SimpleNamespace(raises=_raises))  # type: ignore[arg-type]
    space: dict[str, Any] = {"__name__": "check"}
    try:
        exec(source, space)
        for name, test in list(space.items()):
            if name.startswith("test_") and test.__module__ == "check":
                test()
    except BaseException:
        return {"passed": False}
    return {"passed": True}
