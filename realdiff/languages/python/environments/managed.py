"""Builds virtual environments from declarations: resolves to exact versions, then installs those."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import anyio

from realdiff.languages.python.environments.declarations import TREE_VARIABLE, Declarations
from realdiff.languages.python.environments.installer import resolution_settings, run_uv
from realdiff.languages.python.environments.interpreter import Interpreter, digest
from realdiff.sides import Side
from realdiff.workspace.store import cached, prune

_REMEDY = "Correct the declared dependencies, or install them yourself and set REALDIFF_PYTHON to that environment."


@dataclass(frozen=True)
class Builder:
    interpreter: Interpreter
    declared: Mapping[Side, Declarations]
    env: Mapping[str, str]
    log: Path

    async def environment_for(self, side: Side) -> Path:
        """The folder of a virtual environment. Sides that resolve alike share one."""
        await anyio.to_thread.run_sync(prune)
        declared = self.declared[side]
        pins = await self._resolve("base", [])
        if declared != self.declared["base"]:
            # Starting from the base's versions keeps whatever the change did not touch the same on both sides.
            touched = {need.name for need in set(declared.wanted) ^ set(self.declared["base"].wanted)}
            pins = await self._resolve(side, [pin for pin in pins if "==" in pin and _name(pin) not in touched])

        async def install(folder: Path) -> None:
            await self._uv(side, "venv", "--no-project", "--python", self._base_python, folder / "venv")
            listing = _write(folder / "requirements.txt", [*declared.options, *pins])
            if pins:
                python = folder / "venv/bin/python"
                await self._uv(
                    side, "pip", "install", "--python", python, "--no-deps", "--compile-bytecode", "-r", listing
                )

        return await cached(f"venv-{self._key(pins, declared.options, declared.archives)}", install) / "venv"

    @property
    def _base_python(self) -> str:
        return os.path.realpath(self.interpreter.executable)

    def _key(self, *content: object) -> str:
        return digest(self._base_python, self.interpreter.version, resolution_settings(self.env), *content)

    async def _resolve(self, side: Side, preferred: list[str]) -> list[str]:
        declared = self.declared[side]
        if not declared.wanted and not declared.options:
            return []
        # A dependency may in turn depend on the project, which must still come from the checkout.
        omitted = [f"{name}; sys_platform == 'never'" for name in sorted(declared.local_projects)]

        async def resolve(folder: Path) -> None:
            await self._uv(
                side,
                *("pip", "compile", "--quiet", "--no-header", "--no-annotate", "--python", self._base_python),
                _write(folder / "wanted.txt", [*declared.options, *declared.wanted]),
                *("--constraints", _write(folder / "constraints.txt", declared.constraints)),
                *("--overrides", _write(folder / "overrides.txt", [*declared.overrides, *omitted])),
                *("--output-file", _write(folder / "resolved.txt", preferred)),
            )

        content = (declared.wanted, declared.constraints, declared.overrides, declared.options, declared.archives)
        folder = await cached(f"versions-{self._key(content, omitted, preferred)}", resolve, renew=False)
        lines = (folder / "resolved.txt").read_text("utf-8").splitlines()
        return [line for line in map(str.strip, lines) if line and not line.startswith("#")]

    async def _uv(self, side: Side, *arguments: str | Path) -> None:
        env = {**self.env, TREE_VARIABLE: self.declared[side].tree.absolute().as_uri()}
        await run_uv(arguments, env, self.log, f"The dependencies of the {side} could not be installed:", _REMEDY)


def _name(pin: str) -> str:
    return re.split(r"[=\[ ]", pin)[0]


def _write(path: Path, lines: Iterable[object]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path
