"""The user's own file of strategies and a normalizer."""

from typing import Any


class HookError(Exception):
    """A failure in that file, which says nothing of the change."""


class Hooks:
    def __init__(self, name: str, source: str) -> None:
        self._name, self._source = name, source
        self._space: dict[str, Any] | None = None

    def _call(self, function: str, default: Any, *arguments: Any) -> Any:
        try:
            if self._space is None:
                space: dict[str, Any] = {"__name__": "realdiff_probe_hooks"}
                exec(compile(self._source, self._name, "exec"), space)
                self._space = space
            return self._space[function](*arguments) if function in self._space else default
        except Exception as error:
            raise self.failure(error, function if self._space else "loading") from error

    def failure(self, error: BaseException, where: str) -> HookError:
        return HookError(f"{self._name} failed in {where}: {type(error).__name__}: {error}")

    def load(self) -> None:
        self._call("", None)

    def strategies(self, module: Any) -> dict[Any, Any]:
        found = self._call("strategies", {}, module)
        if not isinstance(found, dict) or not all(isinstance(each, module.SearchStrategy) for each in found.values()):
            raise self.failure(TypeError("it must return a dict of Hypothesis strategies"), "strategies")
        return found

    def normalize(self, target: str, result: Any) -> Any:
        return self._call("normalize", result, target, result)
