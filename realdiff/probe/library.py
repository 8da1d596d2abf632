"""Provides Hypothesis for the base's interpreter, in a folder of realdiff's own."""

import importlib.metadata
import importlib.util
import os
import sysconfig
from pathlib import Path
from typing import Any

import anyio

from realdiff.errors import BuildError
from realdiff.git.environment import for_subject
from realdiff.languages.python.environments.installer import run_uv
from realdiff.languages.python.environments.interpreter import digest
from realdiff.probe.workers import Setting, Worker
from realdiff.workspace.store import cached

_REQUIREMENT = "hypothesis>=6.131"
_PACKAGES = ("hypothesis", "sortedcontainers")


class Library:
    def __init__(self, setting: Setting) -> None:
        self._setting, self._lock = setting, anyio.Lock()
        self._details: dict[str, Any] | None = None
        self.has_strategies = "strategies" in setting.hooks
        self.failure = ""

    async def details(self, worker: Worker) -> dict[str, Any]:
        """What a request to draw values must say. Empty if Hypothesis cannot be had."""
        async with self._lock:
            if self._details is None:
                (interpreter,), _ = await worker.ask("introduce", [])
                try:
                    folder = await self._folder(interpreter)
                    self._details = {"library": str(folder), "storage": str(folder / "storage")}
                except BuildError as error:
                    self._details, self.failure = {}, f"{error.cause.splitlines()[0]} {error.remedy}"
        return self._details and self._details | {"seed": self._setting.settings.seed}

    async def _folder(self, interpreter: dict[str, Any]) -> Path:
        """Hypothesis has native code, so realdiff's own copy serves only an interpreter like its own."""
        specs = [importlib.util.find_spec(name) for name in _PACKAGES]
        ours = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
        is_lendable = len(ours) == len(_PACKAGES) and interpreter["abi"] == sysconfig.get_config_var("SOABI")

        async def provide(folder: Path) -> None:
            if is_lendable:
                for package in [*ours, *ours[0].parent.glob("_hypothesis*")]:
                    (folder / package.name).symlink_to(package)
            elif not interpreter["has_hypothesis"]:
                await self._install(folder, interpreter["executable"], is_pinned=len(ours) == len(_PACKAGES))

        source = "own" if interpreter["has_hypothesis"] else ours
        return await cached(f"hypothesis-{digest(interpreter['abi'], str(source))}", provide, renew=False)

    async def _install(self, folder: Path, python: str, is_pinned: bool) -> None:
        wanted = f"hypothesis=={importlib.metadata.version('hypothesis')}" if is_pinned else _REQUIREMENT
        await run_uv(
            ["pip", "install", "--compile-bytecode", "--python", python, "--target", folder, wanted],
            for_subject(os.environ),
            self._setting.subject.workspace.traces / "hypothesis.log",
            "Hypothesis could not be downloaded, so type hints and strategies gave no values.",
            "Install realdiff's `probe` extra on the tests' version of Python.",
        )
