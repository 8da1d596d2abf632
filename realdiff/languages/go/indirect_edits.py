"""What an edit reaches in Go without being named: embedded files, dependencies, and the other files of a package."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase

from realdiff.edits.model import Edits, Place
from realdiff.edits.source import last_name
from realdiff.languages.go.definitions import import_path
from realdiff.languages.instrumented.product import Product
from realdiff.languages.syntax.grammar import text_of
from realdiff.languages.syntax.outlining import Definition

_EMBED = re.compile(r"//go:embed\s+(.*)")


def add_unnamed_edits(edits: Edits, product: Product, changed_modules: Mapping[str, str]) -> None:
    files = edits.files_of("data", "documentation", "inert", "test-data", "project")
    for file, source in product.sources.items():
        for each in source.definitions:
            if each.kind == "import":
                path = f"{import_path(each.node)}/"
                changes = (text for module, text in changed_modules.items() if path.startswith(f"{module}/"))
                places = [Place(text, "dependency") for text in changes]
            else:
                places = [Place(path, "file", path) for path in _embedded(each, file, files)]
            if new := [place for place in places if place not in edits.names.get(each.name, ())]:
                edits.names[each.name] = [*edits.names.get(each.name, ()), *new]
    if edits.files_of("project"):
        edits.unbounded = edits.unbounded or "a dependency, or the version of the language, changed"
    # An interface calls a method, and the runtime calls `init`, without naming either.
    one_sided = [each.name for each in edits.surface if each.kind == "member" and each.change in ("added", "removed")]
    edits.adds_hooks |= any("." in name or last_name(name) == "init" for name in one_sided)


def _embedded(variable: Definition, file: str, candidates: frozenset[str]) -> Iterator[str]:
    directives = filter(None, (_EMBED.match(text_of(each)) for each in variable.attached))
    words = (word for directive in directives for word in _words(directive[1]))
    patterns = [posixpath.join(posixpath.dirname(file), word.removeprefix("all:")) for word in words]
    for path in sorted(candidates) if patterns else ():
        if any(fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*") for pattern in patterns):
            yield path


def _words(patterns: str) -> list[str]:
    try:
        return shlex.split(patterns.replace("`", "'"))
    except ValueError:  # The compiler will say so.
        return []
