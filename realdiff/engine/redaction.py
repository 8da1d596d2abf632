"""Hides secrets. What is hidden in one place is hidden everywhere."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import pairwise

from realdiff.engine.values import CONTENT, Item, Node, Value

REDACTED = "<redacted>"
_SECRET_WORDS = frozenset(
    "password passwords passwd passphrase pwd token secret secrets ssn email auth authorization credential "
    "credentials apikey".split()
)
_KEY_QUALIFIERS = frozenset(["api", "secret", "private", "access"])
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SHAPES = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*-----|\Z)"
    r"|\beyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*"
    r"|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"
    r"|\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|sk-|AIza|pypi-|npm_)[\w-]{16,}"
    r"|://[^\s/:@]{0,200}:(?P<password>[^\s/]{1,200})@"
    r"|\b(?:Bearer|Basic) (?P<bearer>(?=[\w.~+/-]{0,200}[\d=_-])[\w.~+/-]{8,}=*)"
    r"|(?<![\w+/-])(?P<encoded>[A-Za-z0-9+/]{40,}={0,2})"
)
_ASSIGNMENT = re.compile(r"""(?<![\w-])([\w-]{3,40})(?:=|["']\s?[:=]\s?|\s=\s(?=["']))["']?([^\s"'&,;)}\]<]{4,})""")
_LITERAL = re.compile(r"""(?<![\w-])([\w-]{3,60})["']?(?:: ?\w+)? ?[:=] ?b?(["'])([^"'\n]{6,200})\2""")
_QUOTED = re.compile(r"""(['"])([^'"]{1,8})\1""")
_SHORTEST_EMBEDDED = 6
_SHORTEST_KNOWN = 3
_MOST_REMEMBERED = 50_000


def words_of(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


class Redactor:
    def __init__(
        self,
        names: Sequence[str] = (),
        types: Sequence[str] = (),
        paths: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._names = [words for name in names if (words := words_of(name))]
        self._types, self._paths = list(types), [path.strip("/") for path in paths]
        self._known: set[str] = set()
        self._harmless: set[bytes] = set()
        self._by_start: dict[str, list[str]] = {}
        self.is_secret_name = lru_cache(maxsize=10_000)(self._is_secret_name)
        for name, value in (environment or {}).items():
            if self.is_secret_name(name) and name not in ("PWD", "OLDPWD") and len(value) >= _SHORTEST_EMBEDDED:
                self._learn(value)
        hints = ["pass", "pwd", "token", "secret", "ssn", "email", "auth", "credential", "://", "Bearer"]
        hints += [words[0] for words in self._names] + [name.rpartition(".")[2].strip("*") for name in self._types]
        self._hints = [hint.encode().lower() for hint in hints]

    def is_worth_learning(self, encoded: bytes) -> bool:
        """Searches for plain bytes, which is many times faster than a pattern that ignores case."""
        text = encoded.lower()
        is_key = b"key" in text and any(word.encode() in text for word in _KEY_QUALIFIERS)
        return is_key or any(hint in text for hint in self._hints)

    def _is_secret_name(self, name: str) -> bool:
        if len(name) > 100:
            return False
        words = words_of(name)
        pairs = pairwise(words)
        qualified = any(first in _KEY_QUALIFIERS and second in ("key", "keys", "tokens") for first, second in pairs)
        return qualified or not _SECRET_WORDS.isdisjoint(words) or self.is_configured_name(name)

    def is_configured_name(self, name: str) -> bool:
        words = words_of(name) if self._names else ()
        return any(words[start : start + len(own)] == own for own in self._names for start in range(len(words)))

    def hides_type(self, node: Node) -> bool:
        spellings = (node.name, node.type.replace(":", "."))
        return any(fnmatchcase(spelling, hidden) for hidden in self._types for spelling in spellings)

    def hides_file(self, file: str) -> bool:
        return any(f"{file}/".startswith(f"{path}/") or fnmatchcase(file, path) for path in self._paths)

    def learn(self, value: Value, result_is_secret: bool = False, all_is_secret: bool = False) -> None:
        """Remembers the text that `value` holds under a secret's name."""
        for number in range(len(value.lines)) if all_is_secret else self._worth_reading(value):
            entry = value.table[number]
            node = Node(*entry)
            if node.kind == "list":
                # A header, a variable being set, or an option on a command line. Not any list of words.
                for name, item in pairwise(node.items):
                    is_pair = node.size == 2 or node.items[0] == "os.putenv" or str(name).startswith("--")
                    if is_pair and self._names_a_secret(value, name):
                        self._learn_under(value, item, everything=False)
            elif self._types and self.hides_type(node):
                for item in node.items:
                    self._learn_under(value, item, everything=True)
            elif node.keys:
                for key, item in node.entries():
                    is_result = entry is value.table[0] and key in ("return", "yield")
                    if all_is_secret or (is_result and result_is_secret) or self._names_a_secret(value, key):
                        self._learn_under(value, item, all_is_secret or self.is_configured_name(str(key)))
                        self._learn_keys(value, str(key), item)
            for item in node.items:
                if type(item) is str and len(item) < 10_000:
                    self._learn_embedded(item)

    def _worth_reading(self, value: Value) -> Iterable[int]:
        """Most nodes come round again and again, and name nothing secret."""
        hinted = {0}
        for number, encoded in enumerate(map(bytes, value.lines)):
            if encoded not in self._harmless and self.is_worth_learning(encoded):
                # A name in bytes is a node of its own, and what it names is in another.
                if encoded.startswith(b'["text"'):
                    return range(len(value.lines))
                hinted.add(number)
            elif len(self._harmless) < _MOST_REMEMBERED:
                self._harmless.add(encoded)
        return hinted if value.lines else ()

    def learn_source(self, text: str) -> None:
        for found in _LITERAL.finditer(text):
            if self.is_secret_name(found[1]):
                self._learn(found[3])

    def _names_a_secret(self, value: Value, key: Item) -> bool:
        text = text_of(value, key)
        return text is not None and " " not in text.removeprefix("global ") and self.is_secret_name(text)

    def _learn_keys(self, value: Value, name: str, item: Item) -> None:
        """`api_keys` maps secrets to something, where `credentials` maps names to secrets."""
        node = value.node(item)
        if node and node.kind == "map" and words_of(name)[-1:] in (("keys",), ("tokens",)):
            for key in node.keys or ():
                self._learn_under(value, key, everything=False)

    def _learn_under(self, value: Value, item: Item, everything: bool) -> None:
        """Text, and text in plain containers. An object's fields have names of their own."""
        waiting, seen = [item], set()
        while waiting:
            item = waiting.pop()
            if (text := text_of(value, item)) is not None:
                self._learn(text)
            elif (node := value.node(item)) and item[0] not in seen:
                seen.add(item[0])
                if everything or node.kind != "record" or node.keys == [CONTENT]:
                    waiting += node.items
            elif everything and type(item) in (int, float):
                self._learn(repr(item))

    def _learn_embedded(self, text: str) -> None:
        for start, end in self._spans(text):
            self._learn(text[start:end])

    def _learn(self, text: str) -> None:
        if len(text) >= _SHORTEST_KNOWN and text not in self._known:
            self._known.add(text)
            for spelling in (
                {text, repr(text)[1:-1], text.encode(errors="replace").decode("latin-1")}
                if len(text) >= _SHORTEST_EMBEDDED
                else ()
            ):
                self._by_start.setdefault(spelling[:_SHORTEST_EMBEDDED], []).append(spelling)

    def _spans(self, text: str) -> Iterable[tuple[int, int]]:
        for found in _SHAPES.finditer(text):
            if found.lastgroup != "encoded" or _looks_random(found[0]):
                yield found.span(found.lastgroup or 0)
        if "=" in text or ":" in text:
            for found in _ASSIGNMENT.finditer(text):
                if self.is_secret_name(found[1]):
                    yield found.span(2)

    def scrub(self, text: str) -> str:
        """For text as the subject made it."""
        return REDACTED if text in self._known else _blank(text, [*self._spans(text), *self._known_spans(text)])

    def scrub_id(self, name: str) -> str:
        """For a test's id or a value's path, where all before the first bracket is source code."""
        code, bracket, parameters = name.partition("[")
        return code + bracket + self.scrub(parameters.removesuffix("]")) + "]" * parameters.endswith("]")

    def scrub_again(self, spelled: str) -> str:
        """For a value that was spelled before all of the secrets were known."""
        quoted = (found.span() for found in _QUOTED.finditer(spelled) if found[2].removesuffix("...") in self._known)
        return _blank(spelled, [*quoted, *self._known_spans(spelled)])

    def _known_spans(self, text: str) -> list[tuple[int, int]]:
        spans = []
        # Secrets are indexed by their first characters, as there may be very many.
        for start in range(len(text) - _SHORTEST_EMBEDDED + 1) if self._by_start else ():
            for secret in self._by_start.get(text[start : start + _SHORTEST_EMBEDDED], ()):
                if text.startswith(secret, start):
                    spans.append((start, start + len(secret)))
                elif (cut := text.find("...", start, start + len(secret) + 3)) > 0 and secret.startswith(
                    text[start:cut]
                ):
                    spans.append((start, cut))
        return spans


def _blank(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            pieces += [text[position:start], REDACTED]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def text_of(value: Value, item: Item) -> str | None:
    """The text of a string, of bytes, or of a subclass of either."""
    node = value.node(item)
    if (
        node is not None
        and node.kind == "record"
        and node.keys
        and node.keys[-1] == CONTENT
        and node.type != "function"
    ):
        node = value.node(node.items[-1])
    if node is not None and node.kind == "text" and node.type in ("str", "bytes", "bytearray", "memoryview"):
        item = node.items[0]
    return item if type(item) is str else None


def _looks_random(text: str) -> bool:
    """Base64, as opposed to a long path, word or hexadecimal digest."""
    kinds = [sum(map(test, text)) for test in (str.isupper, str.islower, str.isdigit)]
    return min(kinds) > 0 and kinds[0] > len(text) // 6 and text.count("/") < len(text) // 10
