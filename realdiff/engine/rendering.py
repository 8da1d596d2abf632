"""Spells values and differences for people, narrowed to what differs. Secrets go before any text is cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from realdiff.engine.difference import ABSENT, Difference
from realdiff.engine.outcomes import ENDINGS, Reading
from realdiff.engine.redaction import REDACTED, Redactor, text_of
from realdiff.engine.values import CONTENT, Item, Node, Value

WIDTH = 140
NOTHING = "(nothing)"
_CONTEXT = 24
_BRACKETS = {"list": ("[", "]"), "tuple": ("(", ")"), "set": ("{", "}"), "dict": ("{", "}")}


@dataclass(frozen=True)
class Spelled:
    path: str
    old: str
    new: str
    note: str = ""


class Renderer:
    def __init__(self, redactor: Redactor, hidden: bool = False, secret_result: bool = False) -> None:
        self._redactor, self._hidden, self._secret_result = redactor, hidden, secret_result

    def item(self, value: Value, item: Item, width: int = WIDTH, depth: int = 3, secret: bool = False) -> str:
        if item is ABSENT:
            return NOTHING
        if item == []:
            return "..."
        node = value.node(item)
        text = text_of(value, item)
        if self._hidden or (secret and text) or (node and self._redactor.hides_type(node)):
            return REDACTED
        if text is not None:
            return self._quoted(self._redactor.scrub(text), node, width)
        if node is None:
            return _shorten(self._redactor.scrub(str(item["number"] if type(item) is dict else item)), width)
        if node.kind == "text":
            content = _shorten(self._redactor.scrub(str(node.items[0])), width)
            return f"{node.name}({content})" if content else f"<{node.name}>"
        if node.kind == "opaque":
            return f"<{node.name}>" if node.name else "..."
        if node.type == "function":
            return f"<function {node.items[0]}>"
        return self._composite(value, node, width, depth, secret)

    def _quoted(self, text: str, node: Node | None, width: int) -> str:
        if text == REDACTED:
            return text
        quoted = repr(_shorten(text, width))
        if node is None or node.type == "str":
            return quoted
        return f"b{_shorten(text, width)!a}" if node.kind == "text" else f"{node.name}({quoted})"

    def _composite(self, value: Value, node: Node, width: int, depth: int, secret: bool) -> str:
        plain = _BRACKETS.get(node.type)
        inner = "" if node.kind == "record" else "[]" if node.kind == "list" else "{}"
        opening, closing = plain or (f"{node.name}({inner[:1]}", f"{inner[1:]})")
        parts: list[str] = []
        used = len(opening)
        entries = list(node.entries())
        if node.kind == "record":
            entries.sort(key=lambda entry: entry[0] != CONTENT)
        is_secret_pair = node.kind == "list" and node.size == 2 and self._is_secret(value, node.items[0])
        for key, item in entries if depth else ():
            if used > width:
                break
            hide = (secret and (node.kind != "record" or key == CONTENT)) or (is_secret_pair and key == 1)
            parts.append(self._entry(value, node, key, item, max(width - used, _CONTEXT), depth, hide))
            used += len(parts[-1]) + 2
            if node.is_cut and len(parts) * 2 >= len(entries):
                break
        if len(parts) < node.size:
            parts.append("..." if node.kind == "record" or not parts else f"... {node.size - len(parts)} more")
        return f"{opening}{', '.join(parts)}{',' * (node.type == 'tuple' and node.size == 1)}{closing}"

    def _entry(self, value: Value, node: Node, key: Any, item: Item, width: int, depth: int, secret: bool) -> str:
        if node.kind in ("list", "set") or key == CONTENT:
            return self.item(value, item, width, depth - (key != CONTENT), secret)
        label = f"{key}=" if node.kind == "record" else f"{self.item(value, key, _CONTEXT * 2, 1)}: "
        if self._redactor.is_configured_name(text_of(value, key) or ""):
            return label + REDACTED
        return label + self.item(value, item, min(width, WIDTH // 2), depth - 1, secret or self._is_secret(value, key))

    def _is_secret(self, value: Value, key: Item) -> bool:
        name = text_of(value, key)
        return name is not None and self._redactor.is_secret_name(name)

    def arguments(self, reading: Reading) -> str:
        value = reading.inputs if reading.call.inputs else reading.outcome
        root = value.root
        entries = [(key, item) for key, item in root.entries() if key not in ENDINGS]
        share = max(WIDTH // max(len(entries), 1), _CONTEXT)
        spelled = [self._entry(value, root, key, item, share, 3 - (key == "self"), False) for key, item in entries]
        return _shorten(", ".join(spelled), WIDTH * 2)

    def ending(self, reading: Reading, which: str) -> str | None:
        if reading.ending != which:
            return None
        return self.item(reading.outcome, reading.outcome.root.items[0], secret=self._secret_result)

    def difference(self, difference: Difference) -> Spelled:
        path, secret, hidden = self._path(difference)
        sides = (difference.old_value, difference.old), (difference.new_value, difference.new)
        if hidden:
            return Spelled(path, REDACTED, REDACTED)
        if ">" in difference.root:
            verbs = [{"return": "returns", "raise": "raises"}[ending] for ending in difference.root.split(">")]
            old, new = (f"{verb} {self.item(*side, secret=secret)}" for verb, side in zip(verbs, sides, strict=True))
            return Spelled("outcome", old, new)
        texts = [None if item is ABSENT else text_of(value, item) for value, item in sides]
        if texts[0] is not None and texts[1] is not None and texts[0] != texts[1] and not secret:
            narrowed = _narrow(self._redactor.scrub(texts[0]), self._redactor.scrub(texts[1]))
            old, new = (
                self._quoted(text, value.node(item), WIDTH) for text, (value, item) in zip(narrowed, sides, strict=True)
            )
            return Spelled(path, old, new)
        if difference.kind in ("length", "order", "members"):
            return self._collections(path, difference, secret)
        old, new = (self.item(value, item, secret=secret) for value, item in sides)
        before, after = (None if item is ABSENT else value.node(item) for value, item in sides)
        is_namesake = before and after and before.name == after.name and before.type != after.type
        return Spelled(path, old, new, f"{before.type} -> {after.type}" if before and after and is_namesake else "")

    def _path(self, difference: Difference) -> tuple[str, bool, bool]:
        """The path, whether text at its end is secret, and whether anything is."""
        path, secret, hidden = "", False, self._hidden
        for kind, key, value, _ in difference.steps:
            name = text_of(value, key) or ""
            hidden |= self._redactor.is_configured_name(name)
            if kind == "field":
                secret = self._redactor.is_secret_name(name) or (not path and self._secret_result)
                path += f".{key}" if path else key
            else:
                secret |= self._redactor.is_secret_name(name)
                path += f"[{self.item(value, key, _CONTEXT * 2, 1)}]"
        hidden |= any(map(self._redactor.hides_type, difference.containers))
        return (path if len(path) < WIDTH else f"{path[:50]}...{path[-70:]}"), secret, hidden

    def _collections(self, path: str, difference: Difference, secret: bool) -> Spelled:
        values = difference.old_value, difference.new_value
        before, after = values[0].node(difference.old), values[1].node(difference.new)
        assert before is not None
        assert after is not None
        note = "reordered" if difference.kind == "order" else f"{_count(before.size)} -> {after.size}"
        if before.is_cut or after.is_cut or before.kind == "map":
            return Spelled(path, _count(before.size), _count(after.size))
        prints = [list(map(value.fingerprint, node.items)) for value, node in zip(values, (before, after), strict=True)]
        if before.kind == "set":
            shared = set(prints[0]) & set(prints[1])
            kept = [[index for index, each in enumerate(own) if each not in shared] for own in prints]
            start = 0
        else:
            start = _shared_start(*prints)
            if difference.kind == "order":
                old, new = (
                    self.item(v, n.items[start], secret=secret) for v, n in zip(values, (before, after), strict=True)
                )
                return Spelled(f"{path}[{start}]", old, new, note)
            end = _shared_start(*(own[start:][::-1] for own in prints))
            kept = [list(range(start, len(own) - end)) for own in prints]
        if max(before.size, after.size) <= 3 and all(type(item) is not list for item in before.items + after.items):
            kept, start = [list(range(node.size)) for node in (before, after)], 0
        old, new = (
            self._composite(value, Node(node.kind, node.type, None, [node.items[at] for at in own]), WIDTH, 3, secret)
            for value, node, own in zip(values, (before, after), kept, strict=True)
        )
        return Spelled(f"{path}[{start}:]" if start else path, old, new, note if before.size != after.size else "")


def _shared_start(old: Sequence[object], new: Sequence[object]) -> int:
    unequal = (index for index, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(unequal, min(len(old), len(new)))


def _count(size: int) -> str:
    return f"{size} item{'s' * (size != 1)}"


def _shorten(text: str, width: int) -> str:
    return text if len(text) <= width + 3 else f"{text[:width]}..."


def _narrow(old: str, new: str) -> tuple[str, str]:
    if max(len(old), len(new)) <= WIDTH // 2:
        return old, new
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    first, last = max(start - _CONTEXT, 0), max(end - _CONTEXT, 0)
    before, after = ("..." * (first > 0) + text[first : len(text) - last] + "..." * (last > 0) for text in (old, new))
    return before, after
