"""Turns the edits into what each side's tracer listens for."""

from pathlib import Path

import anyio

from realdiff.comparison.subject import Subject
from realdiff.edits.analysis import add_edits
from realdiff.edits.model import Edits
from realdiff.git.repository import FileChange
from realdiff.sides import SIDES, Side
from realdiff.trace.plan import Focus, Scope

_READING_BUDGET = 100_000_000
_LEAST_POOL, _LARGEST_POOL = 1_000, 400_000
_BUILD_LEFTOVERS = (".realdiff-site/", "build/", ".egg-info/", ".dist-info/")


async def add_build_edits(subject: Subject, edits: Edits, tracked: set[str]) -> None:
    """What differs between the built sides is edited too: dependencies, and generated files."""
    dependencies = subject.dependencies
    edits.packages, edits.dependencies = dependencies.packages, dependencies.descriptions
    if dependencies.untraceable:
        edits.unbounded = "a dependency changed whose use cannot be traced"
    if subject.generates_files:
        generated = [
            FileChange(path, None, "modified")
            for path in await subject.pool.differences()
            if path not in tracked and not any(part in path for part in _BUILD_LEFTOVERS)
        ]
        # Binaries differ from build to build; their sources are among the data files already.
        sources = [change for change in generated if subject.toolchain.is_source(change.path)]
        await add_edits(edits, sources, subject.built, subject.toolchain)
        edits.generated = {change.path for change in generated if change not in sources}
    subject.toolchain.add_indirect_edits(edits)


def _pool(tree: Path, scope: Scope) -> int:
    """How much of a hot member's values each test may read: one budget, shared out by the size of the suite."""
    size = sum(file.stat().st_size for file in map(tree.joinpath, scope.harness) if file.is_file())
    return min(max(_READING_BUDGET // (size + 1), _LEAST_POOL), _LARGEST_POOL)


async def tests_naming(subject: Subject, constants: set[str]) -> frozenset[str] | None:
    """The files whose tests may pass a constant to anything. None for all of them, if a shared helper names one."""
    toolchain = subject.toolchain
    naming = filter(toolchain.is_source, await subject.mentions(sorted(constants), []) if constants else ())
    tests = frozenset(file for file in naming if toolchain.is_test(file) or toolchain.holds_tests(file))
    return tests if all(map(toolchain.holds_tests, tests)) else None


async def focus_on(subject: Subject, edits: Edits, scope: Scope, exhaustive: bool) -> dict[Side, Focus]:
    tests = await tests_naming(subject, edits.changed_names)
    files = edits.files_of("data", "project", "documentation") | edits.generated
    # What an excluded file hands to a test shows only in what the test does with it.
    is_hidden = not scope.excluded.isdisjoint(edits.files_of("source"))
    wide = bool(edits.unbounded) or is_hidden or tests is None
    pool = await anyio.to_thread.run_sync(_pool, subject.pool.template("base"), scope)
    return {
        side: Focus(
            edited=edits.source[side],
            aliases=edits.aliases if side == "base" else {},
            fields=edits.fields,
            names=frozenset(edits.names),
            files=files,
            test_data=edits.files_of("test-data"),
            packages=edits.packages,
            wide=wide,
            wide_files=tests or frozenset(),
            pool=pool,
            state=bool(edits.files_of("source", "data") or edits.packages),
            tests_edited=bool(edits.tests.files),
            exhaustive=exhaustive,
        )
        for side in SIDES
    }
