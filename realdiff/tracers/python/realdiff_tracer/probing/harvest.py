"""Writes down the arguments that the base's tests pass, as starting points for generated inputs."""

import json
import os
from collections import Counter
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from ..scope import PRODUCT, Scope
from .constructions import CONSTRUCTORS, listen
from .naming import functions_in, locate
from .recipes import Recipes, parameters_of

_MOST_OF_A_TARGET, _MOST_IN_A_TEST, _MOST_OF_ANOTHER = 400, 40, 4


class Harvest:
    """The plan's `watch` holds the targets, as `file::Qualified.name`."""

    def __init__(self, scope: Scope, current_test: Callable[[], str]) -> None:
        self._scope, self._current_test = scope, current_test
        self._targets = scope.plan.watch
        self._files = {target.partition("::")[0] for target in self._targets}
        self._recipes = Recipes(scope)
        self._functions: dict[CodeType, tuple[Any, bool]] = {}
        self._counts: Counter[object] = Counter()
        self._written: set[str] = set()
        self._entry: dict[str, Any] | None = None
        self._open, self._write, self._close, self._encode = os.open, os.write, os.close, json.dumps
        listen(scope, self._recipes, self._started)

    def _started(self, frame: FrameType, file: str) -> bool:
        member = f"{file}::{frame.f_code.co_qualname}"
        if self._is_called_by_test(frame):
            self._entry = self._recording(frame, member)
        if member in self._targets:
            if self._admits(member, _MOST_OF_A_TARGET):
                self._save(self._recording(frame, member), member)
            if self._entry and self._entry["member"] != member and self._admits((member,), _MOST_OF_A_TARGET):
                self._save(self._entry | {"reaches": member}, (member,))
        elif file in self._files and self._admits(member, _MOST_OF_ANOTHER):
            self._save(self._recording(frame, member), member)
        return file in self._files

    def _is_called_by_test(self, frame: FrameType) -> bool:
        caller = frame.f_back
        while caller is not None and (owner := self._scope.owner_of(caller.f_code.co_filename)[0]) is None:
            caller = caller.f_back
        return caller is not None and owner is not PRODUCT

    def _admits(self, key: object, most: int) -> bool:
        in_test = (key, self._current_test())
        self._counts[in_test] += 1
        return self._counts[key] < most and self._counts[in_test] <= min(most, _MOST_IN_A_TEST)

    def _recording(self, frame: FrameType, member: str) -> dict[str, Any] | None:
        code, variables = frame.f_code, frame.f_locals
        if code not in self._functions:
            owner, held = locate(frame.f_globals, code.co_qualname)
            function = next((each for each in functions_in(held) if each.__code__ is code), None)
            is_static = isinstance(held, staticmethod) and code.co_name != "__new__"
            self._functions[code] = function, owner is not None and not is_static
        function, is_bound = self._functions[code]
        if function is None:
            return None
        arguments = self._recipes.arguments(function, parameters_of(function, is_bound), variables)
        if is_bound and code.co_argcount and code.co_name not in CONSTRUCTORS:
            receiver = variables[code.co_varnames[0]]
            if not isinstance(receiver, type) and (recipe := self._recipes.of(receiver)):
                arguments.insert(0, ["receiver", "self", [recipe]])
        return {"member": member, "arguments": arguments}

    def _save(self, recording: dict[str, Any] | None, key: object) -> None:
        line = self._encode(recording)
        if recording and line not in self._written:
            self._written.add(line)
            self._counts[key] += 1
            path = f"{self._scope.plan.output}/{os.getpid()}.harvest"
            descriptor = self._open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
            self._write(descriptor, line.encode() + b"\n")
            self._close(descriptor)
