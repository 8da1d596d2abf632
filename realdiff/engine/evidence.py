"""Turns a change into evidence that may be shown and stored."""

from collections.abc import Iterable
from hashlib import sha256
from itertools import islice

from realdiff.engine.changes import Change
from realdiff.engine.difference import ABSENT, Difference
from realdiff.engine.redaction import Redactor
from realdiff.engine.rendering import Renderer
from realdiff.engine.survey import Suspect
from realdiff.engine.values import Item, Value
from realdiff.findings import Evidence, Frame, ValueDifference
from realdiff.trace.events import Call, Member

MOST_DIFFERENCES = 12
_MOST_SEEN = 50_000
_DIGEST_NODES = 2_000
_RANKS = {"raise": 0, "return": 1, "yield": 1}


class Witness:
    def __init__(self, redactor: Redactor, members: dict[str, Member]) -> None:
        self._redactor, self._members = redactor, members
        self._seen: set[tuple[int, bool, bool]] = set()

    def learn_secrets(self, calls: Iterable[Call]) -> None:
        """From every call, as a secret is often named in one place and changes in another."""
        redactor, seen = self._redactor, self._seen
        if len(seen) > _MOST_SEEN:
            seen.clear()
        for call in calls:
            secret_result, hidden = self._secrecy(call.member)
            for encoded in map(bytes, (call.inputs, call.outcome, call.effects, *call.yields)):
                if not encoded or (key := (hash(encoded), secret_result, hidden)) in seen:
                    continue
                if len(seen) <= _MOST_SEEN:
                    seen.add(key)
                if secret_result or hidden or redactor.is_worth_learning(encoded):
                    redactor.learn(Value(encoded), secret_result, hidden)

    def _secrecy(self, member: str) -> tuple[bool, bool]:
        place = self._members.get(member)
        name = member.rpartition("::")[2].rpartition(".")[2]
        return self._redactor.is_secret_name(name), place is not None and self._redactor.hides_file(place.file)

    def evidence(self, changes: list[Change], suspect: Suspect, results: tuple[str, str], files: list[str]) -> Evidence:
        """Shows the first of a member's changed calls in one test. The digests cover them all."""
        change = changes[0]
        secret_result, hidden = self._secrecy(change.member)
        renderer = Renderer(self._redactor, hidden, secret_result)
        differences = _ranked(change.differences)
        spelled = _spell(renderer, differences)
        if change.counts:
            spelled.insert(0, ValueDifference(path="calls", base=str(change.counts[0]), pr=str(change.counts[1])))
        before, after = results
        roots = {difference.root.partition(" ")[0] for difference in differences}
        return Evidence(
            test_id=suspect.id,
            ordinal=-1 if change.counts else 0,
            kind="CallCountChange" if change.counts else "DigestDiff",
            detail="exceptionType"
            if any("raise" in root for root in roots)
            else "returnDigest"
            if roots & {*_RANKS}
            else "argsDigest",
            digest_confidence="Exact" if any(map(_is_exact, differences)) else "Partial",
            base_digest=_digest(changes, 0),
            pr_digest=_digest(changes, 1),
            assertion_reacted=before != after,
            assertion_evidence=f"{before} on both sides"
            if before == after
            else f"{before} on the base, {after} on the change",
            changed_files_on_path=files,
            differences=spelled,
            differences_total_count=len(differences) + bool(change.counts),
            input_differences=_spell(renderer, _ranked(change.inputs))[:3],
            changed_call_count=len(changes),
            base_args=renderer.arguments(change.old),
            pr_args=renderer.arguments(change.new),
            base_return=renderer.ending(change.old, "return"),
            pr_return=renderer.ending(change.new, "return"),
            base_exception=renderer.ending(change.old, "raise"),
            pr_exception=renderer.ending(change.new, "raise"),
            base_call_path=self._frames(suspect, change.base_path),
            pr_call_path=self._frames(suspect, change.path + _descent(change)),
        )

    def _frames(self, suspect: Suspect, names: list[str]) -> list[Frame]:
        frames = [Frame(member_name=suspect.id, file_path=suspect.traces["change"].file or None, is_harness=True)]
        for name in names:
            if frames[-1].member_name != name:
                place = self._members.get(name)
                file, line = (place.file, place.line) if place else (None, None)
                frames.append(Frame(member_name=name, file_path=file, line=line))
        return frames if len(frames) <= 40 else [*frames[:20], *frames[-20:]]


def _descent(change: Change) -> list[str]:
    """From a changed member down to the edit that it comes from."""
    lowest = change
    while lowest.beneath and not change.is_effect:
        lowest = lowest.beneath[-1]
    return lowest.path[len(change.path) :]


def _ranked(differences: list[Difference]) -> list[Difference]:
    """Results before state, and near before deep."""
    return sorted(differences, key=lambda each: (_RANKS.get(each.root.partition(" ")[0], 2), len(each.steps)))


def _spell(renderer: Renderer, differences: list[Difference]) -> list[ValueDifference]:
    spelled = map(renderer.difference, islice(differences, MOST_DIFFERENCES))
    return [ValueDifference(path=each.path, base=each.old, pr=each.new, note=each.note) for each in spelled]


def _is_exact(difference: Difference) -> bool:
    nodes = [value.node(item) for value, item in _sides(difference) if item is not ABSENT]
    return difference.pattern[-1] != "checksum" and not any(
        node and (node.is_cut or node.kind == "opaque") for node in nodes
    )


def _sides(difference: Difference) -> list[tuple[Value, Item]]:
    return [(difference.old_value, difference.old), (difference.new_value, difference.new)]


def digest_of(parts: Iterable[object]) -> str:
    return f"sha256:{sha256(ascii(sorted(set(map(ascii, parts)))).encode()).hexdigest()}"


def _digest(changes: list[Change], side: int) -> str:
    counts = [change.counts[side] for change in changes if change.counts]
    differences = (difference for change in changes if not change.counts for difference in change.differences)
    return digest_of([*counts, *((each.pattern, _canonical(*_sides(each)[side])) for each in differences)])


def _canonical(value: Value, item: Item) -> list[object]:
    """The same wherever in its table the item stands, and on every machine."""
    numbers: dict[int, int] = {}
    queue, spelled = [item], []
    for each in queue:
        node = None if each is ABSENT else value.node(each)
        if node is None:
            spelled.append("absent" if each is ABSENT else each)
        elif each[0] in numbers or len(numbers) >= _DIGEST_NODES:
            spelled.append([numbers.get(each[0])])
        else:
            numbers[each[0]] = len(numbers)
            spelled.append((node.name, node.size))
            queue += [*(node.keys or ()), *node.items]
    return spelled
