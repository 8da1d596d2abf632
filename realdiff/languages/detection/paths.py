"""Repository-relative posix paths, with "." for the root."""

import posixpath
from collections.abc import Callable, Iterator, Sequence

Read = Callable[[str], bytes | None]


def join(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "."


def ancestors(path: str) -> Iterator[str]:
    """The folders that hold `path`, nearest first."""
    while path != ".":
        path = parent(path)
        yield path


def is_inside_repository(path: str) -> bool:
    return path.partition("/")[0] not in ("", "..")


def files_under(folder: str, files: Sequence[str]) -> Sequence[str]:
    """The files below `folder`, relative to it."""
    if folder == ".":
        return files
    prefix = f"{folder}/"
    return [path[len(prefix) :] for path in files if path.startswith(prefix)]


def read_text(read: Read, path: str) -> str:
    """The file's text; empty if there is no such file."""
    content = read(path) or b""
    # `pip freeze > requirements.txt` in PowerShell writes UTF-16, and pip reads it.
    encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return content.decode(encoding, errors="replace").replace("\r\n", "\n")
