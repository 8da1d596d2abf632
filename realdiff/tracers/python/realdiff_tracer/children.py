"""Keeps the tracer, and this side's source, within reach of interpreters that tests start with their own env."""

import functools
import os
from collections.abc import Callable
from types import FrameType
from typing import Any

from .plan import Plan

_PASSED_ON = ("REALDIFF_PLAN", "REALDIFF_CHILD", "PYTHONHASHSEED")
_ISOLATING = frozenset("IES")


def follow_children(plan: Plan, gap: Callable[[str, str], None]) -> Callable[[FrameType], None]:
    """A hook for Popen's constructor."""
    search_path = [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    ours = [entry for entry in search_path[1:] if entry.startswith(plan.trees)]
    inherited = {"REALDIFF_CHILD": "1"} | {name: os.environ[name] for name in _PASSED_ON if name in os.environ}

    def traced(env: Any) -> dict[Any, Any]:
        theirs = [entry for entry in os.fsdecode(env.get("PYTHONPATH", "")).split(os.pathsep) if entry]
        entries = dict.fromkeys([*search_path[:1], *theirs, *ours])
        return {**inherited, **env, "PYTHONPATH": os.pathsep.join(entries)}

    def patch(frame: FrameType) -> None:
        popen = frame.f_globals["Popen"]
        original = popen._execute_child
        if hasattr(original, "__wrapped__"):
            return

        @functools.wraps(original)
        def execute(self: Any, command: Any, *rest: Any, **named: Any) -> Any:
            words = [os.fsdecode(word) for word in command] if type(command) in (list, tuple) else []
            if words and len(rest) > 5 and _is_python(words[0]):
                if _ignores_environment(words[1:]):
                    gap("child", " ".join([os.path.basename(words[0]), *words[1:3]])[:120])
                if rest[5] is not None:
                    rest = (*rest[:5], traced(rest[5]), *rest[6:])
            return original(self, command, *rest, **named)

        popen._execute_child = execute

    return patch


def _is_python(program: str) -> bool:
    return os.path.basename(program).startswith("python")


def _ignores_environment(arguments: list[str]) -> bool:
    for word in arguments:
        if not word.startswith("-") or word[1:2] in ("c", "m", "W", "X"):
            return False
        if not _ISOLATING.isdisjoint(word):
            return True
    return False
