"""What an edit of a Java project reaches by ways that no probe sees."""

import re
from collections.abc import Mapping
from pathlib import Path

from realdiff.edits.model import Edits
from realdiff.errors import RefusalError
from realdiff.languages.java.layout import OTHER_LANGUAGES, is_build_output
from realdiff.languages.java.listing import Listing
from realdiff.sides import SIDES, Side

_VERSIONED = re.compile(r"(.+?)-(\d.*)")


def add_build_edits(edits: Edits, listings: Mapping[Side, Listing]) -> None:
    # Class files differ because their sources do.
    edits.generated = {path for path in edits.generated if not is_build_output(path)}
    if len(listings) == len(SIDES):
        edits.dependencies = changed_libraries(*(listings[side].libraries for side in SIDES))
    if edits.dependencies or edits.files_of("project"):
        edits.unbounded = "the build differs"
    for path in sorted(edits.files_of("data")):
        if path.endswith(OTHER_LANGUAGES) and "/resources/" not in path:
            raise RefusalError(
                f"The change edits {path}, and of the JVM's languages realdiff traces only Java.",
                "Compare a change that edits no such file of the product.",
            )
    edits.tests.whole_files |= {path for path in edits.files_of("test-data") if path.endswith(OTHER_LANGUAGES)}


def changed_libraries(base: set[Path], change: set[Path]) -> list[str]:
    def versions(jars: set[Path]) -> dict[str, str]:
        return {found[1]: found[2] for jar in sorted(jars) if (found := _VERSIONED.fullmatch(jar.stem))}

    old, new = versions(base - change), versions(change - base)
    names = sorted({*old, *new})
    return [
        f"{name} {old.get(name, 'absent')} -> {new.get(name, 'absent')}"
        for name in names
        if old.get(name) != new.get(name)
    ]
