"""What each source file defines, and the words that each definition uses.

A tracer sees members run. What a file makes as it loads, and in most languages the tests' own code, shows only here.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from realdiff.edits.outline import Outline, Part, PartKind
from realdiff.edits.source import last_name
from realdiff.trace.plan import key_of

key = lru_cache(maxsize=1 << 16)(key_of)
CALLS = key("(")
"""Among the words of a value that is made with a call."""
MEMOISES = key("(cache)")
"""Among the words of a function or value that is wrapped in a cache."""

_WORD = re.compile(r"(?!\d)[\w$]+")
# Each kind of quote on its own, as an apostrophe or a lifetime may stand beside a string.
_QUOTED = [re.compile(rf"{quote}([^{quote}\n]{{1,300}})(?={quote})") for quote in "\"'`"]
_PROSE = re.compile(r'''^[ \t]*(?:r?"""(?s:.*?)"""|r?\'\'\'(?s:.*?)\'\'\'|(?:#(?!\[)|//(?!go:)).*)''', re.MULTILINE)
_SCRIPT_BLOCK = re.compile(r"^if __name__ ==.*(?:\n(?:[ \t].*)?$)*", re.MULTILINE)
_IMPORTING = re.compile(r"^.*\b(?:import|require|use|from)\b.*$", re.MULTILINE)
_RECEIVER = re.compile(r"(?<![\w$])([\w$]+)(?=(?:\.[\w$]+)+\()")
_EXAMPLE = re.compile(r"(?:>>>|\.\.\.) .*")
_MEMOISER = re.compile(
    r"(?:@|=\s*)[\w.]*?\b(?:a?lru_cache|cached?(?:method|_property)?|memoized?|once)(?:\(|$)", re.MULTILINE
)
_CONDITION = re.compile(r"^\s*(?:if|elif|except)\b", re.MULTILINE)
_BOUND = re.compile(r"(?<![\w$])([\w$]+)\s*(?::[^=\n]*)?[-+*|]?=(?!=)|\b(?:as|for|def|class) ([\w$]+)")
_WRITTEN = re.compile(
    r"(?<![\w$])([\w$]+)(?=(?:\[[^\n]*?\]|\.[\w$]+)*(?:\s*[-+*|]?=(?!=)|\+\+|--"
    r"|\.(?:add|append|push|insert|extend|update|set|put|pop|remove|discard|delete|clear|sort|reverse|shift|splice)\w*\())"
    r"|\b(?:del|delete)\W+([\w$]+)"
)


class Definition(Struct, array_like=True, gc=False):
    name: str
    kind: PartKind | Literal["condition"]
    """A condition is the text that no part claims, such as an `if` around other definitions."""
    digest: str
    words: set[str]
    """Keys of the names that it is made from, and of the paths that it spells."""
    is_test: bool = False
    automatic: bool = False
    header: str = ""
    """A digest of what a member's callers and inspectors see of it."""
    stands_alone: bool = False
    """A value that is made from no other, or a member that takes no arguments."""
    binds: tuple[str, ...] = ()
    """Keys of the names that it appears to assign, or whose values it may change."""
    origin: frozenset[str] = frozenset()
    """Keys of the words of an import."""

    @property
    def identity(self) -> tuple[str, str, bool]:
        return self.kind, self.name or self.digest, self.is_test


class SourceFile(Struct, array_like=True):
    digest: str = ""
    error: str = ""
    documentation: str = ""
    definitions: tuple[Definition, ...] = ()
    imports: frozenset[str] = frozenset()
    """Keys of the words on every line that may import something."""
    examples: str = ""
    """A digest of its doctests' code."""
    words: frozenset[str] = frozenset()
    """Keys of all of its words, kept only if it holds a test that has no definition, as a doctest has none."""


def path_key(segment: str) -> str:
    """Stands for a part of a path in a string."""
    return key(f"/{segment}")


def stem_of(path: str) -> str:
    """The word by which other files import it."""
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0]
    return posixpath.basename(folder) if stem in ("__init__", "index", "mod") else stem


def files_that_see(files: dict[str, SourceFile], home: str, name: str) -> frozenset[str]:
    """Where a global of a module can be meant: in the files that import it, its module, or one of those files."""
    package = f"{posixpath.dirname(home)}/" if posixpath.basename(home).startswith("__init__.") else home
    found = {home, *(path for path, source in files.items() if key(name) in source.imports or path.startswith(package))}
    fresh = set(found)
    while fresh:
        stems = {key(stem_of(path)) for path in fresh}
        fresh = {path for path, source in files.items() if path not in found and not stems.isdisjoint(source.imports)}
        found |= fresh
    return frozenset(found)


