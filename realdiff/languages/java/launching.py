"""Starts a suite's JVM as the build tool did, in another copy of the tree."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from realdiff.files import write_atomically
from realdiff.languages.java.listing import QUICK_START, Suite
from realdiff.languages.toolchain import Launch
from realdiff.scheduler.processes import run_process

_POSITIONS_PER_SUITE = 10_000_000


def own_options(launch: Launch) -> list[str]:
    """The build's own options come later, and win."""
    # Compiled code would otherwise throw exceptions with no message, from whenever it happens to be ready.
    return [f"-Djava.io.tmpdir={launch.variables['TMPDIR']}", "-XX:-OmitStackTraceInFastThrow", "-XX:-UsePerfData"]


class Relocated:
    def __init__(self, suite: Suite, built_in: Path, launch: Launch) -> None:
        self._suite, self._launch = suite, launch
        self._old, self._new = f"{built_in.parent}/", f"{Path(launch.plan.root).parent}/"

    def _moved(self, text: str) -> str:
        return text.replace(self._old, self._new)

    def _moved_values(self, table: dict[str, str]) -> dict[str, str]:
        return {name: self._moved(value) for name, value in table.items()}

    def orders(self, number: int, selectors: Sequence[str]) -> dict[str, Any]:
        """What the agent's main class needs."""
        suite = self._suite
        return {
            "framework": suite.framework,
            "selectors": list(map(self._moved, selectors)),
            "tests": [test for entry in suite.entries for test in entry.tests],
            "settings": self._moved_values(suite.settings),
            "properties": self._moved_values(suite.jvm.properties),
            "assertions": suite.jvm.assertions,
            "suffix": suite.suffix,
            "position": number * _POSITIONS_PER_SUITE,
        }

    async def run(self, agent_options: Sequence[str], arguments_file: Path) -> int:
        jvm, launch = self._suite.jvm, self._launch
        selection = launch.plan.selection
        # The optimising compiler costs a few tests more than it saves them.
        is_short = selection.only is not None and not selection.company
        words = [*own_options(launch), *[QUICK_START] * is_short, *agent_options, *map(self._moved, jvm.options)]
        words += ["-cp", os.pathsep.join(map(self._moved, jvm.class_path)), "realdiff.Frameworks"]
        # A class path can be longer than a command may be.
        write_atomically(arguments_file, os.fsencode("\n".join(map(quoted, words))))
        cwd = Path(self._moved(jvm.folder))
        variables = launch.variables | self._moved_values(jvm.variables) | {"PWD": str(cwd)}
        variables.pop("JDK_JAVA_OPTIONS", None)
        return await run_process([f"{jvm.home}/bin/java", f"@{arguments_file}"], cwd=cwd, env=variables, log=launch.log)


def quoted(word: str) -> str:
    """As the java launcher reads a file of arguments."""
    escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}
    return f'"{word.translate(str.maketrans(escapes))}"'
