"""Probes one target: directly, and through the functions that lead to it."""

from dataclasses import dataclass, field, replace
from random import Random

import anyio

from realdiff.edits.model import Edits
from realdiff.edits.source import last_name
from realdiff.engine.changes import Circumstances
from realdiff.probe import bench as benches
from realdiff.probe.atoms import Constants
from realdiff.probe.bench import Bench
from realdiff.probe.dates import around_today
from realdiff.probe.doors import Door, IncompatibleError, door_between
from realdiff.probe.inputs import Inputs
from realdiff.probe.judging import Judge
from realdiff.probe.library import Library
from realdiff.probe.pinning import Pin, pin_for
from realdiff.probe.recordings import Recordings
from realdiff.probe.search import Divergence, Search, Tally
from realdiff.probe.supplies import Supplier
from realdiff.probe.targets import Members, Target
from realdiff.probe.terms import decoded
from realdiff.probe.workers import Note, Setting, WorkerLostError
from realdiff.sides import SIDES, Side

_DIRECT_SHARE = 0.6


@dataclass
class Result:
    target: Target
    tally: Tally = field(default_factory=Tally)
    divergence: Divergence | None = None
    pin: Pin | None = None
    obstacle: Note | None = None
    """Why it could not be called by name."""
    edited_lines: dict[Side, set[int]] = field(default_factory=lambda: {side: set() for side in SIDES})
    """Those of the target's that can run."""
    guessed: list[str] = field(default_factory=list)

    def reaches_edit(self, tally: Tally) -> bool:
        if any(self.edited_lines.values()):
            return any(self.edited_lines[side] & tally.lines[side] for side in SIDES)
        return tally.compared > 0