def words_in(text: str) -> set[str]:
    return set(map(key, set(_WORD.findall(text)))) | _paths_in(text)


def _paths_in(text: str) -> set[str]:
    strings = (quoted for pattern in _QUOTED for quoted in pattern.findall(text))
    segments = {segment for quoted in strings for segment in re.split(r"[/\\ =]", quoted)}
    return set(map(path_key, {*segments, *(segment.rpartition(".")[0] for segment in segments)} - {""}))


def describe(outline: Outline, content: bytes, is_test: bool) -> SourceFile:
    text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    lines = _SCRIPT_BLOCK.sub(_blanked, _PROSE.sub(_blanked, text)).split("\n")
    parts = [(name, part, is_test) for name, part in _parts(outline)]
    parts += [(name, part, True) for name, part in _parts(outline.tests)] if outline.tests else []
    parts.sort(key=lambda entry: (entry[1].line, -entry[1].end))
    # The line of a definition inside another belongs to the inner one, but for the outer one's first.
    owners: list[Part | None] = [None] * (len(lines) + 1)
    for _, part, _ in parts:
        owners[part.line : part.end + 1] = [part] * len(owners[part.line : part.end + 1])
    definitions = []
    for name, part, in_tests in parts:
        numbers = range(part.line, min(part.end, len(lines)) + 1)
        own = (n for n in numbers if part.kind != "type" or n == part.line or owners[n] is part)
        definitions.append(_definition(name, part, [lines[number - 1] for number in own], in_tests))
    unclaimed = "\n".join(line for line, owner in zip(lines, owners[1:], strict=True) if owner is None)
    if is_test or _CONDITION.search(unclaimed):
        definitions.append(Definition("", "condition", "", words_in(unclaimed), is_test))
    imports = words_in("\n".join(_IMPORTING.findall(text))).union(*(each.origin for each in definitions))
    digest = outline.digest + (outline.tests.digest if outline.tests else "")
    examples = key(examples_in(text))
    return SourceFile(digest, outline.error, outline.documentation, tuple(definitions), frozenset(imports), examples)


def examples_in(text: str) -> str:
    return "\n".join(_EXAMPLE.findall(text)) if ">>>" in text else ""


def _blanked(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _parts(outline: Outline) -> Iterator[tuple[str, Part]]:
    yield from (*outline.members.items(), *outline.names.items())
    yield from (("", part) for part in outline.statements)


def _definition(name: str, part: Part, lines: list[str], is_test: bool) -> Definition:
    short, text = last_name(name), "\n".join(lines)
    found = Definition(name, part.kind, part.digest, set(), is_test, part.automatic)
    if part.kind == "import":
        renamed = re.findall(rf"([\w$]+)(?:\s+as\s+|\s*:\s*){re.escape(short)}\b", text)
        found.words, found.origin = {*map(key, renamed), *_paths_in(text)}, frozenset(words_in(text))
    elif part.kind == "function":
        # Its body is a member. What is evaluated as the file loads is its decorators, defaults and annotations.
        text = "\n".join(_header(lines, short))
        found.words, found.digest = words_in(text) - {key(short)}, part.digest + key("".join(_WORD.findall(text)))
    elif part.kind == "member":
        found.header, found.binds = part.header + key(part.signature), _names_matching(_WRITTEN, text)
        found.words = words_in(text) | set(map(key, part.uses))
        found.stands_alone = part.signature in ("()", "(cls)")
    else:
        found.words = (words_in(text) | set(map(key, part.uses))) - {key(short)}
        # An import checks what `__all__` lists, and so may fail.
        found.stands_alone = part.kind == "value" and set(part.uses) <= {short} and short != "__all__"
        if part.kind == "statement":
            found.binds = _names_matching(_BOUND, text) + _names_matching(_WRITTEN, text)
        elif part.kind == "value" and re.search(r"[\w\])]\(", text):
            found.words.add(CALLS)
            found.binds = _names_matching(_RECEIVER, text)
    if part.kind in ("function", "value") and _MEMOISER.search(text):
        found.words.add(MEMOISES)
    return found


def _names_matching(pattern: re.Pattern[str], text: str) -> tuple[str, ...]:
    return tuple(sorted({key(found[found.lastindex or 0]) for found in pattern.finditer(text)}))


def _header(lines: Iterable[str], name: str) -> Iterator[str]:
    depth, has_begun, opening = 0, False, re.compile(rf"^[^@]*\b{re.escape(name)}\s*[(\[]")
    for line in lines:
        yield line
        has_begun = has_begun or bool(opening.match(line))
        depth += line.count("(") - line.count(")") if has_begun else 0
        if has_begun and depth <= 0:
            return
