"""Compares the outlines of the product's source files."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from realdiff.edits.model import Edits, Place, SurfaceChange, presence
from realdiff.edits.outline import Outline, Part
from realdiff.sides import SIDES, Side, other
from realdiff.trace.plan import EditedFile

DOCUMENTATION_READERS = ("__doc__", "getdoc")
FIELD_READERS = ("__dict__", "vars", "asdict", "astuple", "_asdict", "model_dump")
SUBCLASS_READER = "__subclasses__"


@dataclass
class FilePair:
    paths: dict[Side, str]
    outlines: dict[Side, Outline]

    @property
    def path(self) -> str:
        return self.paths["change"]


@dataclass
class _Loner:
    """A member that its file has on one side only."""

    file: str
    name: str
    part: Part


def last_name(qualified: str) -> str:
    """Without the parameter types that tell overloads apart."""
    name = qualified.rpartition("::")[2].rpartition(".")[2]
    return name.partition("(")[0] or name


def add_source_edits(edits: Edits, pairs: list[FilePair], member_name: Callable[[str, str], str]) -> None:
    loners: dict[Side, list[_Loner]] = {side: [] for side in SIDES}
    for pair in pairs:
        edits.kinds[pair.path] = "source"
        for side in SIDES:
            edits.source[side].setdefault(pair.paths[side], EditedFile())
        if any(outline.error for outline in pair.outlines.values()):
            edits.runs_on_load.add(pair.path)
            edits.unbounded = f"{pair.path} could not be parsed"
            continue
        _add_members(edits, pair, loners, member_name)
        _add_names(edits, pair)
        _add_statements(edits, pair)
    _match_loners(edits, loners, member_name)
    _add_fields(edits, [pair for pair in pairs if not any(each.error for each in pair.outlines.values())])
    _tidy_surface(edits)
    _share_uses(edits, pairs)
    edits.adds_hooks |= _adds_hooks(edits, pairs, loners["change"])


def _mark(edits: Edits, side: Side, file: str, name: str, part: Part, both_sides: bool) -> None:
    edited = edits.source[side][file]
    edited.members[name] = "edited" if both_sides else "one-sided"
    edited.lines.append((part.line, part.end))


def _add_members(
    edits: Edits, pair: FilePair, loners: dict[Side, list[_Loner]], member_name: Callable[[str, str], str]
) -> None:
    old, new = (pair.outlines[side].members for side in SIDES)
    loners["base"] += [_Loner(pair.paths["base"], name, old[name]) for name in old if name not in new]
    loners["change"] += [_Loner(pair.path, name, new[name]) for name in new if name not in old]
    for name in [name for name in new if name in old]:
        full_name = member_name(pair.path, name)
        if pair.paths["base"] != pair.path:
            edits.aliases[member_name(pair.paths["base"], name)] = full_name
        if old[name].digest != new[name].digest:
            for side in SIDES:
                _mark(edits, side, pair.paths[side], name, pair.outlines[side].members[name], both_sides=True)
            edits.members[full_name] = Place(full_name, "member", pair.path, new[name].line, new[name].end)
            if old[name].header != new[name].header:
                edits.redefined.add(full_name)
            if old[name].signature != new[name].signature and "<locals>" not in name:
                edits.surface.append(SurfaceChange(pair.path, name, "member", "signature", old[name].signature))


def _match_loners(edits: Edits, loners: dict[Side, list[_Loner]], member_name: Callable[[str, str], str]) -> None:
    """A member that left one place and appeared in another, by name or by body, is the same member."""
    keys: list[Callable[[_Loner], object]] = [
        lambda loner: loner.name,
        lambda loner: loner.part.body,
        lambda loner: (loner.file, last_name(loner.name)),
    ]
    matched: set[int] = set()
    for key in keys:
        free = {side: [loner for loner in loners[side] if id(loner) not in matched] for side in SIDES}
        counts = {side: Counter(map(key, free[side])) for side in SIDES}
        removed = {key(loner): loner for loner in free["base"] if counts["base"][key(loner)] == 1}
        for new in free["change"]:
            if counts["change"][key(new)] == 1 and (old := removed.get(key(new))):
                matched |= {id(old), id(new)}
                edits.aliases[member_name(old.file, old.name)] = member_name(new.file, new.name)
                if old.name == new.name:
                    edits.surface.append(SurfaceChange(new.file, new.name, "member", "moved", old.file))
                else:
                    edits.surface.append(SurfaceChange(new.file, new.name, "member", "renamed", old.name))
                    edits.one_sided |= {last_name(old.name), last_name(new.name)}
    for side in SIDES:
        for loner in loners[side]:
            _mark(edits, side, loner.file, loner.name, loner.part, both_sides=id(loner) in matched)
            if side == "change":
                full_name = member_name(loner.file, loner.name)
                edits.members[full_name] = Place(full_name, "member", loner.file, loner.part.line, loner.part.end)
            if id(loner) not in matched:
                edits.one_sided.add(last_name(loner.name))
                edits.redefined.add(member_name(loner.file, loner.name))
                edits.surface.append(SurfaceChange(loner.file, loner.name, "member", presence(side == "change")))


def _add_names(edits: Edits, pair: FilePair) -> None:
    old, new = (pair.outlines[side].names for side in SIDES)
    for name in {**old, **new}:
        before, after = old.get(name), new.get(name)
        part = after or before
        assert part is not None
        if before and after and before.digest == after.digest:
            continue
        for side, own in zip(SIDES, (before, after), strict=True):
            if own and own.kind == "value":
                edits.source[side][pair.paths[side]].lines.append((own.line, own.end))
        short = last_name(name)
        if before and after:
            edits.changed_names.add(short)
            if before.kind == after.kind == "type" and before.body != after.body:
                edits.unbounded = f"{name} has other base classes"
        elif not _add_one_sided_name(edits, pair, name, part, is_new=after is not None):
            continue
        edits.runs_on_load.add(pair.path)
        edits.names.setdefault(short, []).append(Place(name, "name", pair.path, part.line, part.end))
    orders = [
        [name for name, part in names.items() if part.kind == "import" or part.automatic or part.kind == "value"]
        for names in (old, new)
    ]
    if orders[0] != orders[1]:
        edits.loads_otherwise.add(pair.path)
    if pair.outlines["base"].documentation != pair.outlines["change"].documentation:
        for reader in DOCUMENTATION_READERS:
            edits.names.setdefault(reader, []).append(Place("a docstring", "name", pair.path))


def _add_one_sided_name(edits: Edits, pair: FilePair, name: str, part: Part, is_new: bool) -> bool:
    """Says whether code in other files can tell that the name has come or gone."""
    owner, _, short = name.rpartition(".")
    if part.kind == "import":
        for side in SIDES:
            edits.source[side][pair.paths[side]].names.append(short)
        edits.imports_changed.add(pair.path)
        return False
    if part.kind != "function":
        edits.one_sided.add(short)
    if part.kind == "type":
        edits.surface.append(SurfaceChange(pair.path, name, "type", presence(is_new)))
    elif part.kind == "value" and not owner:
        edits.surface.append(SurfaceChange(pair.path, name, "global", presence(is_new)))
    if part.automatic:
        edits.runs_on_load.add(pair.path)
        edits.adds_hooks |= part.kind == "function"
        if part.kind == "type":
            edits.names.setdefault(SUBCLASS_READER, []).append(Place(name, "name", pair.path, part.line, part.end))
    edits.imports_changed.add(pair.path)
    # The attributes of a type that one side lacks are read through edited code alone.
    return part.kind == "value" and (not owner or all(owner in pair.outlines[side].names for side in SIDES))


def _add_statements(edits: Edits, pair: FilePair) -> None:
    old, new = ([part.digest for part in pair.outlines[side].statements] for side in SIDES)
    if old != new:
        edits.runs_on_load.add(pair.path)
        edits.unbounded = f"{pair.path} runs other statements when it is imported"
        for side, others in zip(SIDES, (new, old), strict=True):
            changed = [part for part in pair.outlines[side].statements if part.digest not in others]
            edits.source[side][pair.paths[side]].lines += [(part.line, part.end) for part in changed]


def _add_fields(edits: Edits, pairs: list[FilePair]) -> None:
    come: dict[Side, list[tuple[FilePair, str, str]]] = {side: [] for side in SIDES}
    declared: dict[Side, dict[str, set[str]]] = {side: {} for side in SIDES}
    for pair, side in product(pairs, SIDES):
        own, theirs = pair.outlines[side].fields, pair.outlines[other(side)].fields
        edited = {member.partition(".")[0] for member in edits.source[side][pair.paths[side]].members}
        for owner, names in own.items():
            come[side] += [(pair, owner, name) for name in names if owner in theirs and name not in theirs[owner]]
            is_touched = owner.partition(".")[0] in edited or last_name(owner) in edits.changed_names
            if is_touched or theirs.get(owner) != names or pair.paths["base"] != pair.path:
                declared[side].setdefault(last_name(owner), set()).update(names)
    for name in {*declared["base"], *declared["change"], *edits.changed_names}:
        shared = declared["base"].get(name, set()) & declared["change"].get(name, set())
        unshared = {field for side in SIDES for _, owner, field in come[side] if last_name(owner) == name}
        edits.types[name] = frozenset(shared - unshared)
    for side in SIDES:
        # A field that leaves one class and joins another may only have moved within a family.
        moved = {name for _, _, name in come[other(side)]}
        for pair, owner, name in (entry for entry in come[side] if entry[2] not in moved):
            for path in set(pair.paths.values()):
                edits.fields.setdefault(f"{path}::{owner}", []).append(name)
            edits.surface.append(SurfaceChange(pair.path, f"{owner}.{name}", "field", presence(side == "change")))
            for reader in (f"{name}?", *FIELD_READERS):
                edits.names.setdefault(reader, []).append(Place(f"{owner}.{name}", "name", pair.path))


def _share_uses(edits: Edits, pairs: list[FilePair]) -> None:
    """Gives both sides the names that the edited members use on either."""
    files = [(edits.source[side][pair.paths[side]], pair.outlines[side]) for pair in pairs for side in SIDES]
    uses = {name for edited, outline in files for member in edited.members for name in outline.members[member].uses}
    for edited, _ in files:
        edited.uses = uses


def _adds_hooks(edits: Edits, pairs: list[FilePair], added: list[_Loner]) -> bool:
    old_types = {(pair.path, name) for pair in pairs for name in pair.outlines["base"].fields}
    named = {
        name
        for pair in pairs
        for member in edits.source["change"][pair.path].members
        for name in pair.outlines["change"].members[member].uses
        if name != last_name(member)
    }
    return any(
        (loner.file, loner.name.rpartition(".")[0]) in old_types and last_name(loner.name) not in named
        for loner in added
    )


def _tidy_surface(edits: Edits) -> None:
    """List a type once, not with each of its members, and leave out what is local to a member."""
    types = {(entry.file, entry.name) for entry in edits.surface if entry.kind == "type"}
    edits.surface = sorted(
        entry
        for entry in edits.surface
        if "<locals>" not in entry.name and (entry.file, entry.name.rpartition(".")[0]) not in types
    )
