"""Compiles a product with its probes, doing without those that the compiler rejects."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from realdiff.errors import BuildError, ToolError
from realdiff.languages.instrumented.product import Product
from realdiff.sides import Side

_MOST_ROUNDS = 12


class Complaint(NamedTuple):
    file: str
    """Relative to the repository's root."""
    line: int
    message: str


class Failure(NamedTuple):
    output: str
    """The compiler's own words."""
    complaints: Sequence[Complaint] = ()


Compile = Callable[[], Awaitable[Failure | None]]


async def compile_with_probes(side: Side, product: Product, probed: Compile, untouched: Compile) -> None:
    """`probed` writes the product's live probes and compiles; `untouched` tells their fault from ours."""
    for _ in range(_MOST_ROUNDS):
        failure = await probed()
        if failure is None:
            return
        if not _drop(product, failure.complaints):
            break
    if theirs := await untouched():
        raise BuildError(f"The {side} does not build:\n{theirs.output}", "Make it build in a fresh checkout.")
    assert failure is not None
    raise ToolError(
        f"The {side} builds, but not with realdiff's probes:\n{failure.output}",
        "This is a fault in realdiff. Naming the file in `exclude_namespaces` may get past it.",
    )


def _drop(product: Product, complaints: Sequence[Complaint]) -> bool:
    """Says whether any probe was left to drop."""
    blamed = {}
    for file, line, message in complaints:
        if file in product.sources:
            probe = product.probe_at(file, line)
            is_in_member = any(each.member.line <= line <= each.member.end for each in product.probes_in[file])
            for each in [probe] if probe else [] if is_in_member else product.live_probes(file):
                blamed[each] = f"its probe does not compile: {message}"
    product.dropped |= blamed
    return bool(blamed)
