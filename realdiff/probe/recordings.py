"""The arguments that the base's tests pass, which are the best inputs to start from."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

import anyio

from realdiff.comparison.subject import Subject
from realdiff.comparison.test_runs import Job, Run, run_tests
from realdiff.edits.source import last_name
from realdiff.probe.targets import Target, is_private
from realdiff.probe.terms import Term, decoded
from realdiff.trace.plan import Focus, Scope, Selection

Arguments = tuple[Term, ...]
_MOST_ENTRIES = 2
_TEST_SECONDS = 20


@dataclass
class Recordings:
    calls: dict[str, list[Arguments]] = field(default_factory=dict)
    """By member, as `file::Qualified.name`."""
    entries: dict[str, dict[str, list[Arguments]]] = field(default_factory=dict)
    """For each target, the tests' own calls that led to it."""

    def add(self, line: bytes) -> None:
        with suppress(ValueError, RecursionError):  # The last line is torn if the run was stopped.
            recording = json.loads(line)
            table = self.entries.setdefault(recording["reaches"], {}) if "reaches" in recording else self.calls
            table.setdefault(recording["member"], []).append(tuple(map(decoded, recording["arguments"])))

    def entries_to(self, target: str) -> list[str]:
        counts = Counter({member: len(calls) for member, calls in self.entries.get(target, {}).items()})
        return [member for member, _ in counts.most_common() if not is_private(member)][:_MOST_ENTRIES]

    def of(self, member: str, target: str) -> list[Arguments]:
        return [*self.entries.get(target, {}).get(member, ()), *self.calls.get(member, ())]

    def beside(self, member: str) -> list[Arguments]:
        """Those of the other members of its class or, for a function, of its file."""
        home = member.removesuffix(last_name(member))
        return [
            each for name, calls in self.calls.items() if name.removesuffix(last_name(name)) == home for each in calls
        ]


async def record(subject: Subject, scope: Scope, targets: list[Target], seconds: float) -> Recordings:
    """Runs the test files that name a target, and the others only if some target was not reached."""
    recordings, members = Recordings(), frozenset(target.members["base"] for target in targets)
    words = {word for member in members for word in _words_for(member)}
    tests = frozenset(filter(subject.toolchain.holds_tests, scope.harness))
    likely = tests & await subject.mentions(sorted(words), ["*.py"])
    selections = [Selection(only_files=likely)] * bool(likely) + [Selection(skip_files=likely)] * (likely != tests)
    deadline = anyio.current_time() + seconds
    for selection in selections if seconds else ():
        if members <= recordings.calls.keys():
            break
        job, run = Job("base", "harvest", Focus(watch=members), selection, lambda test: _TEST_SECONDS), Run()
        with anyio.CancelScope(deadline=deadline):
            await run_tests(subject, scope, job, run, lambda trace: None)
        for file in (file for folder in run.folders for file in sorted(folder.glob("*.harvest"))):
            for line in file.read_bytes().splitlines():
                recordings.add(line)
    return recordings


def _words_for(member: str) -> list[str]:
    file, _, qualified = member.partition("::")
    return [qualified.partition(".")[0], file.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]]
