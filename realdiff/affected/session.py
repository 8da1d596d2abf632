"""One selection of tests, from its options to the choice that `affected` lists and `check` runs."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from realdiff.affected.analysis import Analysis, is_document, may_read, paths_of
from realdiff.affected.bench import Bench
from realdiff.affected.choice import Choice, choose, is_always_run
from realdiff.affected.maps import MapStore, TestMap
from realdiff.comparison.subject import open_subject
from realdiff.config import load_config
from realdiff.errors import BuildError, RefusalError
from realdiff.events import Event
from realdiff.git.repository import FileChange, find_root
from realdiff.options import Options
from realdiff.workspace.runs import Workspace


class Session:
    def __init__(self, bench: Bench, store: MapStore, changes: list[FileChange]) -> None:
        self.bench, self.subject, self._store, self.changes = bench, bench.subject, store, changes
        self.map: TestMap | None = None
        self.choice = Choice()
        self.is_visible = False
        """Some test could tell the sides apart, if only by failing to load."""
        self.build_error: BuildError | None = None
        self._is_stored = self._edits_dependencies = False

    async def choose(self, refresh: bool) -> None:
        subject, paths = self.subject, list(paths_of(self.changes))
        self.map = None if refresh else self._store.load(subject.sha("base"))
        self._is_stored = self.map is not None
        if self.map is None:
            is_prose = all(is_document(subject, path) for path in paths) and not await may_read(subject, paths)
            if is_prose and not (refresh or subject.config.always_run):
                return
            from realdiff.affected.mapping import make_map

            try:
                self.map = await make_map(self.bench, self._store, refresh)
            except (RefusalError, BuildError) as error:
                cause = " ".join(error.cause.split())[:300].rstrip(".")
                self.choice, self.is_visible = Choice(everything=f"there is no map of the base ({cause})"), True
                return
        await self._follow(self.map)

    async def _follow(self, found: TestMap) -> None:
        analysis = Analysis(self.bench, found, self.changes)
        try:
            picks = await analysis.run()
        except BuildError as error:
            self.give_up(error)
            return
        self._edits_dependencies = analysis.edits_dependencies
        self.choice = choose(found, picks, analysis.edits_code, self.subject.config.always_run)
        self.is_visible = bool(analysis.edits_code or self.choice.reasons or picks.asks_runner or picks.everything)

    def give_up(self, error: BuildError) -> None:
        self.choice, self.is_visible, self.build_error = Choice(everything="a side does not build"), True, error

    async def prepare(self) -> None:
        """Builds the change. That shows whether the map was made with the runtime and packages that are there now."""
        await self.bench.prepare(["change"])
        is_in_doubt = self._is_stored and not (self.choice.everything or self._edits_dependencies)
        if is_in_doubt and self.map and self.subject.toolchain.identity("change") != self.map.environment:
            await self.choose(refresh=True)

    @property
    def notes(self) -> list[str]:
        tests = (
            [(known.id, self.map.reach.tests[test].file) for test, known in self.map.tests.items()] if self.map else []
        )
        idle = (
            each for each in self.subject.config.always_run if not any(is_always_run(each, *test) for test in tests)
        )
        return [f"`always_run` names {pattern}, which matches no test of the base." for pattern in idle if tests]

    def reason(self, count: int) -> str:
        """For a selection of that many tests."""
        if self.choice.everything:
            return f"The whole suite is needed: {self.choice.everything}."
        if count:
            return "The other tests use nothing that changed."
        if not self.changes:
            return "No file differs between the sides."
        if self.is_visible:
            return "No test runs, reads or opens what changed."
        return "Only comments, formatting, or files that no test reads have changed."


@asynccontextmanager
async def open_session(options: Options, emit: Callable[[Event], None], refresh: bool) -> AsyncIterator[Session]:
    root = find_root(options.repo)
    config = load_config(root, os.environ)
    with Workspace.create(root, options.run_id, options.work, options.keep, options.keep_traces) as workspace:
        subject = await open_subject(root, options.sides, config, workspace)
        bench = Bench(subject, options, emit)
        changes = await subject.repository.changed_files(subject.sha("base"), subject.sha("change"))
        session = Session(bench, MapStore(subject, options.cache_dir, bench.commands()), changes)
        await session.choose(refresh)
        yield session
