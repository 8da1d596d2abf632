"""Works out which of a map's tests can see the files that differ between two commits."""

import posixpath
import re
from collections.abc import Sequence

from realdiff.affected import file_edits
from realdiff.affected.bench import Bench
from realdiff.affected.definitions import SourceFile, describe, path_key
from realdiff.affected.impact import Impact
from realdiff.affected.manifests import effects_of
from realdiff.affected.maps import TestMap
from realdiff.affected.picks import Cause, Picks
from realdiff.affected.source_edits import EditedSource
from realdiff.comparison.subject import Subject
from realdiff.edits.files import kind_of, ways_to_name
from realdiff.git.repository import FileChange
from realdiff.sides import SIDES, Side


async def read_source(subject: Subject, side: Side, path: str) -> SourceFile:
    content = await subject.committed.read(side, path)
    if content is None:
        return SourceFile()
    # One at a time: a file that cannot be parsed may change how the others in its batch are digested.
    (outline,) = await subject.toolchain.outline([(path, content)])
    return describe(outline, content, subject.toolchain.is_test(path))


def paths_of(changes: Sequence[FileChange]) -> dict[str, bool]:
    """Each with whether only one side has it."""
    return {path: each.status != "modified" for each in changes for path in (each.path, each.old_path) if path}


def is_document(subject: Subject, path: str) -> bool:
    toolchain = subject.toolchain
    is_code = toolchain.is_source(path) or toolchain.is_project_file(path)
    return not is_code and kind_of(path, subject.project.workdir) in ("documentation", "inert")


async def may_read(subject: Subject, documents: Sequence[str]) -> bool:
    words = sorted({word for path in documents for word in ways_to_name(path)})
    return bool(documents) and await subject.toolchain.may_read_documents(words, subject.mentions)


class Analysis:
    def __init__(self, bench: Bench, found: TestMap, changes: Sequence[FileChange]) -> None:
        self._bench, self._subject, self._map, self._changes = bench, bench.subject, found, changes
        self._impact = Impact(found, bench.subject.toolchain)
        self._needs_builds = False
        """Only the built sides show all that differs."""
        self._unexplained: list[str] = []
        self.edits_code = self.edits_dependencies = False

    async def run(self) -> Picks:
        impact, subject, paths = self._impact, self._subject, paths_of(self._changes)
        sources = []
        for path, comes_or_goes in paths.items():
            opened = file_edits.follow_opened(impact, path, comes_or_goes)
            if subject.toolchain.is_source(path):
                sources.append(EditedSource(impact, path, await read_source(subject, "change", path)))
                if self._map.is_probed or impact.units_in(path):
                    impact.incidental |= opened
                else:
                    # It may be a test's input, or another program's.
                    file_edits.follow_data(impact, path, opened)
                # What no test loads may still steer the build, or declare dependencies.
                self._needs_builds |= self._map.generates_files and not impact.units_in(path)
                self.edits_dependencies |= posixpath.basename(path) == "setup.py"
            elif subject.toolchain.is_project_file(path):
                impact.incidental |= opened
                await self._manifest(path)
            else:
                await self._data(path, opened, comes_or_goes)
        named = {word for source in sources for word in source.words}
        self._needs_builds |= self._map.is_probed and not all(source.edits_only_bodies for source in sources)
        self.edits_code = any(source.differs for source in sources)
        for source in sources:
            source.start(named)
        impact.settle()
        if (self._needs_builds or self.edits_dependencies) and not impact.picks.everything:
            await self._compare_builds()
        for path in self._unexplained:
            impact.picks.add_everything(f"no test is seen to open {path}, but native code or another program may")
        if impact.picks.units & int.from_bytes(self._map.reach.anywhere):
            impact.picks.add_everything("a process that may serve any test runs what changed")
        impact.picks.asks_runner |= bool(self._map.unloadable) and self.edits_code
        return impact.picks

    async def _manifest(self, path: str) -> None:
        old, new = [await self._subject.committed.read(side, path) for side in SIDES]
        effects = effects_of(path, old, new)
        if "settings" in effects:
            self._impact.picks.add_everything(f"{path} changed settings that may apply to any test")
        if "version" in effects:
            for name in ("version", "CARGO_PKG_VERSION"):
                self._impact.taint(name, Cause("the version", path))
        if effects:
            file_edits.hit_naming(self._impact, posixpath.basename(path), Cause(path))
        self.edits_dependencies |= "dependencies" in effects

    async def _data(self, path: str, opened: int, comes_or_goes: bool) -> None:
        impact, subject, name = self._impact, self._subject, posixpath.basename(path)
        is_known = file_edits.follow_data(impact, path, opened)
        if is_document(subject, path):
            # A compiler may embed it.
            self._needs_builds |= self._map.is_probed and await may_read(subject, [path])
            return
        self._needs_builds |= self._map.is_probed or self._map.generates_files
        words = re.findall(
            r"[\w.-]+", " ".join([subject.project.test, subject.project.build or "", *self._bench.commands()])
        )
        # `make` reads a Makefile, and `just` a justfile.
        if name in words or name.lower().removesuffix("file") in words:
            impact.picks.add_everything(f"{path} is part of the command that builds or tests")
        elif not is_known and not (comes_or_goes and await subject.committed.read("base", path) is None):
            naming = {file for file in await subject.mentions([name], []) if not is_document(subject, file)} - {path}
            is_near = file_edits.is_beside_code(impact, path) or self._map.generates_files
            folder = posixpath.basename(posixpath.dirname(path))
            if is_near or naming or (folder and any(impact.users(path_key(folder)))):
                self._unexplained.append(path)

    async def _compare_builds(self) -> None:
        from realdiff.comparison.focus import add_build_edits
        from realdiff.edits.analysis import add_edits
        from realdiff.edits.model import Edits

        impact, subject, edits = self._impact, self._subject, Edits()
        await self._bench.prepare(SIDES if self._map.is_probed or self._map.generates_files else ("change",))
        impact.picks.asks_runner = True
        file_edits.follow_dependencies(impact, subject.dependencies)
        if not (self._map.is_probed or self._map.generates_files):
            impact.settle()
            return
        await add_edits(edits, self._changes, subject.committed, subject.toolchain)
        # What the source alone shows has been followed. The toolchain adds what only it knows.
        known, edits.unbounded = set(edits.names), ""
        await add_build_edits(subject, edits, set(paths_of(self._changes)))
        if edits.unbounded and subject.dependencies.dependents is None:
            impact.picks.add_everything(edits.unbounded)
        for path in sorted(edits.generated | (edits.files_of("source") - paths_of(self._changes).keys())):
            impact.picks.add_everything(f"the build makes {path} differently")
        for name in sorted(edits.names.keys() - known):
            for place in edits.names[name]:
                impact.taint(name, Cause(place.name, place.file if place.kind != "file" else ""))
                self._unexplained = [path for path in self._unexplained if path != place.name]
        impact.settle()
