"""What an edit of a Java project reaches by ways that no probe sees."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from realdiff.edits.model import Edits, TestEdits
from realdiff.edits.source import last_name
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


def add_users_of_edited_tests(tests: TestEdits, files: list[str], read: Callable[[str], str]) -> None:
    """A class of tests may also be the parent, or the helper, of another."""
    waiting = sorted(tests.files | tests.whole_files)
    words = {file: set(re.findall(r"[\w$]+", read(file))) for file in files} if waiting else {}
    while waiting:
        edited = waiting.pop()
        names = {last_name(name) for name in tests.inputs if name.startswith(f"{edited}::")}
        for file, used in words.items():
            is_user = Path(edited).stem in used and (edited in tests.whole_files or not names.isdisjoint(used))
            if is_user and file != edited and file not in tests.whole_files:
                tests.whole_files.add(file)
                waiting.append(file)
