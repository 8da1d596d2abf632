"""The values that are known to suit each place in an input."""

from collections.abc import Iterable
from random import Random

from realdiff.probe.doors import Door, Parameter, Signature
from realdiff.probe.terms import RECEIVER, Place, Term, sites

_MOST_IN_A_PLACE = 500


class Stock:
    def __init__(self, door: Door, random: Random) -> None:
        self._door, self._random = door, random
        self._values: dict[Place, dict[str, Term]] = {}
        self._arguments: dict[str, dict[str, Term]] = {}
        self.closed: set[Place] = set()
        """The places that only take what the user's strategy gives."""

    def add(self, place: Place, terms: Iterable[Term]) -> None:
        for term in terms:
            for _, where, part in sites(term, place=place):
                known = self._values.setdefault(where, {})
                if len(known) < _MOST_IN_A_PLACE and (where == place or where not in self.closed):
                    known[part.key] = part
                if part.kind in ("call", "step"):
                    keywords = (each for each in part.parts if each.kind == "keyword")
                    self._arguments.setdefault(part.callee, {}).update((each.value, each) for each in keywords)

    def clear(self, place: Place) -> None:
        self._values = {where: known for where, known in self._values.items() if where[: len(place)] != place}

    def at(self, place: Place) -> list[Term]:
        return list(self._values.get(place, {}).values())

    def pick(self, place: Place) -> Term | None:
        known, owner = self.at(place), self._door.owner
        if place == RECEIVER and owner and (not known or self._random.random() < 0.2) and (made := self.call_of(owner)):
            return made
        return self._random.choice(known) if known else None

    def is_lacking(self, signature: Signature, parameter: Parameter) -> bool:
        """A default of None says nothing of what else the parameter takes."""
        known = self.at((signature.name, parameter.name))
        return all(term == parameter.default and term.value is None for term in known) and not parameter.is_variadic

    def call_of(self, signature: Signature, kind: str = "call", share: float = 0.3) -> Term | None:
        """A new call, with that share of the optional arguments."""
        arguments = []
        if signature is self._door.signature and self._door.owner:
            if (receiver := self.pick(RECEIVER)) is None:
                return None
            arguments.append(Term("receiver", "self", (receiver,)))
        for parameter in signature.parameters:
            if not parameter.is_optional or self._random.random() < (0.7 if parameter.is_variadic else share):
                if value := self.pick((signature.name, parameter.name)):
                    arguments.append(parameter.given(value))
                elif not parameter.is_optional:
                    return None
        return Term(kind, signature.callee, tuple(arguments))

    def other_arguments(self, call: Term) -> list[Term]:
        """Arguments that could join this call."""
        signature = next((each for each in self._door.signatures if each.name == call.callee), None)
        if signature is None:
            found = list(self._arguments.get(call.callee, {}).values())
        else:
            values = ((each, self.pick((signature.name, each.name))) for each in signature.parameters)
            found = [each.given(value) for each, value in values if value]
        given = {each.value for each in call.parts}
        return [each for each in found if each.value not in given]

    def step(self) -> Term | None:
        """Something to do to a receiver before the call."""
        if self._door.methods and self._random.random() < 0.5:
            return self.call_of(self._random.choice(self._door.methods), "step")
        return self.pick((*RECEIVER, "step"))

    def may_resize(self, place: Place, term: Term) -> bool:
        """A tuple is a record, unless its place is known to take several lengths."""
        if term.kind == "tuple":
            return len({len(each.parts) for each in self.at(place) if each.kind == "tuple"}) > 1
        return term.kind in ("list", "set", "dict")

    def may_omit(self, call: Term, argument: Term) -> bool:
        signature = next((each for each in self._door.signatures if each.name == call.callee), None)
        if signature is None:
            return argument.kind == "keyword"
        return any(each.name == argument.value and each.is_optional for each in signature.parameters)
