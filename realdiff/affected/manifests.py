"""Tells what an edit to a manifest can change: nothing that a test sees, the dependencies, or how the tests run."""

import configparser
import json
import posixpath
import re
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, Literal

Effect = Literal["version", "dependencies", "settings"]

_LINTERS = "ruff black isort mypy pyright ty flake8 pycodestyle pydocstyle pylint* codespell typos coverage* towncrier"
_RELEASING = "bumpversion* commitizen semantic_release cibuildwheel check-* tox testenv* gh gh-actions build_sphinx"
_DESCRIPTIVE = "description readme license* author* maintainer* contributors keywords classifiers urls homepage funding"
# By dotted key; the first match counts, and any other key is a setting.
_EFFECTS: dict[Effect | None, list[str]] = {
    None: [
        *(f"{table}{tool}" for tool in f"{_LINTERS} {_RELEASING}".split() for table in ("", "tool.")),
        *(f"{table}{name}" for name in _DESCRIPTIVE.split() for table in ("", "project.", "tool.poetry.", "metadata.")),
        *"repository bugs engines eslintConfig prettier xo lint-staged project.requires-python".split(),
        *"scripts.lint* scripts.format* scripts.release* scripts.doc*".split(),
    ],
    "version": "version project.version tool.poetry.version metadata.version".split(),
    "dependencies": (
        "*ependencies dependency-groups build-system tool.uv tool.pdm tool.pixi tool.poetry.group tool.poetry.extras "
        "tool.hatch.envs options.install_requires options.extras_require overrides resolutions"
    ).split(),
}
_LISTS_DEPENDENCIES = re.compile(r".*[.-]lock(\.json|\.yaml)?|.*\.(txt|in)|Pipfile|npm-shrinkwrap\.json|go\.sum")
_FOR_LINTERS = re.compile(r"\.?(eslint|prettier).*")


def effects_of(path: str, old: bytes | None, new: bytes | None) -> set[Effect]:
    name = posixpath.basename(path)
    if _FOR_LINTERS.fullmatch(name):
        return set()
    if _LISTS_DEPENDENCIES.fullmatch(name):
        return {"dependencies"}
    try:
        before, after = (_parsed(name, (content or b"").decode("utf-8-sig")) for content in (old, new))
    except (ValueError, configparser.Error, RecursionError):
        return {"settings"}
    return {effect for keys in _differing(before, after, ()) if (effect := _effect(keys))}


def _parsed(name: str, text: str) -> Any:
    if name.endswith(".toml"):
        return tomllib.loads(text)
    if name == "package.json":
        return json.loads(text or "{}")
    if name.endswith((".ini", ".cfg")):
        parser = configparser.ConfigParser(interpolation=None)
        parser.read_string(text)
        return {section: dict(parser[section]) for section in parser.sections()}
    return text.replace("\r\n", "\n")


def _differing(old: Any, new: Any, keys: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if isinstance(old, dict | None) and isinstance(new, dict | None):
        old, new = old or {}, new or {}
        for name in {**old, **new}:
            yield from _differing(old.get(name), new.get(name), (*keys, name))
        # The order of a package's export conditions decides which one is taken.
        if "exports" in keys and list(old) != list(new):
            yield keys
    elif old != new:
        yield keys


def _effect(keys: tuple[str, ...]) -> Effect | None:
    tables = [".".join(keys[:count]) for count in range(1, len(keys) + 1)]
    for effect, patterns in _EFFECTS.items():
        if any(fnmatchcase(table, pattern) for table in tables for pattern in patterns):
            return effect
    return "settings"
