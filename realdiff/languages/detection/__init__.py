"""Works out what to run, and where, from a repository's tracked files and its settings."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from realdiff.errors import RefusalError
from realdiff.languages.detection.defaults import defaults_for
from realdiff.languages.detection.entry_points import EntryPoint, find_entry_points
from realdiff.languages.detection.paths import Read, files_under, join

if TYPE_CHECKING:
    from realdiff.config import Config

__all__ = ["Project", "detect"]

_CONFIG_FILE = ".realdiff/config.yml"
_MOST_LISTED = 6


@dataclass(frozen=True)
class Project:
    """Commands run in `workdir`. Every path is relative to the repository's root."""

    language: str
    workdir: str = "."
    entry_point: str = "."
    build: str | None = None
    test: str = ""
    test_projects: tuple[str, ...] = ()
    source_roots: tuple[str, ...] = ()
    include_namespaces: tuple[str, ...] = ()
    exclude_namespaces: tuple[str, ...] = ()
    source: Literal["config", "detected", "config+detected"] = "detected"


def detect(files: Sequence[str], read: Read, config: Config) -> Project:
    """The project among `files`, which are the tracked posix paths. Whatever `config` sets wins."""
    scope = config.workdir or "."
    visible = files_under(scope, files)
    if config.workdir and not visible:
        cause = f"`workdir: {scope}` is not a folder with tracked files."
        raise RefusalError(cause, f"Correct it in {_CONFIG_FILE}. It is relative to the repository's root.")
    entry = _choose(find_entry_points(visible, lambda path: read(join(scope, path))), config)
    workdir = config.workdir or entry.folder
    entry_point = join(scope, entry.path)
    defaults = defaults_for(entry.language, workdir, posixpath.relpath(f"/{entry_point}", f"/{workdir}"), files, read)
    return Project(
        language=entry.language,
        workdir=workdir,
        entry_point=entry_point,
        build=config.build or defaults.build,
        test=config.test or defaults.test,
        test_projects=tuple(config.test_projects or defaults.test_projects),
        source_roots=tuple([_rooted(root, workdir, files) for root in config.source_roots] or defaults.source_roots),
        include_namespaces=tuple(config.include_namespaces),
        exclude_namespaces=tuple(config.exclude_namespaces),
        source=_source(config),
    )


def _choose(found: list[EntryPoint], config: Config) -> EntryPoint:
    found = [entry for entry in found if config.language in (None, entry.language)]
    candidates = [entry for entry in found if entry.has_tests]
    if not candidates and (config.test or config.language):  # the user vouches for tests that we do not recognise
        candidates = found
    if config.language and (not candidates or config.workdir):
        return min(candidates, key=lambda entry: entry.rank, default=EntryPoint(config.language, ".", ".", False))
    if not candidates:
        seen = f" No tests stand behind {_listed(found)}." if found else ""
        cause = f"No project with tests was found.{seen}"
        raise RefusalError(cause, f"Commit the tests, or set `language:` and `test:` in {_CONFIG_FILE}.")
    best = min(entry.rank for entry in candidates)
    tied = [entry for entry in candidates if entry.rank == best]
    if len(tied) == 1 or (config.workdir and len({entry.language for entry in tied}) == 1):
        return tied[0]
    raise RefusalError(f"Several projects are equally likely: {_listed(tied)}.", _tie_remedy(tied))


def _tie_remedy(tied: list[EntryPoint]) -> str:
    if len({entry.language for entry in tied}) == len(tied):
        settings = [f"`language: {entry.language}`" for entry in tied]
    elif len({entry.folder for entry in tied}) == len(tied):
        settings = [f"`workdir: {entry.folder}`" for entry in tied]
    else:
        settings = [f"`workdir: {entry.folder}` with `language: {entry.language}`" for entry in tied]
    return f"Choose one in {_CONFIG_FILE}: {' or '.join(settings[:_MOST_LISTED])}."


def _listed(entries: list[EntryPoint]) -> str:
    shown = ", ".join(f"{entry.path} ({entry.language})" for entry in entries[:_MOST_LISTED])
    return shown + (f" and {len(entries) - _MOST_LISTED} more" if len(entries) > _MOST_LISTED else "")


def _rooted(root: str, workdir: str, files: Sequence[str]) -> str:
    """A configured root that exists only inside the workdir was written relative to it."""
    inside = join(workdir, root)
    return inside if not files_under(root, files) and files_under(inside, files) else root


def _source(config: Config) -> Literal["config", "detected", "config+detected"]:
    decisive = (config.language, config.workdir, config.test, config.source_roots)
    if all(decisive):
        return "config"
    optional = (config.build, config.test_projects, config.include_namespaces, config.exclude_namespaces)
    return "config+detected" if any(decisive) or any(optional) else "detected"
