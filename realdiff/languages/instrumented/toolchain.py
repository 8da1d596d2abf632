"""The part of a toolchain that follows from a grammar and a table of probes."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path

import anyio

from realdiff.edits.model import Edits
from realdiff.edits.outline import Outline
from realdiff.languages.detection import Project
from realdiff.languages.instrumented.product import Product
from realdiff.languages.namespaces import dotted, is_excluded
from realdiff.languages.syntax.outlining import Source
from realdiff.languages.toolchain import Launch, Mentions
from realdiff.sides import Side
from realdiff.trace.events import Code
from realdiff.trace.plan import Focus, Mode, Scope, Site


class InstrumentedToolchain(ABC):
    """A language adds the rest of `Toolchain`, and calls `read_product` when it builds a side."""

    source_patterns: Sequence[str]
    """The files that could name a document, as git matches them."""

    def __init__(self, project: Project, repo: Path, files: Sequence[str], env: Mapping[str, str]) -> None:
        self.project, self.repo, self.files, self.env = project, repo, files, env
        self.products: dict[Side, Product] = {}
        self._parsed: dict[tuple[str, bytes], Source] = {}

    @abstractmethod
    def is_source(self, path: str) -> bool: ...

    @abstractmethod
    def is_test(self, path: str) -> bool: ...

    @abstractmethod
    def parse(self, path: str, content: bytes) -> Source: ...

    def namespaces_of(self, path: str) -> list[str]:
        """The names, beside its path, by which the settings may include or exclude a file."""
        return [dotted(posixpath.relpath(path, self.project.workdir))]

    def member_name(self, path: str, qualified_name: str) -> str:
        return f"{dotted(path)}::{qualified_name}"

    def scope(self, edited: Sequence[str]) -> Scope:
        sources = {*filter(self.is_source, self.files), *edited}
        return Scope(
            harness=frozenset(filter(self.is_test, sources)),
            excluded=frozenset(path for path in sources if is_excluded(self.project, path, self.namespaces_of)),
        )

    def source(self, path: str, content: bytes) -> Source:
        """A file that the sides have in common is parsed once."""
        if (path, content) not in self._parsed:
            self._parsed[path, content] = self.parse(path, content)
        return self._parsed[path, content]

    async def outline(self, files: Sequence[tuple[str, bytes]]) -> list[Outline]:
        return await anyio.to_thread.run_sync(lambda: [self.source(*file).outline() for file in files])

    async def may_read_documents(self, words: Sequence[str], mentions: Mentions) -> bool:
        return any(word in self.project.test for word in words) or bool(await mentions(words, self.source_patterns))

    async def read_product(self, side: Side, tree: Path, files: Sequence[str] | None = None) -> Product:
        """Numbers the members of `files`, by default all of the tracked source that is not the tests'."""

        def read() -> Product:
            sources = {}
            for path in self.files if files is None else files:
                anyio.from_thread.check_cancelled()
                file = tree / path
                # Probes written through a link could land outside the checkout.
                if self.is_source(path) and not self.is_test(path) and file.is_file() and not file.is_symlink():
                    sources[path] = self.source(path, file.read_bytes())
            return Product(sources, self.member_name)

        self.products[side] = await anyio.to_thread.run_sync(read)
        return self.products[side]

    def add_indirect_edits(self, edits: Edits) -> None:
        for product in self.products.values():
            product.add_indirect_edits(edits)

    def sites(self, side: Side, focus: Focus, scope: Scope) -> list[Site]:
        return self.products[side].sites(focus, scope)

    def code(self, side: Side) -> list[Code]:
        return self.products[side].code()

    def untraced(self) -> dict[str, str]:
        return {probe.name: reason for product in self.products.values() for probe, reason in product.dropped.items()}

    async def ready(self, side: Side, mode: Mode) -> None:
        return None

    async def run(self, launch: Launch) -> int:
        return await launch.shell(self.project.test)
