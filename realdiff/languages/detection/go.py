"""The commands of a Go project whose settings name none."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from realdiff.languages.detection.paths import Read, is_inside_repository, read_text

_WORDS = re.compile(r'//.*|"([^"]*)"|`([^`]*)`|([()]|[^\s()]+)')


def commands(marker: str, files: set[str], read: Read) -> tuple[str | None, str]:
    """`./...` stops at the edge of a module, so each that a workspace uses is named."""
    used = [words[0] for verb, words in directives(read_text(read, "go.work")) if verb == "use" and words]
    folders = filter(is_inside_repository, map(posixpath.normpath, used))
    patterns = [f"./{folder}/...".replace("././", "./") for folder in folders]
    return None, shlex.join(["go", "test", *(patterns or ["./..."])])


def directives(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each line of a go.mod or go.work as a verb and its words. The lines of a block have the block's verb."""
    block: list[str] = []
    for line in text.splitlines():
        words = [word for groups in _WORDS.findall(line) if (word := "".join(groups))]
        if words[1:] == ["("]:
            block = words[:1]
        elif words == [")"]:
            block = []
        elif words:
            verb, *rest = block + words
            yield verb, rest
