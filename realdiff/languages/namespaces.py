"""Matches files against the namespaces that the settings include and exclude."""

import posixpath
from collections.abc import Callable, Sequence

from realdiff.languages.detection import Project


def dotted(path: str) -> str:
    return posixpath.splitext(path)[0].replace("/", ".")


def is_excluded(project: Project, path: str, other_names: Callable[[str], list[str]]) -> bool:
    """A namespace is the start of a file's path, or of one of its other names, with slashes or with dots."""
    include, exclude = project.include_namespaces, project.exclude_namespaces
    if not (include or exclude):
        return False
    suffix = posixpath.splitext(path)[1]
    spellings = [f"{name}." for name in (dotted(path), *other_names(path))]

    def matches(namespaces: Sequence[str]) -> bool:
        paths = (each.replace("\\", "/").removeprefix("./").strip("/").removesuffix(suffix) for each in namespaces)
        prefixes = tuple(f"{each.replace('/', '.').replace('::', '.')}." for each in paths)
        return any(spelling.startswith(prefixes) for spelling in spellings)

    return matches(exclude) or (bool(include) and not matches(include))
