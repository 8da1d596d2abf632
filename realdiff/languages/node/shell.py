"""Takes apart the simple shell lines that package scripts mostly are."""

import re
from dataclasses import dataclass

_PIECE = re.compile(r"""(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|\d?>&\d|[^\s'"\\;&|()`])+|&&|\|\||[;\n]|\S""", re.DOTALL)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_SEPARATORS = ("&&", ";", "\n")
# With one of these, what a command does depends on the others.
_BINDING = frozenset("( ) ` & ' \" if for while until case export unset set source . { eval exec trap pushd".split())


@dataclass(frozen=True)
class Command:
    """Its words are as they were written, quotes and all."""

    variables: tuple[str, ...]
    words: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join([*self.variables, *self.words])

    @property
    def plain(self) -> list[str]:
        return [word.strip("'\"") for word in self.words]

    def starting_at(self, position: int) -> "Command":
        return command_of([*self.variables, *self.words[position:]])


def command_of(words: list[str]) -> Command:
    count = next((position for position, word in enumerate(words) if not _ASSIGNMENT.match(word)), len(words))
    return Command(tuple(words[:count]), tuple(words[count:]))


def split(line: str) -> list[Command] | None:
    """The commands that it runs one after another, or None if it does more than that."""
    groups: list[list[str]] = [[]]
    for piece in _PIECE.findall(line):
        if piece in _BINDING and not (piece.replace(".", "a").isalpha() and groups[-1]):
            return None
        if piece in _SEPARATORS:
            groups.append([])
        else:
            groups[-1].append(piece)
    commands = [command_of(words) for words in groups if words]
    return commands if all(command.words for command in commands) else None
