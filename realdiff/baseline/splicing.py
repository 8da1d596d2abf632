"""Edits a baseline as text, since a YAML library would lose the user's comments or layout."""

import codecs
import json
import sys
import textwrap
from datetime import date
from typing import Any

import yaml

from realdiff.baseline.rules import SCHEMA
from realdiff.config import BaselineFile
from realdiff.errors import RefusalError

_LIST = "acknowledgements"
_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Document:
    """Each edit is made to the text and to the data, so that the two can be compared before anything is saved."""

    def __init__(self, file: BaselineFile, content: bytes) -> None:
        self._file = file
        self._encoding = _ENCODINGS.get(content[:2], "utf-8")
        self._text = content.decode(self._encoding)
        self._newline = next((each for each in ("\r\n", "\r") if each in self._text), "\n")
        if yaml.safe_load(self._text) is None:
            self._add_lines(len(self._text), f"schema: {SCHEMA}\n")
        self._data = yaml.safe_load(self._text)
        self._rules = self._data["baseline"] if file.is_nested else self._data

    def renew(self, positions: list[int], expires: date | None) -> None:
        for position in positions:
            node = self._child(self._child(self._mapping(), _LIST).value[position], "expires")
            self._splice(node.start_mark.index, node.end_mark.index, str(expires or "null"))
            self._rules[_LIST][position]["expires"] = expires

    def append(self, entries: list[dict[str, Any]]) -> None:
        if not entries:
            return
        mapping = self._mapping()
        listed = self._child(mapping, _LIST) if _LIST in self._rules else None
        if mapping.flow_style or (listed and self._rules[_LIST] and listed.flow_style):
            entries = json.loads(json.dumps(entries, default=str))
            self._append_in_brackets(mapping, listed, json.dumps(entries, ensure_ascii=False))
        else:
            # One at a time, or their shared date would be written as an alias.
            block = "".join(yaml.safe_dump([each], sort_keys=False, width=sys.maxsize) for each in entries)
            self._append_as_block(mapping, listed, block)
        self._rules[_LIST] = [*(self._rules.get(_LIST) or ()), *entries]

    def checked_bytes(self) -> bytes:
        try:
            if yaml.safe_load(self._text) == self._data:
                return self._text.encode(self._encoding)
        except yaml.YAMLError:
            pass
        raise self._refusal()

    def _refusal(self) -> RefusalError:
        return RefusalError(
            f"{self._file.path} cannot be edited without changing what it says.",
            f"Write `{_LIST}` and its dates out in full, with no YAML anchors, or give another --output.",
        )

    def _append_in_brackets(self, mapping: Any, listed: Any, items: str) -> None:
        if listed is None:
            start = mapping.start_mark.index + 1
            self._splice(start, start, f'"{_LIST}": {items}' + ", " * bool(mapping.value))
        elif self._rules[_LIST]:
            end = listed.value[-1].end_mark.index
            self._splice(end, end, f", {items[1:-1]}")
        else:
            self._splice(listed.start_mark.index, listed.end_mark.index, f" {items}")

    def _append_as_block(self, mapping: Any, listed: Any, block: str) -> None:
        margin = " " * mapping.value[0][0].start_mark.column
        if listed is None:
            block = f"{_LIST}:\n{textwrap.indent(block, '  ')}"
            self._add_lines(self._end_of(mapping), textwrap.indent(block, margin))
        elif self._rules[_LIST]:
            self._add_lines(self._end_of(listed), textwrap.indent(block, " " * listed.start_mark.column))
        else:
            start, end = listed.start_mark.index, listed.end_mark.index
            rest_of_line = "".join(self._text[end:].splitlines(keepends=True)[:1])
            self._add_lines(end + len(rest_of_line), textwrap.indent(block, f"{margin}  "))
            self._splice(len(self._text[:start].rstrip(" ")), end, "")

    def _end_of(self, block: Any) -> int:
        """Before the blank lines and comments that lead up to whatever comes next."""
        lines = self._text[: block.end_mark.index].splitlines(keepends=True)
        while lines:
            content = lines[-1].lstrip()
            is_outer_comment = content.startswith("#") and len(lines[-1]) - len(content) <= block.start_mark.column
            if content and not is_outer_comment:
                break
            lines.pop()
        return sum(map(len, lines))

    def _add_lines(self, index: int, lines: str) -> None:
        is_line_start = self._text[index - 1 : index] in ("", "\n", "\r", "\ufeff")
        self._splice(index, index, ("\n" * (not is_line_start) + lines).replace("\n", self._newline))

    def _splice(self, start: int, end: int, text: str) -> None:
        self._text = self._text[:start] + text + self._text[end:]

    def _mapping(self) -> Any:
        root = yaml.compose(self._text, Loader=yaml.SafeLoader)
        return self._child(root, "baseline") if self._file.is_nested else root

    def _child(self, mapping: Any, name: str) -> Any:
        for key, value in mapping.value:
            # An alias stands for a node that is written earlier.
            if key.value == name and value.start_mark.index >= key.end_mark.index:
                return value
        raise self._refusal()
