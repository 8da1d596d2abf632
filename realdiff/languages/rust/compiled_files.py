"""Reads the lists in which the compiler names the files that went into a program."""

import os
from collections.abc import Iterable
from pathlib import Path


def compiled_files(lists: Iterable[Path], tree: Path, workspace: Path) -> frozenset[str]:
    """Relative to `tree`. A list is a makefile, with a rule of its own for each such file."""
    lines = (line for file in lists if file.is_file() for line in file.read_text(errors="replace").splitlines())
    names = (line[:-1].replace("\\ ", " ") for line in lines if line.endswith(":") and not line.startswith("#"))
    return frozenset(os.path.relpath(workspace / name, tree) for name in names)
