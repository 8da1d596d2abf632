"""Hands what @babel/register compiled in one run to the side's next, which would start from nothing."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from realdiff.files import write_atomically
from realdiff.languages.toolchain import Launch


class BabelCache:
    """Its entries hold only for one path and one time of a file, and a side's files have the same time in each run."""

    def __init__(self) -> None:
        self._content, self._tree = b"", b""

    @contextmanager
    def lent_to(self, launch: Launch) -> Iterator[Launch]:
        file, tree = Path(launch.plan.output, "babel.json"), os.fsencode(launch.plan.root)
        if self._content:
            write_atomically(file, self._content.replace(self._tree, tree))
        yield replace(launch, variables=launch.variables | {"BABEL_CACHE_PATH": str(file)})
        with suppress(OSError, ValueError):
            if len(content := file.read_bytes()) > len(self._content) and json.loads(content):
                self._content, self._tree = content, tree
