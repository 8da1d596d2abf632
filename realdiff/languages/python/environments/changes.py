"""The installed packages that differ between the two sides."""

import csv
from dataclasses import dataclass, field

import anyio

from realdiff.languages.python.environments.distributions import Distribution
from realdiff.languages.python.environments.environment import Environment


@dataclass(frozen=True)
class ChangedPackages:
    modules: frozenset[str] = frozenset()  # top-level import names
    native: bool = False
    descriptions: list[str] = field(default_factory=list)


async def changed_packages(base: Environment, change: Environment) -> ChangedPackages:
    if base.python == change.python:
        return ChangedPackages()
    return await anyio.to_thread.run_sync(_compare, base, change)


def _compare(base: Environment, change: Environment) -> ChangedPackages:
    paths: set[str] = set()
    descriptions = []
    for name in sorted({*base.packages, *change.packages}):
        old, new = base.packages.get(name), change.packages.get(name)
        if difference := _difference(old, new):
            descriptions.append(f"{name} {difference}")
            paths.update(path for package in (old, new) if package for path in _files(package))
    code = [path for path in paths if path.endswith((".py", ".so"))]
    modules = {path.partition("/")[0].partition(".")[0] for path in code}
    return ChangedPackages(frozenset(modules), any(path.endswith(".so") for path in code), descriptions)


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
