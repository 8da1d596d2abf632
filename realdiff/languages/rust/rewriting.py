"""Writes one side's sources with their probes, and takes back whatever the compiler rejects."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from realdiff.languages.instrumented.compiling import Complaint
from realdiff.languages.instrumented.product import Probe, Product
from realdiff.languages.rust import readers
from realdiff.languages.rust.outliner import GRAMMAR
from realdiff.languages.rust.probes import RUNTIME, Function
from realdiff.languages.syntax.outlining import Definition, Source
from realdiff.languages.syntax.splicing import Splice, spliced

_OBJECT = re.compile(rb"\bdyn\s+(?:\w+\s*::\s*)*(\w+)")
_INCLUDED = re.compile(rb'\binclude_(?:str|bytes)!\s*\(\s*"([^"]+\.rs)"')
_PANIC_HANDLER = re.compile(rb"#\[(?:cfg_attr\([^\]]*,\s*)?(panic_handler)\)?\]")
_ABANDONED = "its package does not compile with probes"
_CRATE_ROOT = re.compile(r"(?:^|/)(?:lib|main|(?:tests|examples|benches|bin)/[^/]+)\.rs$")
_FIRST_TOKEN = re.compile(rb"(?:\xef\xbb\xbf)?(?:#!(?!\s*\[).*\n)?")


class Rewriter:
    def __init__(self, product: Product, tests: Mapping[str, Source], contents: Mapping[str, bytes]) -> None:
        """Test files get readers for their types, and no probes."""
        self.product, self._tests = product, tests
        included = {path for file, content in contents.items() for path in _included_as_text(file, content)}
        self._contents = {file: content for file, content in contents.items() if file not in included}
        for file in contents.keys() - self._contents.keys():
            product.dropped |= dict.fromkeys(product.probes_in.get(file, ()), "its file is included as text")
        self._sources = {**tests, **product.sources}
        self.functions = {probe: Function(probe.member) for probe in product.probes if probe not in product.dropped}
        product.dropped |= {probe: each.obstacle for probe, each in self.functions.items() if each.obstacle}
        self.statics = [(file, each) for found in product.shared.values() for file, each in found]
        self._lightened: set[Probe] = set()
        self._rejected: set[tuple[str, int]] = set()
        """The files and lines on which generated readers did not compile."""
        self._abandoned: set[str] = set()
        self._written = dict(contents)

    @property
    def test_sources(self) -> dict[str, Source]:
        """The tests' part of every file, which may be empty."""
        parts = {file: each.tests or Source(each.root, GRAMMAR, ()) for file, each in self.product.sources.items()}
        return parts | dict(self._tests)

    def write(self, tree: Path, is_probed: bool) -> None:
        """Leaves alone what is as it should be, which cargo then need not compile again."""
        for file, content in self._contents.items():
            text = spliced(content, self._splices(file)) if is_probed and file not in self._abandoned else content
            if text != self._written[file]:
                (tree / file).write_bytes(text)
                self._written[file] = text

    def retreat(self, complaints: Sequence[Complaint]) -> bool:
        """Gives up the least that may answer the complaints, short of a probe. Says whether there was any."""
        lightened, rejected = set(), set()
        for file, line, _ in complaints:
            if file not in self._contents:
                continue
            if line in {place for place, _ in self._readers(file)}:
                rejected.add((file, line))
            elif file in self.product.sources and (probe := self.product.probe_at(file, line)):
                lightened |= {probe} if self.functions[probe].has_light_probe else set()
        is_news = bool(rejected or lightened - self._lightened)
        self._lightened |= lightened
        self._rejected |= rejected
        return is_news

    def abandon(self, is_failing: Callable[[str], bool]) -> bool:
        """Leaves some files as they are. Says whether that is news, and leaves anything to trace."""
        files = set(filter(is_failing, self._contents)) - self._abandoned
        self._abandoned |= files
        for file in files & self.product.sources.keys():
            self.product.dropped |= dict.fromkeys(self.product.live_probes(file), _ABANDONED)
        return bool(files) and len(self.product.dropped) < len(self.product.probes)

    def _splices(self, file: str) -> Iterator[Splice]:
        for probe in self.product.live_probes(file) if file in self.product.sources else ():
            yield from self.functions[probe].probe(probe.number, probe in self._lightened)
        for _, splices in self._readers(file):
            yield from splices
        content = self._contents[file]
        # The runtime brings in the standard library, which has its own.
        for handler in _PANIC_HANDLER.finditer(content):
            yield Splice(*handler.span(1), "allow(dead_code)")
        # The readers of types that hold each other nest deeper than the compiler allows by default.
        if _CRATE_ROOT.search(file) and b"recursion_limit" not in content:
            start = len(_FIRST_TOKEN.findall(content)[0])
            yield Splice(start, start, f'#![recursion_limit = "4096"] /* {RUNTIME} */ ', (-2, 0))

    def _readers(self, file: str) -> Iterator[tuple[int, list[Splice]]]:
        """Each with every line that it touches."""
        source, content = self._sources[file], self._contents[file]
        definitions = [*source.definitions, *(source.tests.definitions if source.tests else ())]
        groups = [
            *map(self._reader_of, definitions),
            *([each] for each in readers.formatter_guards(content, source.root)),
        ]
        for splices in filter(None, groups):
            lines = [content.count(b"\n", 0, each.start) + 1 for each in splices]
            if self._rejected.isdisjoint((file, line) for line in lines):
                yield from zip(lines, ([each] for each in splices), strict=True)

    def _reader_of(self, definition: Definition) -> list[Splice]:
        if definition in self._static_numbers:
            return readers.static_reader(definition, self._static_numbers[definition])
        if definition.node.type == "trait_item":
            return readers.object_reader(definition, self._objects)
        return readers.type_reader(definition)

    @cached_property
    def _static_numbers(self) -> dict[Definition, int]:
        return {static: number for number, (_, static) in enumerate(self.statics)}

    @cached_property
    def _objects(self) -> set[str]:
        return {name.decode() for content in self._contents.values() for name in _OBJECT.findall(content)}


def _included_as_text(file: str, content: bytes) -> Iterator[str]:
    for path in _INCLUDED.findall(content):
        yield posixpath.normpath(posixpath.join(posixpath.dirname(file), path.decode(errors="replace")))
