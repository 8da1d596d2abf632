"""Finds values for a door's parameters: in the tests, in hints and strategies, in defaults, and last by guessing."""

from dataclasses import dataclass, field
from itertools import islice, product
from random import Random

from realdiff.edits.source import last_name
from realdiff.probe.bench import Bench
from realdiff.probe.doors import Door, Parameter, Signature
from realdiff.probe.library import Library
from realdiff.probe.recordings import Arguments
from realdiff.probe.stock import Stock
from realdiff.probe.terms import RECEIVER, Place, Term, decoded, literal, unique
from realdiff.probe.workers import Note

_GUESSES = [
    *([literal(each) for each in values] for values in ([3, 1, 10, 0], ["a b", "12", "Ab", ""])),
    *([literal(each) for each in values] for values in ([[1, 2, 3], [5], []], [["a", "b c"], ["x"], []])),
    *([literal(each) for each in values] for values in ([{"a": 1, "b": 2}, {"b": 3}, {}], [[[1, 2], [3, 4]], [[]]])),
    [literal(b"ab"), literal(b"")],
    [Term("code", f"lambda *given: {body}") for body in ("given[0]", "True", "False")],
]
_MOST_COMBINATIONS, _SAMPLES = 200, 3
_DRAWING_SECONDS = 60


@dataclass
class Supplies:
    stock: Stock
    recorded: list[Term] = field(default_factory=list)
    drawn: set[Place] = field(default_factory=set)
    guessed: list[str] = field(default_factory=list)
    failure: Note | None = None


