"""Finds the edited settings that can change what any code does, as a compiler's can."""

import posixpath
import re

from realdiff.languages.node.packages import DEPENDENCY_KINDS, LOCKS, MANIFEST, Packages

# What these decide is either compared as installed, or is nothing that a test could see.
_OTHER_FILES = re.compile(r"eslint|prettier|nycrc|c8rc|\.npmrc|\.yarnrc|\.nvmrc|\.node-version|pnpm-workspace")
_OTHER_KEYS = frozenset(
    [
        *DEPENDENCY_KINDS,
        *"version description keywords homepage bugs license author contributors funding repository files".split(),
        *"engines private publishConfig packageManager prettier eslintConfig lint-staged scripts".split(),
    ]
)


def decides_behavior(path: str, base: Packages, change: Packages) -> bool:
    """For an edited project file. The scripts that are run are compared as steps."""
    folder, name = posixpath.split(path)
    if name != MANIFEST:
        return not (name in LOCKS or _OTHER_FILES.search(name))
    old, new = (side.at(folder or ".").manifest for side in (base, change))
    return any(old.get(key) != new.get(key) for key in {*old, *new} - _OTHER_KEYS)