class Inquiry:
    def __init__(
        self, setting: Setting, edits: Edits, recordings: Recordings, library: Library, target: Target
    ) -> None:
        self._setting, self._edits, self._recordings, self._library = setting, edits, recordings, library
        self._target, self.result = target, Result(target)
        self._constants, self._reads_date = Constants(), False

    async def run(self, callers: list[Members]) -> Result:
        try:
            async with benches.opened(self._setting, self._target.members) as bench:
                await self._search(bench, callers)
                if found := self.result.divergence:
                    self.result.pin = await self._pin(bench, found)
        except WorkerLostError as lost:
            self.result.obstacle = lost.note
        return self.result

    async def _pin(self, bench: Bench, found: Divergence) -> Pin | None:
        if not found.assessment.noise:
            return await pin_for(bench, found)
        # A test that pins noise may pass in the interpreter that gave the value, and nowhere else.
        async with benches.opened(self._setting, bench.target, bench.trees, repeat=1) as other:
            return await pin_for(other, found)

    async def _search(self, bench: Bench, callers: list[Members]) -> None:
        result, settings = self.result, self._setting.settings
        direct = await self._doors(bench, self._target.members)
        if result.obstacle and result.obstacle["stopped"] in ("unloadable", "hook"):
            return
        outer = [door for members in callers for door in await self._doors(bench, members)]
        began, share = anyio.current_time(), _DIRECT_SHARE if outer else 1
        own = await self._through(bench, direct, result.tally, share, began + settings.target_seconds * share)
        if own and not (outer and self._may_be_private_matter(own)):
            result.divergence = own
            return
        if own:
            self._constants.add(term.value for term in own.trial.example.walk() if term.kind == "atom")
        tally = Tally() if own else result.tally
        share = 1 - result.tally.tried / settings.max_examples
        result.divergence = await self._through(
            bench, outer, tally, share, anyio.current_time() + settings.target_seconds * share
        )
        if own and not result.divergence:
            if result.reaches_edit(tally):
                tally.exploratory = tally.exploratory or replace(own, doubt="private")
                result.tally = tally
            else:
                result.divergence = own

    def _may_be_private_matter(self, found: Divergence) -> bool:
        """A private function need only serve its callers, which may never pass such an input, or have changed too."""
        is_hinted = all(each.is_hinted for each in found.door.signature.parameters)
        return self._target.is_private and (self._target.has_edited_caller or not is_hinted)

    async def _through(
        self, bench: Bench, doors: list[Door], tally: Tally, share: float, deadline: float
    ) -> Divergence | None:
        left = round(self._setting.settings.max_examples * share) or (not tally.tried)
        for number, door in enumerate(doors):
            now, before, remaining = anyio.current_time(), tally.tried, len(doors) - number
            if left > 0 and (
                found := await self._knock(bench, door, tally, -(-left // remaining), (deadline - now) / remaining)
            ):
                return found
            left -= tally.tried - before
        return None

    async def _knock(self, bench: Bench, door: Door, tally: Tally, count: int, seconds: float) -> Divergence | None:
        setting, member, target = self._setting, door.members["base"], self._target.members["base"]
        random = Random(f"{setting.settings.seed} {member} {door.form}")
        recorded, beside = self._recordings.of(member, target), self._recordings.beside(member)
        supplies = await Supplier(bench, door, random).gather(recorded, beside, self._library)
        if supplies.failure:
            self.result.obstacle = supplies.failure
            return None
        self.result.guessed += supplies.guessed
        if self._reads_date:
            supplies.recorded = [*around_today(supplies.stock, door, supplies.recorded), *supplies.recorded]
        signature = door.signature
        judge = Judge(
            Circumstances(_with_redeclared_types(self._edits), setting.members, inputs_edited=False),
            setting.settings,
            _renamed(self._edits) | door.renamed_parameters,
            is_vouched_for=all((signature.name, each.name) in supplies.drawn for each in signature.parameters),
            guessed=frozenset(supplies.guessed),
        )
        inputs = Inputs(door, supplies.stock, supplies.recorded, self._constants, random)
        search = Search(setting, bench, door, judge, supplies.stock, self.result.edited_lines, tally)
        return await search.run(inputs, count, anyio.current_time() + seconds)

    async def _doors(self, bench: Bench, members: Members) -> list[Door]:
        is_target, described = members == self._target.members, {}
        for side in SIDES:
            (note,), _ = await bench.workers[side].ask("describe", [members[side]])
            if "stopped" in note:
                self.result.obstacle = self.result.obstacle or (note | {"side": side} if is_target else None)
                return []
            described[side] = {door["form"]: door for door in note["doors"]}
            self._learn(side, note, is_target)
        try:
            forms = [form for form in described["base"] if form in described["change"]]
            doors = [door_between(described["base"][form], described["change"][form]) for form in forms]
            obstacle = {"stopped": "form" if any(described.values()) else "nameless"}
        except IncompatibleError as error:
            doors, obstacle = [], {"stopped": "signature", "detail": str(error)}
        if is_target and not doors:
            self.result.obstacle = obstacle
        return doors

    def _learn(self, side: Side, note: Note, is_target: bool) -> None:
        edited = self._target.edited_lines[side] if is_target else set()
        constants = [(line, decoded(recipe).value) for line, recipe in note["constants"]]
        if is_target:
            self.result.edited_lines[side] = edited & {*note["lines"]}
        self._constants.add_edited([value for line, value in constants if line in edited])
        self._constants.add(value for _, value in constants)
        self._reads_date |= note["reads_date"]


def _with_redeclared_types(edits: Edits) -> Edits:
    """Where only a type's methods were edited, no declaration explains that it lacks a field which it inherits."""
    redeclared = {*edits.changed_names, *map(last_name, edits.fields)}
    return replace(edits, types={name: fields for name, fields in edits.types.items() if name in redeclared})


def _renamed(edits: Edits) -> dict[str, str]:
    pairs = [[name.partition("::")[2].split(".") for name in pair] for pair in edits.aliases.items()]
    return {before: after for old, new in pairs for before, after in zip(old[::-1], new[::-1], strict=False)}
