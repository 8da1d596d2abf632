"""Go's own sites: beside each member, the function literals inside it, which may run long after it has returned."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from msgspec import field
from msgspec.structs import asdict, replace
from tree_sitter import Node

from realdiff.languages.go.captures import outlets_of
from realdiff.languages.go.grammar import find_all
from realdiff.languages.go.shared_state import written_by
from realdiff.languages.instrumented.product import Probe, Product
from realdiff.trace.plan import Focus, Site

_SLOTS = 1 << 20
"""As many as tracers/go/tracer/plan.go has."""


class GoSite(Site, frozen=True, rename="camel", omit_defaults=True):
    member: int = 0
    is_literal: bool = False
    writes: list[str] = field(default_factory=list)
    outlets: list[int] = field(default_factory=list)


class Function(NamedTuple):
    slot: int
    """It stands for the file, whatever other files there are."""
    place: int
    """Among the functions of its file."""
    node: Node
    probe: Probe
    """Of the member that it is, or lies in."""


class Functions:
    """The product's members and literals, file by file."""

    def __init__(self, product: Product) -> None:
        self._product = product
        self._all: list[Function] = []
        self.first_sites: dict[int, int] = {}
        """By slot."""
        for file, probes in product.probes_in.items():
            slot = crc32(ascii(file).encode()) % _SLOTS
            while slot in self.first_sites:
                slot = (slot + 1) % _SLOTS
            self.first_sites[slot] = len(self._all)
            found = ((node, probe) for probe in probes for node in _with_literals(probe.member.node))
            self._all += [Function(slot, place, *each) for place, each in enumerate(found)]

    def live(self) -> dict[str, list[Function]]:
        """By file. A literal loses its probe with its member."""
        found: dict[str, list[Function]] = {}
        for function in self._all:
            if function.probe not in self._product.dropped:
                found.setdefault(function.probe.file, []).append(function)
        return found

    @cached_property
    def _uses(self) -> list[tuple[list[str], list[int]]]:
        return [(written_by(each.node, each.probe, self._product), outlets_of(each.node)) for each in self._all]

    def sites(self, members: list[Site], focus: Focus) -> Iterator[GoSite]:
        for (*_, node, probe), (writes, outlets) in zip(self._all, self._uses, strict=True):
            site, is_literal = members[probe.number], node != probe.member.node
            if is_literal:
                name = f"{site.name}.func"
                roles = {"watched": name in focus.watch, "differing": name in focus.differing}
                site = replace(site, name=name, line=node.start_point[0] + 1, **roles)
            yield GoSite(**asdict(site), member=probe.number, is_literal=is_literal, writes=writes, outlets=outlets)


def _with_literals(member: Node) -> list[Node]:
    literals = find_all(member, "func_literal") if (member.text or b"").count(b"func") > 1 else []
    return [member, *(node for node in literals if node != member)]
