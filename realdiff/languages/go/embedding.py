"""Reads `//go:embed` directives."""

import posixpath
import re
import shlex
from collections.abc import Iterable
from fnmatch import fnmatchcase

from realdiff.languages.syntax.grammar import text_of
from realdiff.languages.syntax.outlining import Definition

DIRECTIVE = "//go:embed"
_PATTERNS = re.compile(rf"{DIRECTIVE}\s+(.*)")


def embedded_by(variable: Definition, file: str, candidates: Iterable[str]) -> list[str]:
    """Those of the candidates that a variable of this file may hold."""
    directives = filter(None, (_PATTERNS.match(text_of(each)) for each in variable.attached))
    words = (word for directive in directives for word in _words(directive[1]))
    patterns = [posixpath.join(posixpath.dirname(file), word.removeprefix("all:")) for word in words]
    return sorted(path for path in candidates if any(_holds(each, path) for each in patterns)) if patterns else []


def _holds(pattern: str, path: str) -> bool:
    """A pattern matches name by name, and a folder brings all that is in it."""
    wanted, names = pattern.replace("[^", "[!").split("/"), path.split("/")
    return len(names) >= len(wanted) and all(
        name == each or fnmatchcase(name, each) for name, each in zip(names, wanted, strict=False)
    )


def _words(patterns: str) -> list[str]:
    try:
        return shlex.split(patterns.replace("`", "'"))
    except ValueError:  # The compiler will say so.
        return []
