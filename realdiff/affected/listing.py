"""Names the affected tests as the change has them."""

from collections.abc import Callable

from realdiff.affected.analysis import paths_of
from realdiff.affected.maps import TestMap
from realdiff.affected.results import Affected, AffectedTest
from realdiff.affected.session import Session, open_session
from realdiff.errors import BuildError
from realdiff.events import Event
from realdiff.options import Options
from realdiff.trace.events import LOADING
from realdiff.trace.plan import Selection, key_of
from realdiff.trace.runs import TestTrace

# A test is started only to learn its id.
_PATIENCE_SECONDS = 10.0


async def list_affected(options: Options, emit: Callable[[Event], None], refresh: bool) -> Affected:
    async with open_session(options, emit, refresh) as session:
        new: dict[str, str] = {}
        gone: set[str] = set()
        if session.choice.asks_runner and not session.choice.everything:
            try:
                await session.prepare()
                if session.map and not session.choice.everything:
                    new, gone = await _ask_runner(session, session.map)
            except BuildError as error:
                session.give_up(error)
        choice, found = session.choice, session.map
        known = {test: each.id for test, each in found.tests.items() if test not in gone} if found else {}
        usual = "the whole suite is needed" if choice.everything else ""
        reasons = {name: reason for test, name in known.items() if (reason := choice.reasons.get(test, usual))} | new
        return Affected(
            [AffectedTest(*entry) for entry in reasons.items()],
            bool(choice.everything),
            session.reason(len(reasons)),
            len({*known.values(), *new}) if found else None,
            session.notes,
        )


async def _ask_runner(session: Session, found: TestMap) -> tuple[dict[str, str], set[str]]:
    """Loads the change. Returns the ids that the map lacks, with their reasons, and the keys that the change lacks."""
    from realdiff.affected.mapping import redactor_for, shown_id

    choice, ended = session.choice, list[TestTrace]()
    selection = Selection(skip=frozenset(found.tests.keys() - choice.doubtful))
    run = await session.bench.run("list", "change", "plain", selection, ended.append, _PATIENCE_SECONDS)
    if run.facts.abandoned or any(trace.id == LOADING and trace.failed for trace in ended):
        choice.everything = "the change's tests do not load, or several of them hang"
        return {}, set()
    redactor = redactor_for(session.subject)
    ids = [trace.id for trace in ended if trace.id != LOADING and trace.result != "unloadable"]
    new = {shown_id(redactor, test): "is new" for test in ids if key_of(test) not in found.tests}
    gone = choice.doubtful - set(map(key_of, ids))
    edited = paths_of(session.changes)
    for file in (trace.file or trace.id for trace in ended if trace.result == "unloadable"):
        inside = {test for test, reached in found.reach.tests.items() if reached.file == file}
        if inside and file not in edited:
            # Other files may load only because this failure left a package half imported.
            choice.everything = f"{file} no longer loads"
        choice.reasons |= dict.fromkeys(inside, "its file does not load")
        gone -= inside
        new |= {} if inside else {file: "does not load"}
    return new, gone
