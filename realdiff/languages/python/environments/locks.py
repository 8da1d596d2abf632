"""The versions that uv.lock or poetry.lock fixes for what the tests need."""

from collections.abc import Iterable, Iterator
from urllib.parse import parse_qs, urlsplit

from realdiff.errors import BuildError
from realdiff.languages.detection.paths import Read, join
from realdiff.languages.detection.python_manifest import Document, read_toml
from realdiff.languages.python.environments.distributions import canonical_name
from realdiff.languages.python.environments.poetry import git_address, poetry_allows, poetry_requirements
from realdiff.languages.python.environments.requirements import Markers, Requirement, marker_holds

LOCK_FILES = ("uv.lock", "poetry.lock")


def locked_versions(folder: str, read: Read, wanted: Iterable[Requirement], markers: Markers) -> list[Requirement]:
    """Pins for `wanted` and all that it needs. The rest of the lock (linters, docs) is left out."""
    packages: dict[str, list[Document]] = {}
    for package in _read_lock(folder, read).tables("package"):
        if _applies(package, markers):
            packages.setdefault(canonical_name(package.text("name")), []).append(package)
    pins, seen, pending = set(), set(), list(wanted)
    while pending:
        requirement = pending.pop()
        if (requirement.name, requirement.extras) in seen:
            continue
        seen.add((requirement.name, requirement.extras))
        variants = packages.get(requirement.name, [])
        for package in variants:
            pending += _needs(package, requirement.extras, markers)
        if variants and (pin := _pin(requirement.name, variants)):
            pins.add(pin)
    return sorted(pins)


def _read_lock(folder: str, read: Read) -> Document:
    for name in LOCK_FILES:
        lock, problem = read_toml(join(folder, name), read)
        if problem:
            raise BuildError(problem, "Write the lock file again with the tool that made it.")
        if lock.data:
            return lock
    return Document({})


def _applies(package: Document, markers: Markers) -> bool:
    options = package.strings("resolution-markers") or package.strings("markers")
    options = options or [text for text in package.table("markers").values() if isinstance(text, str)]
    marked_for_us = not options or any("extra" in option or marker_holds(option, markers) for option in options)
    return marked_for_us and poetry_allows(package.text("python-versions"), markers["python_full_version"])


def _needs(package: Document, extras: tuple[str, ...], markers: Markers) -> Iterator[Requirement]:
    if isinstance(package.get("dependencies"), dict):  # Poetry lists only the extras that the lock uses
        table = Document(package.get("dependencies"))
        yield from poetry_requirements(table, markers)
        yield from poetry_requirements(table, markers, optional=True)
        return
    optional = [entry for extra in extras for entry in package.tables("optional-dependencies", extra)]
    for entry in [*package.tables("dependencies"), *optional]:
        if "extra" in entry.text("marker") or marker_holds(entry.text("marker"), markers):
            yield Requirement(canonical_name(entry.text("name")), tuple(entry.strings("extra")))


def _pin(name: str, variants: list[Document]) -> Requirement | None:
    source = Document(variants[-1].get("source"))
    if any(source.get(kind) for kind in ("editable", "virtual", "directory", "path")):
        return None
    if source.text("type") in ("directory", "file"):
        return None
    if source.text("git"):
        parts = urlsplit(source.text("git"))
        subdirectory = parse_qs(parts.query).get("subdirectory", [""])[0]
        repository = parts._replace(query="", fragment="").geturl()
        return Requirement(name, address=git_address(repository, parts.fragment, subdirectory))
    if source.text("type") == "git":
        address = git_address(source.text("url"), source.text("resolved_reference"), source.text("subdirectory"))
        return Requirement(name, address=address)
    if source.text("url") and source.text("type") in ("", "url"):
        return Requirement(name, address=source.text("url"))
    first, last = variants[0].text("version"), variants[-1].text("version")
    # Locks list a package's versions in ascending order; where several remain, the resolver picks among them.
    return Requirement(name, versions=f"=={last}" if first == last else f"<={last},>={first}") if last else None