class Supplier:
    def __init__(self, bench: Bench, door: Door, random: Random) -> None:
        self._bench, self._door = bench, door
        self._supplies = Supplies(Stock(door, random))
        self._stock = self._supplies.stock
        self._parameters = [(each, parameter) for each in door.signatures for parameter in each.parameters]

    async def gather(self, calls: list[Arguments], beside: list[Arguments], library: Library | None) -> Supplies:
        await self._draw(library)
        stock, supplies = self._stock, self._supplies
        for signature, parameter in self._parameters:
            if parameter.default and (place := (signature.name, parameter.name)) not in stock.closed:
                stock.add(place, [_restricted(parameter, parameter.default)])
        for arguments in calls:
            for argument in self._accepted(arguments):
                stock.add(self._place(argument), argument.parts)
        supplies.recorded = unique(filter(None, map(self._completed, calls)))
        self._borrow(beside)
        await self._guess()
        self._fill_variadic()
        return supplies

    def _place(self, argument: Term) -> Place:
        return RECEIVER if argument.kind == "receiver" else (self._door.signature.name, argument.value)

    def _accepted(self, arguments: Arguments) -> list[Term]:
        parameters = {each.name: each for each in self._door.signature.parameters}
        return [
            each if each.kind == "receiver" else parameters[each.value].given(each.parts[0])
            for each in arguments
            if (self._door.owner if each.kind == "receiver" else each.value in parameters)
            and self._place(each) not in self._stock.closed
        ]

    def _completed(self, arguments: Arguments) -> Term | None:
        """What could not be recorded is taken from elsewhere."""
        given = {each.value: each for each in self._accepted(arguments)}
        filler = self._stock.call_of(self._door.signature, share=0)
        needed = {each.value: each for each in filler.parts if each.kind not in ("star", "stars")} if filler else {}
        return filler and filler.having((needed | given).values())

    async def _draw(self, library: Library | None) -> None:
        is_wanted = library and (library.has_strategies or any(each.is_hinted for _, each in self._parameters))
        if not (library and is_wanted and (details := await library.details(self._bench.workers["base"]))):
            return
        items = [
            {"callee": each.callee, "parameter": parameter.name, "names": self._names(each, parameter)}
            for each, parameter in self._parameters
        ]
        notes, _ = await self._bench.workers["base"].ask("draw", items, seconds=_DRAWING_SECONDS, **details)
        for (signature, parameter), note in zip(self._parameters, notes, strict=False):
            place, values = (signature.name, parameter.name), list(map(decoded, note.get("recipes", ())))
            if note.get("stopped") == "hook":
                self._supplies.failure = note
            elif values:
                self._stock.add(place, _gathered(parameter, values))
                self._supplies.drawn.add(place)
                self._stock.closed.update([place] if note["is_closed"] else [])

    def _names(self, signature: Signature, parameter: Parameter) -> list[str]:
        owner = f"{self._door.owner.name}." if self._door.owner and signature in self._door.methods else ""
        return [f"{name}.{parameter.name}" for name in (owner + signature.name, last_name(signature.name))]

    def _borrow(self, beside: list[Arguments]) -> None:
        """Neighbouring functions share receivers, and mean the same by a parameter's name."""
        arguments = [argument for each in beside for argument in each]
        if self._door.owner:
            self._stock.add(RECEIVER, [each.parts[0] for each in arguments if each.kind == "receiver"])
        for signature, parameter in self._parameters:
            place = (signature.name, parameter.name)
            if self._stock.is_lacking(signature, parameter) and not parameter.is_hinted:
                values = [each.parts[0] for each in arguments if each.kind == "keyword" and each.value == place[1]]
                self._stock.add(place, values)
                self._supplies.guessed += [parameter.name] * bool(values and signature is self._door.signature)

    async def _guess(self) -> None:
        door, stock = self._door, self._stock
        signatures = [door.signature, *([door.owner] if door.owner and not stock.at(RECEIVER) else [])]
        lacking = [
            (each, parameter)
            for each in signatures
            for parameter in each.parameters
            if stock.is_lacking(each, parameter) and not (parameter.is_hinted and parameter.is_optional)
        ]
        groups = [[pair for pair in lacking if not pair[1].is_optional]]
        for group in filter(None, groups + [[pair] for pair in lacking if pair[1].is_optional]):
            await self._guess_together([(signature.name, parameter.name) for signature, parameter in group])

    def _fill_variadic(self) -> None:
        """That no test passes `*args` or `**kwargs` is no reason to leave them empty."""
        signature = self._door.signature
        for parameter in signature.parameters:
            if parameter.is_variadic and not self._stock.at(place := (signature.name, parameter.name)):
                self._stock.add(place, _gathered(parameter, _GUESSES[0]))
                self._supplies.guessed.append(parameter.name)

    async def _guess_together(self, places: list[Place]) -> None:
        """Settles on one type for each place: the first with which the base runs well, and furthest."""
        kinds = range(len(_GUESSES))
        alike = [(kind,) * len(places) for kind in kinds]
        mixed = sorted(islice(product(kinds, repeat=len(places)), _MOST_COMBINATIONS * 20), key=sum)
        examples = []
        for combination in list(dict.fromkeys([*alike, *mixed]))[:_MOST_COMBINATIONS]:
            for sample in range(_SAMPLES):
                self._fill(places, [[_GUESSES[kind][sample % len(_GUESSES[kind])]] for kind in combination])
                if example := self._call_with(places):
                    examples.append((combination, example))
        trials = await self._bench.tried(self._door, [example for _, example in examples], ["base"])
        scores: dict[tuple[int, ...], tuple[int, set[int]]] = {}
        for (combination, _), trial in zip(examples, trials, strict=True):
            if trial.base.stopped == "effect" or not (trial.base.stopped or trial.base.is_accident):
                returned, lines = scores.get(combination, (0, set()))
                has_returned = "raised" not in trial.base.note
                scores[combination] = returned + has_returned, lines | {*trial.base.note.get("lines", ())}
        best = max(scores, key=lambda each: (min(scores[each][0], 2), len(scores[each][1])), default=None)
        self._fill(places, [_GUESSES[kind] for kind in best] if best else [[] for _ in places])
        self._supplies.guessed += [place[1] for place in places if best]

    def _call_with(self, places: list[Place]) -> Term | None:
        """A call that gives an argument for each of the places, optional or not."""
        door, stock = self._door, self._stock

        def call_of(signature: Signature) -> Term | None:
            call = stock.call_of(signature, share=0)
            wanted = (
                [each for each in stock.other_arguments(call) if (signature.name, each.value) in places] if call else []
            )
            return call and call.having((*call.parts, *wanted))

        call = call_of(door.signature)
        if call and door.owner and any(place[0] == door.owner.name for place in places):
            receiver = call_of(door.owner)
            return receiver and call.replaced((0, 0), receiver)
        return call

    def _fill(self, places: list[Place], values: list[list[Term]]) -> None:
        for place, terms in zip(places, values, strict=True):
            self._stock.clear(place)
            self._stock.add(place, terms)


def _restricted(parameter: Parameter, value: Term) -> Term:
    return Term("fixed", None, (value,)) if parameter.is_closed else value


def _gathered(parameter: Parameter, values: list[Term]) -> list[Term]:
    """The hint of `*args` or `**kwargs` is that of one value."""
    if parameter.kind == "var_positional":
        return [Term("list", None, tuple(values[start : start + start % 4])) for start in range(len(values))]
    if parameter.kind == "var_keyword":
        return [Term("dict", None, (Term("pair", None, (literal("extra"), value)),)) for value in values]
    return values
