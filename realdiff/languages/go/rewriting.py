"""Decides which files of one side the compiler is given in another form."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import anyio

from realdiff.languages.go.embedding import DIRECTIVE, embedded_by
from realdiff.languages.go.probes import with_probes
from realdiff.languages.go.sites import Functions
from realdiff.languages.instrumented.product import Product
from realdiff.languages.syntax.outlining import Source

_DECLARES_VARIABLES = re.compile(rb"^var\b", re.MULTILINE)
_MAY_INCLUDE = re.compile(rb'^\s*(import\s+)?"C"|^#include', re.MULTILINE)


class Rewriter:
    def __init__(self, tree: Path, files: list[str], parse: Callable[[str, bytes], Source]) -> None:
        """The files are those of Go and assembly, in the product and its tests."""
        self._tree, self._parse = tree, parse
        self._contents: dict[str, bytes] = {}
        for file in files:
            anyio.from_thread.check_cancelled()
            self._contents[file] = (tree / file).read_bytes()
        self.embedding = {
            file: parse(file, content)
            for file, content in self._contents.items()
            if DIRECTIVE.encode() in content and file.endswith(".go")
        }
        """The files that embed others."""
        self.embedded = {
            path
            for file, source in self.embedding.items()
            for each in source.definitions
            for path in embedded_by(each, file, files)
        }
        """Source that is also data, and so must stay as it is."""

    def plain(self) -> dict[str, bytes]:
        return dict(self._marked({}))

    def probed(self, product: Product, functions: Functions) -> dict[str, bytes]:
        live, rewritten = functions.live(), {}
        for file, content in self._contents.items():
            anyio.from_thread.check_cancelled()
            # The variables of a test file can carry a change from its loading to any test.
            has_variables = (file in product.sources or file.endswith("_test.go")) and _DECLARES_VARIABLES.search(
                content
            )
            if (file in live or has_variables) and file not in self.embedded:
                rewritten[file] = with_probes(file, content, self._parse(file, content), live.get(file, ())) or content
        return rewritten | dict(self._marked(rewritten))

    def _marked(self, rewritten: dict[str, bytes]) -> Iterator[tuple[str, bytes]]:
        """The build cache overlooks a header in another folder, and would give one side the other's object."""
        for file, content in self._contents.items():
            if _MAY_INCLUDE.search(content) and file not in self.embedded:
                yield file, rewritten.get(file, content) + f"\n// {self._tree!a}\n".encode()
