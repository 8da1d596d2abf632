"""Reads the go.mod files of a checkout."""

import posixpath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from realdiff.errors import RefusalError
from realdiff.languages.detection.go import directives
from realdiff.languages.detection.paths import ancestors, join, parent
from realdiff.sides import Side


@dataclass
class Modules:
    paths: dict[str, str] = field(default_factory=dict)
    """The module in each folder that has a go.mod."""
    versions: dict[str, str] = field(default_factory=dict)
    """Of the modules that they require, or what replaces them."""
    vendor: str = ""
    """The folder that holds those, if the checkout does."""

    def import_path(self, file: str) -> str:
        folder = next((each for each in ancestors(file) if each in self.paths), ".")
        return join(self.paths.get(folder, "."), posixpath.relpath(parent(file), folder))


def read_modules(tree: Path, files: Iterable[str], origin: Path) -> Modules:
    modules, replacements = Modules(), {}
    for file in files:
        text = (tree / file).read_text(encoding="utf-8-sig", errors="replace") if (tree / file).is_file() else ""
        if (tree / parent(file) / "vendor/modules.txt").is_file():
            modules.vendor = modules.vendor or join(parent(file), "vendor")
        for verb, words in directives(text):
            if verb == "module" and words:
                modules.paths[parent(file)] = words[0]
            elif verb == "require" and len(words) > 1:
                modules.versions[words[0]] = words[1]
            elif verb == "replace" and "=>" in words[:-1]:
                target = words[words.index("=>") + 1 :]
                _refuse_own_checkout(file, target[0], origin)
                replacements[words[0]] = " ".join(target)
            elif verb == "use" and words:
                _refuse_own_checkout(file, words[0], origin)
    modules.versions |= replacements
    return modules


def _refuse_own_checkout(file: str, target: str, origin: Path) -> None:
    if Path(target).is_relative_to(origin):
        raise RefusalError(
            f"{file} names {target}, so both sides would run the code in your own checkout.", "Make that path relative."
        )


def changed_modules(sides: Mapping[Side, Modules]) -> dict[str, str]:
    """The dependencies whose version differs, each with a description."""
    before, after = sides["base"].versions, sides["change"].versions
    return {
        module: f"{module} {before.get(module, '(none)')} -> {after.get(module, '(none)')}"
        for module in sorted({*before, *after} - {*sides["change"].paths.values()})
        if before.get(module) != after.get(module)
    }
