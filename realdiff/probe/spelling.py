"""Writes an input as Python source. What a report shows, and what a test holds, is what ran."""

import builtins
import keyword
import math
import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field

from realdiff.probe.doors import Door, arranged
from realdiff.probe.terms import Term
from realdiff.sides import Side

_PREFIXES = {"positional": "", "star": "*", "stars": "**"}
_RESERVED = frozenset([*vars(builtins), *keyword.kwlist, "result", "caught", "output", "pytest"])
Scrub = Callable[[str], str]


@dataclass
class Script:
    imports: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each name that it binds, the module and the name there."""
    setup: list[str] = field(default_factory=list)
    call: str = ""
    variables: dict[str, str] = field(default_factory=dict)
    """For each parameter of the call that was given one."""

    @property
    def import_lines(self) -> list[str]:
        return [
            f"from {module} import {name}" + f" as {alias}" * (alias != name)
            for alias, (module, name) in self.imports.items()
        ]


class Speller:
    """Spells one example for one side."""

    def __init__(self, door: Door, side: Side, scrub: Scrub = str) -> None:
        self._door, self._scrub = door, scrub
        self._signatures = door.own[side]
        self.script = Script()
        self._taken = set(_RESERVED)

    def spell(self, example: Term, bound: Container[str] | None = None) -> Script:
        """Gives the `bound` arguments a variable each; by default, all of them."""
        *earlier, last = example.parts if example.kind == "sequence" else [example]
        for call in earlier:
            self.script.setup.append(self._door_call(call, ()))
        self.script.call = self._door_call(last, bound)
        return self.script

    def _door_call(self, call: Term, bound: Container[str] | None) -> str:
        def value_of(argument: Term) -> str:
            source = self._term(argument.parts[0])
            if bound is None or argument.value in bound:
                name = _noun_for(argument.parts[0]) if argument.kind == "receiver" else argument.value
                is_made = argument.parts[0].kind == "after"
                source = self.script.variables[argument.value] = source if is_made else self._assign(name, source)
            return source

        signature = self._signatures[self._door.signature.name]
        if self._door.owner is None:
            return f"{self.name(signature.callee)}({self._arguments(call, value_of)})"
        receiver, attribute = value_of(call.parts[0]), signature.callee.rpartition(".")[2]
        arguments = self._arguments(call.having(call.parts[1:]), value_of)
        if self._door.form == "setter":
            return f"setattr({receiver}, {attribute!r}, {arguments})"
        return f"{receiver}.{attribute}" + f"({arguments})" * (self._door.form == "method")

    def _arguments(self, call: Term, value_of: Callable[[Term], str]) -> str:
        if signature := self._signatures.get(call.callee):
            pairs = list(arranged(signature, call.parts, by_name=signature.name == self._owner_name))
        else:
            pairs = [(_PREFIXES.get(each.kind, f"{each.value}="), each) for each in call.parts]
        spelled = ((prefix, value_of(argument)) for prefix, argument in pairs)
        # `*[1, 2]` reads better as `1, 2`.
        plain = (source[1:-1] if (prefix, source[0]) == ("*", "[") else prefix + source for prefix, source in spelled)
        return ", ".join(filter(None, plain))

    @property
    def _owner_name(self) -> str:
        return self._door.owner.name if self._door.owner else ""

    def _term(self, term: Term) -> str:
        match term.kind:
            case "atom":
                return self._atom(term.value)
            case "name":
                return self.name(term.value)
            case "code":
                return str(term.value)
            case "call":
                return f"{self.name(self._callee(term))}({self._arguments(term, self._value_of)})"
            case "after":
                variable = self._assign(_noun_for(term), self._term(term.parts[0]))
                for step in term.parts[1:]:
                    self.script.setup.append(self._step(variable, step))
                return variable
            case "sum":
                return " + ".join(map(self._term, term.parts))
            case "pair":
                return ": ".join(map(self._term, term.parts))
        inner = ", ".join(map(self._term, term.parts))
        match term.kind:
            case "list":
                return f"[{inner}]"
            case "tuple":
                return f"({inner}{',' * (len(term.parts) == 1)})"
            case "fixed":
                return inner
        return "set()" if term.kind == "set" and not inner else f"{{{inner}}}"

    def _value_of(self, argument: Term) -> str:
        return self._term(argument.parts[0])

    def _step(self, variable: str, step: Term) -> str:
        return f"{variable}.{step.value}" + f"({self._arguments(step, self._value_of)})" * (step.kind == "step")

    def _callee(self, call: Term) -> str:
        """A class that the change moved or renamed goes by its new name there."""
        own, old = self._signatures.get(call.callee), self._door.own["base"].get(call.callee)
        return own.callee if own and old and own.callee != old.callee else str(call.value)

    def _atom(self, value: object) -> str:
        if isinstance(value, float) and not math.isfinite(value):
            return f"float('{value}')"
        if isinstance(value, bytes):
            return repr(self._scrub(value.decode("latin-1")).encode("latin-1"))
        return repr(self._scrub(value) if isinstance(value, str) else value)

    def name(self, reference: str) -> str:
        module, _, qualified = reference.rpartition(":")
        if module in ("builtins", ""):
            return qualified
        top, dot, rest = qualified.partition(".")
        alias = next((alias for alias, origin in self.script.imports.items() if origin == (module, top)), None)
        if alias is None:
            # pytest would take such a name for a test of its own.
            alias = self._fresh(f"the_{top}" if top.lower().startswith("test") else top)
            self.script.imports[alias] = module, top
        return alias + dot + rest

    def _assign(self, name: str, source: str) -> str:
        variable = self._fresh(name)
        self.script.setup.append(f"{variable} = {source}")
        return variable

    def _fresh(self, name: str) -> str:
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name


def _noun_for(term: Term) -> str:
    made = next((each.callee for each in term.walk() if each.kind == "call"), "receiver")
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", made.rpartition(".")[2]).lower()
