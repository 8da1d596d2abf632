"""The ways into a target: a function that can be called by name, with one set of arguments that suits both sides."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from realdiff.probe.terms import Term, decoded, short_callee
from realdiff.sides import SIDES, Side

_ARGUMENT_KINDS = {"var_positional": "star", "var_keyword": "stars"}


class IncompatibleError(Exception):
    """No one call suits both signatures."""


@dataclass(frozen=True)
class Parameter:
    name: str
    """As the base calls it."""
    spelled: str
    kind: str
    is_optional: bool
    default: Term | None
    is_hinted: bool
    is_closed: bool

    def given(self, value: Term) -> Term:
        return Term(_ARGUMENT_KINDS.get(self.kind, "keyword"), self.name, (value,))

    @property
    def is_variadic(self) -> bool:
        return self.kind in _ARGUMENT_KINDS


@dataclass(frozen=True)
class Signature:
    callee: str
    parameters: tuple[Parameter, ...]

    @property
    def name(self) -> str:
        return short_callee(self.callee)


@dataclass
class Door:
    members: dict[Side, str]
    """`file::Qualified.name` on each side."""
    form: str
    """function, constructor, method, getter or setter."""
    signature: Signature
    """What both sides accept."""
    owner: Signature | None = None
    """The constructor of a receiver."""
    methods: list[Signature] = field(default_factory=list)
    own: dict[Side, dict[str, Signature]] = field(default_factory=lambda: {side: {} for side in SIDES})
    """Each side's version of all those."""

    @property
    def signatures(self) -> list[Signature]:
        return [self.signature, *filter(None, [self.owner]), *self.methods]

    @property
    def renamed_parameters(self) -> dict[str, str]:
        parameters = (each for signature in self.own["change"].values() for each in signature.parameters)
        return {each.name: each.spelled for each in parameters if each.name != each.spelled}


def door_between(base: dict[str, Any], change: dict[str, Any]) -> Door:
    """From the two sides' descriptions."""
    own: dict[Side, dict[str, Signature]] = {side: {} for side in SIDES}

    def common(before: dict[str, Any], after: dict[str, Any]) -> Signature:
        old, new = _signature(before), _signature(after)
        new = _in_terms_of(old, new)
        shared = _shared(old, new)
        own["base"][old.name], own["change"][old.name] = old, new
        return shared

    members: dict[Side, str] = {"base": base["member"], "change": change["member"]}
    door = Door(members, base["form"], common(base["signature"], change["signature"]), own=own)
    if "owner" in base:
        door.owner = common(base["owner"], change["owner"])
        others = {method["callee"]: method for method in change["methods"]}
        for method in (method for method in base["methods"] if method["callee"] in others):
            try:
                door.methods.append(common(method, others[method["callee"]]))
            except IncompatibleError:
                continue
    return door


def _signature(described: dict[str, Any]) -> Signature:
    parameters = (
        Parameter(**each | {"spelled": each["name"], "default": each["default"] and decoded(each["default"])})
        for each in described["parameters"]
    )
    return Signature(described["callee"], tuple(parameters))


def _in_terms_of(old: Signature, new: Signature) -> Signature:
    """A parameter that keeps its position and its default under a new name was renamed."""
    names = [{each.name for each in signature.parameters} for signature in (old, new)]
    parameters = list(new.parameters)
    for index, (before, after) in enumerate(zip(old.parameters, new.parameters, strict=False)):
        is_alike = (before.is_variadic, before.default) == (after.is_variadic, after.default)
        if is_alike and before.name not in names[1] and after.name not in names[0]:
            parameters[index] = replace(after, name=before.name)
    return Signature(new.callee, tuple(parameters))


def _shared(old: Signature, new: Signature) -> Signature:
    before, after = ({each.name: each for each in signature.parameters} for signature in (old, new))
    for side, own, theirs in (("base", before, after), ("change", after, before)):
        for name in (name for name, each in own.items() if name not in theirs and not each.is_optional):
            raise IncompatibleError(f"only the {side} has the parameter `{name}` of {old.name}")
    parameters = (
        replace(each, is_optional=each.is_optional and after[name].is_optional)
        for name, each in before.items()
        if name in after
    )
    return Signature(old.callee, tuple(parameters))


def arranged(signature: Signature, arguments: tuple[Term, ...], by_name: bool) -> Iterator[tuple[str, Term]]:
    """The arguments in this signature's order, each with what is written before it."""
    given = {each.value: each for each in arguments}
    needs_position = [
        index
        for index, each in enumerate(signature.parameters)
        if each.name in given and each.kind in ("positional_only", "var_positional")
    ]
    in_line = True
    for index, each in enumerate(signature.parameters):
        is_forced = index <= max(needs_position, default=-1)
        argument = given.get(each.name) or (each.given(each.default) if is_forced and each.default else None)
        if argument is None:
            in_line = False
        elif each.is_variadic:
            yield "*" if each.kind == "var_positional" else "**", argument
        else:
            in_line &= is_forced or not (by_name or each.is_optional or each.kind == "keyword_only")
            yield "" if in_line else f"{each.spelled}=", argument
