"""Go's own sites: beside each member, the function literals inside it, which may run long after it has returned."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec import field
from msgspec.structs import asdict, replace
from tree_sitter import Node

from realdiff.languages.go.grammar import find_all
from realdiff.languages.go.shared_state import written_by
from realdiff.languages.instrumented.product import Probe, Product
from realdiff.trace.plan import Focus, Site


class GoSite(Site, frozen=True, rename="camel", omit_defaults=True):
    member: int = 0
    is_literal: bool = False
    writes: list[str] = field(default_factory=list)


class Function(NamedTuple):
    number: int
    node: Node
    probe: Probe
    """Of the member that it is, or lies in."""


class Functions:
    """Numbers the literals after the product's members."""

    def __init__(self, product: Product) -> None:
        self._product = product
        self._all = [Function(probe.number, probe.member.node, probe) for probe in product.probes]
        for probe in product.probes:
            member = probe.member.node
            literals = find_all(member, "func_literal") if (member.text or b"").count(b"func") > 1 else []
            inner = (node for node in literals if node != member)
            self._all += [Function(number, node, probe) for number, node in enumerate(inner, len(self._all))]

    def live(self) -> dict[str, list[tuple[int, Node]]]:
        """By file. A literal loses its probe with its member."""
        found: dict[str, list[tuple[int, Node]]] = {}
        for number, node, probe in self._all:
            if probe not in self._product.dropped:
                found.setdefault(probe.file, []).append((number, node))
        return found

    @cached_property
    def _writes(self) -> list[list[str]]:
        return [written_by(each.node, each.probe, self._product) for each in self._all]

    def sites(self, members: list[Site], focus: Focus) -> Iterator[GoSite]:
        for (number, node, probe), writes in zip(self._all, self._writes, strict=True):
            site, is_literal = members[probe.number], number != probe.number
            if is_literal:
                name = f"{site.name}.func"
                roles = {"watched": name in focus.watch, "differing": name in focus.differing}
                site = replace(site, name=name, line=node.start_point[0] + 1, **roles)
            yield GoSite(**asdict(site), member=probe.number, is_literal=is_literal, writes=writes)
