"""The installed packages that differ between the two sides."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import anyio

from realdiff.languages.python.environments.distributions import Distribution, canonical_name
from realdiff.languages.python.environments.environment import Environment


@dataclass(frozen=True)
class ChangedPackages:
    modules: frozenset[str] = frozenset()  # top-level import names
    native: bool = False
    descriptions: list[str] = field(default_factory=list)
    dependents: frozenset[str] | None = frozenset()  # see Dependencies


async def changed_packages(base: Environment, change: Environment) -> ChangedPackages:
    if base.python == change.python:
        return ChangedPackages()
    return await anyio.to_thread.run_sync(_compare, base, change)


def _compare(base: Environment, change: Environment) -> ChangedPackages:
    names = sorted({*base.packages, *change.packages})
    steps = {name: step for name in names if (step := _difference(base.packages.get(name), change.packages.get(name)))}
    installed = [*base.packages.items(), *change.packages.items()]
    code = _code_of(package for name, package in installed if name in steps)
    return ChangedPackages(
        _modules(code),
        any(path.endswith(".so") for path in code),
        [f"{name} {step}" for name, step in steps.items()],
        _dependents(set(steps), installed),
    )


def _code_of(packages: Iterable[Distribution]) -> set[str]:
    return {path for package in packages for path in _files(package) if path.endswith((".py", ".so"))}


def _modules(code: set[str]) -> frozenset[str]:
    return frozenset(path.partition("/")[0].partition(".")[0] for path in code)


def _dependents(changed: set[str], installed: list[tuple[str, Distribution]]) -> frozenset[str] | None:
    """An extra's requirements count, as nothing records which extras were asked for."""
    needs = [
        (name, canonical_name(need))
        for name, package in installed
        for need, marker in re.findall(r"^Requires-Dist: *([\w.-]+)(.*)", package.read("METADATA"), re.MULTILINE)
        if not re.search(r"""extra == ["'](dev|test|doc|lint)""", marker)
    ]
    while more := {name for name, need in needs if need in changed} - changed:
        changed = changed | more
    packages = [(name, package) for name, package in installed if name in changed]
    if any(name == "pytest" or "[pytest11]" in package.read("entry_points.txt") for name, package in packages):
        return None
    return _modules(_code_of(package for _, package in packages))


def _difference(old: Distribution | None, new: Distribution | None) -> str | None:
    if old is None or new is None:
        return f"{new.version} added" if new else f"{old.version} removed" if old else None
    if old.version != new.version:
        return f"{old.version} -> {new.version}"
    # Two commits or files can carry one version number.
    from_address = old.read("direct_url.json") or new.read("direct_url.json")
    return f"{new.version} (different content)" if from_address and _files(old) != _files(new) else None


def _files(package: Distribution) -> dict[str, str]:
    """Path -> hash, for what it installed among the importable files."""
    rows = (row for row in csv.reader(package.read("RECORD").splitlines()) if len(row) > 1)
    foreign = ("../", "/", f"{package.metadata_folder.name}/")
    return {row[0]: row[1] for row in rows if not row[0].startswith(foreign) and not row[0].endswith(".pyc")}
