"""Runs the same examples on both sides."""

from collections.abc import AsyncIterator, Container, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from realdiff.probe import workers
from realdiff.probe.doors import Door
from realdiff.probe.spelling import Speller
from realdiff.probe.terms import Term
from realdiff.probe.workers import Note, Setting, Worker
from realdiff.sides import SIDES, Side
from realdiff.trace.events import Call

_NOT_REACHED: Note = {"stopped": "skipped"}


@dataclass(frozen=True)
class Outcome:
    note: Note
    call: Call | None

    @property
    def stopped(self) -> str:
        """Why there is no call: effect, time, memory, recursion, crash, hook, source, unbuilt or skipped."""
        return str(self.note.get("stopped", ""))

    @property
    def is_accident(self) -> bool:
        """It raised, and not by a `raise` statement of the product."""
        return "raised" in self.note and not self.note["is_deliberate"]


@dataclass(eq=False)
class Trial:
    example: Term
    runs: dict[Side, list[Outcome]] = field(default_factory=lambda: {side: [] for side in SIDES})

    @property
    def base(self) -> Outcome:
        return self.runs["base"][0]

    @property
    def change(self) -> Outcome:
        return self.runs["change"][0]


@dataclass
class Bench:
    workers: dict[Side, Worker]
    target: dict[Side, str]

    async def run(
        self, door: Door, trials: Sequence[Trial], sides: Sequence[Side] = SIDES, apart: bool = False
    ) -> None:
        """Adds a run to each trial for each of `sides`, in that order. Apart, no example can affect another."""
        for side in sides if trials else ():
            items, modules = [], set[str]()
            for number, trial in enumerate(trials):
                script = Speller(door, side).spell(trial.example)
                modules.update(module for module, _ in script.imports.values())
                setup = "\n".join([*script.import_lines, *script.setup])
                source = {"setup": setup, "call": script.call, "variables": script.variables}
                items.append(source | {"id": str(number), "run": len(trial.runs[side])})
            where = {"member": door.members[side], "form": door.form, "target": self.target[side]}
            notes, calls = await self.workers[side].ask("call", items, modules=sorted(modules), apart=apart, **where)
            for number, trial in enumerate(trials):
                note = notes[number] if number < len(notes) else _NOT_REACHED
                trial.runs[side].append(Outcome(note, None if "stopped" in note else calls.get(str(number))))

    async def tried(
        self, door: Door, examples: Sequence[Term], sides: Sequence[Side] = SIDES, apart: bool = False
    ) -> list[Trial]:
        trials = list(map(Trial, examples))
        await self.run(door, trials, sides, apart)
        return trials

    @property
    def trees(self) -> list[Path]:
        return [worker.tree for worker in self.workers.values()]


@asynccontextmanager
async def opened(
    setting: Setting, target: dict[Side, str], other_than: Container[Path] = (), repeat: int = 0
) -> AsyncIterator[Bench]:
    async with (
        workers.started(setting, "base", other_than, repeat) as base,
        workers.started(setting, "change", other_than, repeat) as change,
    ):
        yield Bench({"base": base, "change": change}, target)
