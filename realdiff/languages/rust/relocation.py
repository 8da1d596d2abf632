"""Moves built programs to the tree that a run has to itself.

`env!` compiles in the paths of the build: the package, its programs and its temporary folder. Each run's folder has a
name as long as the build's, so those can be replaced in place, and no run reads or writes another's files.
"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

# Elsewhere a program is signed, and would no longer start.
_CAN_PATCH = sys.platform == "linux"


class Relocation:
    def __init__(self, built: Path, home: Path) -> None:
        self._built, self._home = built, home

    def text(self, text: str) -> str:
        return text.replace(f"{self._built}/", f"{self._home}/")

    def install(self, programs: Iterable[Path]) -> None:
        old, new = os.fsencode(f"{self._built}/"), os.fsencode(f"{self._home}/")
        folders: set[Path] = set()
        for program in programs:
            copy = Path(self.text(str(program)))
            copy.parent.mkdir(parents=True, exist_ok=True)
            if _CAN_PATCH and old in (content := program.read_bytes()):
                copy.write_bytes(content.replace(old, new))
                copy.chmod(0o700)
            else:
                os.link(program, copy)
            folders.update(folder for folder in program.parents if self._built in folder.parents)
        for folder in folders:
            self._link_the_rest(folder)

    def _link_the_rest(self, folder: Path) -> None:
        """Such as what build scripts made, and libraries that are loaded by path."""
        for entry in folder.iterdir() if folder.name not in ("deps", "doctests") else ():
            copy = Path(self.text(str(entry)))
            if entry.name == "tmp":
                copy.mkdir(exist_ok=True)
            elif not copy.exists():
                copy.symlink_to(entry)
