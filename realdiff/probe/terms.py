"""An input as a tree that says how to make it. Each side makes its own copy, with its own classes.

| Kind | Value | Parts |
|---|---|---|
| atom | None, a bool, a number, text or bytes | |
| name, code | `module:Qualified.name`, the source of a lambda | |
| list, tuple, set | | elements |
| dict, record | | pairs, each of a key and a value. A record's keys are fixed |
| call, step | the callee, a method's name | arguments |
| read | a property that is read as a step | |
| receiver, positional, keyword, star, stars | the parameter | the value |
| after | | an object, then the steps that are taken on it |
| sequence | | calls of the target, of which the last is compared |
| sum | | two values to add |
| fixed | | a value that may be swapped for another but not varied |
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

Path = tuple[int, ...]
Place = tuple[str, ...]
"""A role that values can fill in one another's stead, such as the elements of one parameter."""
ARGUMENTS = ("receiver", "positional", "keyword", "star", "stars")
RECEIVER: Place = ("self",)


class Term(NamedTuple):
    kind: str
    value: Any = None
    parts: tuple["Term", ...] = ()

    @property
    def key(self) -> str:
        """Unlike equality, it tells 1 from 1.0 and True."""
        return f"{self.kind[:3]}{self.value!r}({','.join(part.key for part in self.parts)})"

    @property
    def callee(self) -> str:
        return short_callee(self.value)

    def having(self, parts: Iterable["Term"]) -> "Term":
        return Term(self.kind, self.value, tuple(parts))

    def replaced(self, path: Path, new: "Term") -> "Term":
        if not path:
            return new
        index = path[0]
        return self.having((*self.parts[:index], self.parts[index].replaced(path[1:], new), *self.parts[index + 1 :]))

    def walk(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class Site(NamedTuple):
    path: Path
    place: Place
    term: Term


def short_callee(reference: str) -> str:
    """Without its module, of which a class may have a public and a private one."""
    return reference.rpartition(":")[2]


def atom(value: Any) -> Term:
    return Term("atom", value)


def literal(value: Any) -> Term:
    if isinstance(value, dict):
        return Term("dict", None, tuple(Term("pair", None, tuple(map(literal, pair))) for pair in value.items()))
    return Term("list", None, tuple(map(literal, value))) if isinstance(value, list) else atom(value)


def decoded(recipe: list[Any]) -> Term:
    kind, value, parts = recipe
    return atom(value.encode("latin-1")) if kind == "bytes" else Term(kind, value, tuple(map(decoded, parts)))


def unique(terms: Iterable[Term]) -> list[Term]:
    return list({term.key: term for term in terms}.values())


def sites(term: Term, path: Path = (), place: Place = ()) -> Iterator[Site]:
    """Every part that could be something else, outermost first."""
    if term.kind not in ARGUMENTS:
        yield Site(path, place, term)
    if term.kind != "fixed":
        for index, part in enumerate(term.parts):
            if not (term.kind == "pair" and index == 0 and place[-1] == "field"):
                yield from sites(part, (*path, index), _place_of(term, index, place))


def _place_of(owner: Term, index: int, place: Place) -> Place:
    part = owner.parts[index]
    match owner.kind:
        case "call" | "step":
            return RECEIVER if part.kind == "receiver" else (owner.callee, part.value)
        case "after":
            return (*place, "step") if index else place
        case "list" | "set" | "dict":
            return (*place, "item")
        case "record":
            return (*place, str(part.parts[0].value), "field")
        case "tuple" | "sum":
            return (*place, str(index))
        case "pair":
            name = owner.parts[0].value
            return (*place, "value", name if isinstance(name, str) else "") if index else (*place, "key")
    return place


def weight(term: Term) -> tuple[float, float, str]:
    """Lower is simpler: fewer parts and characters, then smaller numbers."""
    size = magnitude = 0.0
    for each in term.walk():
        value = each.value
        size += 1
        if each.kind != "atom" or value is None:
            continue
        if isinstance(value, str | bytes):
            size += len(value)
            magnitude += sum(character not in ("a", ord("a")) for character in value)
        elif value == value:
            magnitude += min(abs(value), 1e300) + (value < 0) / 2 + isinstance(value, float) * len(repr(value))
    return size, magnitude, term.key
