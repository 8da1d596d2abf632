"""Provides the map of a base: from the store, by updating another commit's, or from a run of the whole suite."""

import os
import re
import time

from msgspec.structs import replace

from realdiff.affected.analysis import Analysis, paths_of, read_source
from realdiff.affected.bench import UNKNOWN_LIMIT, Bench
from realdiff.affected.carriers import Flows
from realdiff.affected.choice import Choice, choose
from realdiff.affected.definitions import SourceFile, examples_in, words_in
from realdiff.affected.maps import KnownTest, MapStore, TestMap
from realdiff.comparison.reach import ReachRecorder, as_bytes
from realdiff.comparison.subject import Subject
from realdiff.engine.redaction import Redactor
from realdiff.errors import RealdiffError, RefusalError
from realdiff.sides import Side
from realdiff.trace.events import LOADING
from realdiff.trace.plan import key_of
from realdiff.trace.runs import TestTrace

# An update keeps what it cannot rule out, so a map grows vaguer with each.
_MOST_UPDATES = 25
_CANDIDATES = 4
# A path, an address, a time of day or a UUID.
_UNSTABLE = r"<root>|<tmp>|0x\.\.\.|\d\d:\d\d:\d\d|[0-9a-f]{8}-[0-9a-f]{4}-"


def redactor_for(subject: Subject) -> Redactor:
    hidden = subject.config.redaction
    return Redactor(hidden.names, hidden.types, hidden.paths, os.environ)


def shown_id(redactor: Redactor, test: str) -> str:
    """Where its parameters hold a secret or differ from run to run, the id of all of its cases."""
    shown = redactor.scrub_id(test)
    function, _, parameters = test.partition("[")
    may_be_today = time.strftime("%Y") in parameters
    if parameters and (shown != test or may_be_today or re.search(_UNSTABLE, parameters)):
        return function
    file, separator, title = shown.partition("::")
    # A title in words may have had values written into it.
    return file + separator + redactor.scrub(title) if " " in title else shown


async def make_map(bench: Bench, store: MapStore, from_scratch: bool) -> TestMap:
    """Raises a RealdiffError if the base's tests do not run."""
    commit = bench.subject.sha("base")
    found = None if from_scratch else await _updated(bench, store, commit)
    found = found or await _traced(await bench.between(commit, commit), "base", None, Choice())
    store.save(found)
    return found


async def _updated(bench: Bench, store: MapStore, commit: str) -> TestMap | None:
    repository, distances = bench.subject.repository, {}
    for other in store.commits()[:_CANDIDATES]:
        try:
            distances[other] = await repository.changed_files(other, commit)
        except RealdiffError:  # Its commit is gone.
            continue
    nearest = min(distances.keys() - {commit}, key=lambda other: len(distances[other]), default=None)
    earlier = store.load(nearest) if nearest else None
    if earlier is None or earlier.updates >= _MOST_UPDATES:
        return None
    try:
        step = await bench.between(earlier.commit, commit)
        analysis = Analysis(step, earlier, distances[earlier.commit])
        choice = choose(earlier, await analysis.run(), analysis.edits_code, ())
        if choice.everything:
            return None
        if choice.reasons or choice.asks_runner:
            await step.prepare(["change"])
            if step.subject.toolchain.identity("change") != earlier.environment:
                return None
            return await _traced(step, "change", earlier, choice)
    except RealdiffError:  # The earlier commit may no longer build.
        return None
    found = replace(earlier, commit=commit, files=await _files(step.subject, "change", earlier))
    await _add_words_of_strays(found, step.subject, "change")
    return found


async def _files(subject: Subject, side: Side, earlier: TestMap | None) -> dict[str, SourceFile]:
    paths = list(filter(subject.toolchain.is_source, await subject.repository.list_files(subject.sha(side))))
    known = dict(earlier.files) if earlier else {}
    changed = paths_of(await subject.repository.changed_files(earlier.commit, subject.sha(side))) if earlier else {}
    kept = {path: source for path, source in known.items() if path not in changed}
    return kept | {path: await read_source(subject, side, path) for path in paths if path not in kept}


async def _traced(bench: Bench, side: Side, earlier: TestMap | None, choice: Choice) -> TestMap:
    subject, redactor = bench.subject, redactor_for(bench.subject)
    recorder = ReachRecorder(earlier.reach if earlier else None)
    ran: dict[str, KnownTest] = {}
    unloadable, problems = [], []

    def take(trace: TestTrace) -> None:
        recorder.add(trace)
        problems.extend([trace.message] if trace.failed else [])
        if trace.result == "unloadable":
            unloadable.append(trace.file or trace.id)
        elif trace.id != LOADING:
            ran[key_of(trace.id)] = KnownTest(shown_id(redactor, trace.id), trace.source, " ".join(trace.uses))

    selection = replace(choice.selection(earlier), skip_files=frozenset())
    run = await bench.run("reach", side, "survey", selection, take, UNKNOWN_LIMIT)
    reach = recorder.finish("", [run.facts], gone=choice.reasons.keys() - ran.keys())
    if reach is None:
        cause = f"The tests of the base did not run to their end. {next(iter(problems), '')}"
        raise RefusalError(redactor.scrub(cause.strip()), "Check `test:` with `realdiff detect`.")
    files = await _files(subject, side, earlier)
    flows, tests = Flows(reach, ran, run.facts, files), (earlier.tests if earlier else {}) | ran
    found = TestMap(
        commit=subject.sha(side),
        environment=subject.toolchain.identity(side),
        built=earlier.built if earlier else time.time(),
        updates=earlier.updates + 1 if earlier else 0,
        reach=reach,
        tests={test: tests[test] for test in reach.tests},
        files=files,
        carriers=flows.carriers(earlier.carriers if earlier else ()),
        at_load=as_bytes(flows.at_load() | int.from_bytes(earlier.at_load if earlier else b"")),
        unloadable=unloadable,
        untraced=sorted(name.rpartition("::")[2] for name in subject.toolchain.untraced()),
        is_probed=bool(subject.toolchain.code(side)),
        generates_files=subject.generates_files,
    )
    await _add_words_of_strays(found, subject, side)
    return found


async def _add_words_of_strays(found: TestMap, subject: Subject, side: Side) -> None:
    defined = {
        f"{file}::{each.name}" for file, source in found.files.items() for each in source.definitions if each.is_test
    }
    traced = {f"{unit.file}::{unit.name}" for unit in found.reach.units}
    files = {
        found.reach.tests[test].file
        for test, known in found.tests.items()
        if known.source not in defined and (found.is_probed or known.source not in traced)
    }
    for file in files:
        text = (await subject.committed.read(side, file) or b"").decode(errors="replace")
        examples = text if found.is_probed else examples_in(text) or text
        found.files[file] = replace(found.files.get(file, SourceFile()), words=frozenset(words_in(examples)))
