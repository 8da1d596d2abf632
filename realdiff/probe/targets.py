"""Finds the functions to probe, and what the edit did to each."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from realdiff.comparison.subject import Subject
from realdiff.edits.model import Edits
from realdiff.edits.outline import Outline, Part
from realdiff.edits.source import last_name
from realdiff.errors import RefusalError
from realdiff.probe.settings import HOOKS_FILE
from realdiff.sides import SIDES, Side

Members = dict[Side, str]
"""One function on both sides, as `file::Qualified.name`."""
_MOST_CALLERS = 3


@dataclass
class Target:
    name: str
    members: Members
    line: int
    edited_lines: dict[Side, set[int]]
    source_hashes: dict[Side, str]
    callers: list[Members] = field(default_factory=list)
    """For a private function: the nearest public ones that lead to it."""
    has_edited_caller: bool = False

    @property
    def file(self) -> str:
        return self.members["change"].partition("::")[0]

    @property
    def is_private(self) -> bool:
        return is_private(self.members["change"])


def is_private(member: str) -> bool:
    name = last_name(member)
    return "<locals>" in member or (name.startswith("_") and not name.endswith("__"))


class Catalogue:
    """The functions of the files that matter, paired across the sides."""

    def __init__(self, subject: Subject, edits: Edits) -> None:
        self._subject, self._edits = subject, edits
        self._sources: dict[Side, dict[str, bytes]] = {side: {} for side in SIDES}
        self._parts: dict[Side, dict[str, Part]] = {side: {} for side in SIDES}

    async def targets(self, wanted: Sequence[str]) -> list[Target]:
        edits, toolchain = self._edits, self._subject.toolchain
        words = sorted({*edits.changed_names, *map(last_name, wanted)} - {""})
        mentioning = await self._subject.mentions(words, ["*.py"]) if words else set()
        await self._read({*mentioning, *(file for side in SIDES for file in edits.source[side])})
        pairs = self._pairs()
        if wanted:
            chosen = [pair for name in wanted for pair in self._named(name, pairs)]
        else:
            excluded = toolchain.scope(sorted(edits.files_of("source"))).excluded
            chosen = [pair for pair in pairs if self._is_affected(pair) and _file(pair["change"]) not in excluded]
        return list({target.name: target for target in (self._target(pair, pairs) for pair in chosen)}.values())

    async def _read(self, files: Iterable[str]) -> None:
        toolchain, sources = self._subject.toolchain, self._subject.committed
        product = sorted(file for file in files if not toolchain.is_test(file) and file != HOOKS_FILE)
        found = [(side, file, await sources.read(side, file)) for file in product for side in SIDES]
        present = [(side, file, text) for side, file, text in found if text is not None]
        outlines: list[Outline] = await toolchain.outline([(file, text) for _, file, text in present])
        for (side, file, text), outline in zip(present, outlines, strict=True):
            if outline.error and side == "change":
                raise RefusalError(f"{file} cannot be parsed: {outline.error}", "Correct it, and probe again.")
            self._sources[side][file] = text
            self._parts[side] |= {f"{file}::{name}": part for name, part in outline.members.items()}

    def name_of(self, member: str) -> str:
        return self._subject.toolchain.member_name(*member.split("::"))

    def on_both_sides(self, base_member: str) -> Members:
        new_name = self._edits.aliases.get(self.name_of(base_member))
        moved = (member for member in self._parts["change"] if self.name_of(member) == new_name)
        return {"base": base_member, "change": next(moved, base_member) if new_name else base_member}

    def _pairs(self) -> list[Members]:
        return [
            pair for pair in map(self.on_both_sides, self._parts["base"]) if pair["change"] in self._parts["change"]
        ]

    def _is_edited(self, pair: Members) -> bool:
        return self._parts["base"][pair["base"]].digest != self._parts["change"][pair["change"]].digest

    def _is_affected(self, pair: Members) -> bool:
        """It is edited, or it moved among other names, or it reads a constant or an import that changed."""
        edits = self._edits
        values = {name for name in edits.changed_names if all(name != last_name(each) for each in self._parts["base"])}
        reads_edit = not (values - self._types).isdisjoint(self._parts["change"][pair["change"]].uses)
        return self._is_edited(pair) or _file(pair["base"]) != _file(pair["change"]) or reads_edit

    @property
    def _types(self) -> set[str]:
        return {last_name(member.rpartition(".")[0]) for member in self._parts["base"]}

    def _named(self, name: str, pairs: list[Members]) -> list[Members]:
        def fits(member: str) -> bool:
            spellings = (member, self.name_of(member))
            return any(f".{_dotted(each)}".endswith(f".{_dotted(name)}") for each in spellings)

        found = [pair for pair in pairs if any(map(fits, pair.values()))]
        if found:
            return [pair for pair in found if self._is_affected(pair)] or found
        for side in (side for side in SIDES if any(map(fits, self._parts[side]))):
            raise RefusalError(
                f"Only the {side} has {name}.", "Name a function that both sides have, such as a caller."
            )
        names = [pair["change"].partition("::")[2] for pair in pairs]
        hint = "".join(f"Did you mean {each}? " for each in difflib.get_close_matches(name, names, n=1))
        raise RefusalError(
            f"--target {name} names no function of the product.", f"{hint}Write `name`, `Class.name` or `module::name`."
        )

    def _target(self, pair: Members, pairs: list[Members]) -> Target:
        parts = {side: self._parts[side][pair[side]] for side in SIDES}
        texts = {side: self._sources[side][_file(pair[side])] for side in SIDES}
        hashes = {side: f"sha256:{sha256(texts[side]).hexdigest()}" for side in SIDES}
        target = Target(self.name_of(pair["change"]), pair, parts["change"].line, _edited_lines(texts, parts), hashes)
        if target.is_private:
            target.has_edited_caller = any(map(self._is_edited, self._callers(pair, pairs)))
            reached = [pair]
            for each in reached:
                reached += [caller for caller in self._callers(each, pairs) if caller not in reached] * is_private(
                    each["change"]
                )
            outer = [each for each in reached if not is_private(each["change"])]
            if not outer and "<locals>" in pair["change"]:
                outer = [each for each in reached if "<locals>" not in each["change"]]
            target.callers = sorted(outer, key=lambda each: not self._is_edited(each))[:_MOST_CALLERS]
        return target

    def _callers(self, pair: Members, pairs: list[Members]) -> list[Members]:
        member = pair["change"]
        if "<locals>" in member:
            return [each for each in pairs if each["change"] == member.rpartition(".<locals>")[0]]
        parts = self._parts["change"]
        return [each for each in pairs if each is not pair and last_name(member) in parts[each["change"]].uses]


def _file(member: str) -> str:
    return member.partition("::")[0]


def _dotted(name: str) -> str:
    return name.replace(".py:", ":").replace("::", ".").replace(":", ".").replace("/", ".").replace(".__init__.", ".")


def _edited_lines(texts: dict[Side, bytes], parts: dict[Side, Part]) -> dict[Side, set[int]]:
    old, new = (
        [line.strip() for line in texts[side].splitlines()[parts[side].line - 1 : parts[side].end]] for side in SIDES
    )
    edited: dict[Side, set[int]] = {side: set() for side in SIDES}
    for tag, *spans in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        for side, start, end in zip(SIDES, spans[::2], spans[1::2], strict=True):
            first = parts[side].line
            edited[side].update(range(first + int(start), first + int(end)) if tag != "equal" else ())
    return edited
