"""Turns a list of changed files into edits."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from realdiff.edits.files import kind_of, ways_to_name
from realdiff.edits.harness import add_test_edits
from realdiff.edits.model import Edits
from realdiff.edits.outline import Outline
from realdiff.edits.source import FilePair, add_source_edits
from realdiff.git.repository import FileChange
from realdiff.languages.toolchain import Toolchain
from realdiff.sides import SIDES, Side


@dataclass
class Sources:
    read: Callable[[Side, str], Awaitable[bytes | None]]
    mentions: Callable[[Sequence[str], Sequence[str]], Awaitable[set[str]]]
    """The change's files, among those that match the patterns, that contain any of the words."""


async def add_edits(edits: Edits, changes: Sequence[FileChange], sources: Sources, toolchain: Toolchain) -> None:
    code = [change for change in changes if toolchain.is_source(change.path)]
    pairs = await _outlined(code, sources, toolchain)
    product = [pair for pair in pairs if not toolchain.is_test(pair.path)]
    embedded = [
        FilePair(pair.paths, {side: pair.outlines[side].tests or Outline() for side in SIDES}) for pair in product
    ]
    tests = [pair for pair in pairs if toolchain.is_test(pair.path)]
    add_test_edits(edits, [pair for pair in embedded if _differs(pair) and _exists(pair)], lambda path: True)
    add_test_edits(edits, list(filter(_differs, tests)), toolchain.holds_tests)
    add_source_edits(edits, list(filter(_differs, product)), toolchain.member_name)
    others = [path for change in changes for path in (change.path, change.old_path) if path]
    for path in others:
        if toolchain.is_project_file(path):
            edits.kinds[path] = "project"
        elif not toolchain.is_source(path):
            kind = kind_of(path, toolchain.project.workdir)
            edits.kinds[path] = "test-data" if kind == "data" and toolchain.is_test(path) else kind
    added = [change.path for change in changes if change.status == "added" and edits.kinds.get(change.path) == "data"]
    if added and not await sources.mentions([path.rpartition("/")[2] for path in added], []) - set(added):
        edits.unnamed.update(added)


async def can_be_seen(edits: Edits, sources: Sources, toolchain: Toolchain) -> bool:
    """Whether any test could tell the two sides apart."""
    if edits.files_of("source", "test", "test-data", "data", "project"):
        return True
    documents = edits.files_of("documentation", "inert")
    words = sorted({word for path in documents for word in ways_to_name(path)})
    return bool(documents) and await toolchain.may_read_documents(words, sources.mentions)


async def _outlined(changes: list[FileChange], sources: Sources, toolchain: Toolchain) -> list[FilePair]:
    paths: list[dict[Side, str]] = [
        {"base": change.old_path or change.path, "change": change.path} for change in changes
    ]
    files = [(pair[side], await sources.read(side, pair[side])) for pair in paths for side in SIDES]
    outlines = iter(await toolchain.outline([(path, text) for path, text in files if text is not None]))
    texts = (text for _, text in files)
    return [
        FilePair(pair, {side: Outline() if next(texts) is None else next(outlines) for side in SIDES}) for pair in paths
    ]


def _differs(pair: FilePair) -> bool:
    return pair.outlines["base"].digest != pair.outlines["change"].digest or pair.paths["base"] != pair.path


def _exists(pair: FilePair) -> bool:
    return any(outline.digest for outline in pair.outlines.values())
