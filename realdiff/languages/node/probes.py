"""The text that makes one function report to the runtime.

A probe is plain ES5 that adds no line, no function call to the stack and no turn of the event loop. Where the runtime
is absent, as in a function that is sent to a browser as text, it does nothing:

    function f(a) {var $c1=typeof $rd0=="function"&&$rd0(7,0,[a])||{};try{ return $c1.v=(a); ...}catch...finally...}
"""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum

from tree_sitter import Node

from realdiff.languages.node import grammar
from realdiff.languages.node.declarations import is_parameter_property
from realdiff.languages.node.functions import Function
from realdiff.languages.node.grammar import FIELDS, end_of, has_token, parts_of
from realdiff.languages.syntax.grammar import text_of
from realdiff.languages.syntax.splicing import Splice

_CALLBACK_NAMES = ("cb", "callback", "done", "next")
_POSTFIXES = ("call_expression", "member_expression", "subscript_expression", "non_null_expression")
_STREAM_WRITE = re.compile(r"process\.std(?:out|err)\.write")
_RANKS = 4


class Event(IntEnum):
    """What a probe tells its frame. tracers/node/frames.cjs has the same numbers."""

    AWAITING = 0
    RESUMING = 1
    YIELDING = 2
    ITERATING = 3
    DELEGATING = 4
    CALLING_BACK = 5
    LOGGING = 6
    WRITING = 7


def reader(expressions: Sequence[str], parameters: str = "$i") -> str:
    """A function that gives one of them by number, so that one which is not initialised yet spoils no other."""
    cases = "".join(f"case {number}:return {each};" for number, each in enumerate(expressions))
    return f"({parameters}){{switch($i){{{cases}}}}}"


def has_receiver(function: Function) -> bool:
    if function.owning_class and not has_token(function.node, "static"):
        return not function.is_constructor
    scope = function
    while scope.is_arrow and scope.parent:
        scope = scope.parent
    # In a derived constructor, `this` may not exist yet.
    return "this" in function.free and not (scope.is_constructor and _is_derived(scope))


def arguments_of(function: Function) -> list[str]:
    return [*function.parameters, *(["arguments"] if "arguments" in function.free and not function.is_arrow else [])]


def callback_of(function: Function) -> str | None:
    """The parameter through which it hands over its result, by Node's convention."""
    return next((name for name in function.parameters[-1:] if name in _CALLBACK_NAMES), None)


def _is_derived(constructor: Function) -> bool:
    heritage = [part for part in parts_of(constructor.owning_class) if part.type == "class_heritage"]
    return any(text_of(part).startswith("extends") for part in heritage)


def _wrap(node: Node, opening: str, closing: str, rank: int, start: int | None = None) -> list[Splice]:
    """Around one node, the lower rank is the outer."""
    start, end = node.start_byte if start is None else start, end_of(node)
    weight = (end - start) * _RANKS - rank
    return [Splice(start, start, opening, (1, -weight)), Splice(end, end, closing, (-1, weight))]


def _at(position: int, text: str) -> Splice:
    return Splice(position, position, text)


def _ends_statement(statement: Node | None) -> str:
    """What is added at the end of a line must not join it to the next."""
    return "" if statement is None or has_token(statement, ";") else ";"


class ProbeWriter:
    """`frame_of` names the frame of the function that declares a callback, if that has a probe."""

    def __init__(self, function: Function, frame_of: Callable[[Function], str | None]) -> None:
        self._function, self._frame_of = function, frame_of
        self._frame = frame_of(function)
        self._nothing = "this" if function.is_constructor else "void 0"
        self._sends_events = callback_of(function) is not None

    def splices(self, entry: str, site: int, shared: Sequence[str]) -> list[Splice]:
        """`entry` names the file's way into the runtime, and `shared` the variables that its closures capture."""
        function, frame, body = self._function, self._frame, self._function.body
        inner = [splice for node in function.noted for splice in self._splices_at(node)]
        super_call = self._pinned_super_call()
        given = [str(site), "this" if has_receiver(function) else "0", f"[{','.join(arguments_of(function))}]"]
        given += [f"function{reader(function.captured)}"] if function.captured else []
        idle = "{on:function($i,$v){return $v}}" if self._sends_events or super_call else "{}"
        enter = f'var {frame}=typeof {entry}=="function"&&{entry}({",".join(given)})||{idle};'
        begin = "try{" + (f"{frame}.locals=function{reader(shared)};" if shared else "")
        end = f"}}catch($e){{{frame}.t=true;throw {frame}.v=$e}}finally{{{frame}.end&&{frame}.end()}}"
        if body.type != "statement_block":
            return [*_wrap(body, f"{{{enter}{begin}return {frame}.v=(", f"){end}}}", 0), *inner]
        if super_call:
            opening = [
                _at(self._start_of_body(), f";{enter}{self._on(Event.AWAITING)});"),
                _at(end_of(super_call), f";{self._on(Event.RESUMING)});{begin}"),
            ]
        else:
            opening = [_at(self._start_of_body(), f";{enter}{begin}")]
        return [*opening, *inner, _at(end_of(body) - 1, f";{frame}.v={self._nothing}{end}")]

    def _start_of_body(self) -> int:
        """After any directives, such as "use strict"."""
        position = self._function.body.start_byte + 1
        for statement in parts_of(self._function.body):
            if statement.type != "expression_statement" or parts_of(statement)[0].type != "string":
                break
            position = end_of(statement)
        return position

    def _pinned_super_call(self) -> Node | None:
        """TypeScript initialises fields after `super()`, which it looks for at the top of the body."""
        function = self._function
        if not (function.is_constructor and function.node.parent):
            return None
        has_fields = any(part.type in FIELDS for part in parts_of(function.node.parent))
        if not (has_fields or any(map(is_parameter_property, parts_of(grammar.parameter_list(function.node))))):
            return None
        return next((each for each in parts_of(function.body) if re.match(r"super\s*[(<]", text_of(each))), None)

    def _on(self, event: Event) -> str:
        """A call, up to its value."""
        self._sends_events = True
        return f"{self._frame}.on({event.value}"

    def _splices_at(self, node: Node) -> Iterator[Splice]:
        function = self._function
        if node.type == "return_statement":
            yield from self._returning(node)
        elif node.type == "call_expression":
            yield from self._calling(node)
        elif not (function.awaits or function.yields):
            return
        elif node.type in ("await_expression", "yield_expression"):
            yield from self._pausing(node)
        elif node.type == "for_in_statement":
            yield from self._iterating(node) if has_token(node, "await") else ()
        elif block := node.child_by_field_name("body"):
            # What is thrown into a paused function resumes it in a catch or finally clause.
            yield _at(block.start_byte + 1, f"{self._on(Event.RESUMING)});")

    def _returning(self, statement: Node) -> list[Splice]:
        keyword, ending = statement.children[0], _ends_statement(statement)
        if values := parts_of(statement):
            # An async generator awaits any value that it returns.
            pauses = self._function.awaits and self._function.yields
            opening, closing = (f"{self._on(Event.AWAITING)},(", "))") if pauses else ("(", ")")
            return _wrap(values[0], f" {self._frame}.v={opening}", closing + ending, 0, start=keyword.end_byte)
        return _wrap(statement, f"{{{self._frame}.v={self._nothing};", "}", -1)

    def _pausing(self, node: Node) -> list[Splice]:
        keyword = [child for child in node.children if child.type in ("await", "yield", "*")][-1]
        event = {"await": Event.AWAITING, "yield": Event.YIELDING, "*": Event.DELEGATING}[keyword.type]
        operand = "," if parts_of(node) else ""
        # The TypeScript grammar takes `await f<T>()` for a call of `await f`.
        while node.parent and node.parent.type in _POSTFIXES and node.parent.start_byte == node.start_byte:
            node = node.parent
        is_statement = node.parent is not None and node.parent.type == "expression_statement"
        ending = _ends_statement(node.parent) if is_statement else ""
        pause = f" {self._on(event)}{operand}"
        inner = _wrap(node, pause, ")", 1, start=keyword.end_byte) if operand else _wrap(node, "", f"{pause})", 2)
        return [*_wrap(node, f"{self._on(Event.RESUMING)},", f"){ending}", 1), *inner]

    def _iterating(self, loop: Node) -> list[Splice]:
        iterable, body = loop.child_by_field_name("right"), loop.child_by_field_name("body")
        assert iterable is not None
        assert body is not None
        while loop.parent and loop.parent.type == "labeled_statement":
            loop = loop.parent
        resume = f"{self._on(Event.RESUMING)});"
        return [
            *_wrap(loop, "try{", f"}}finally{{{resume}}}", -2),
            *_wrap(iterable, f" {self._on(Event.ITERATING)},", ")", 0),
            *_wrap(body, f"{{{resume}", "}", -3),
        ]

    def _calling(self, call: Node) -> list[Splice]:
        name, arguments = text_of(grammar.callee_of(call)), call.child_by_field_name("arguments")
        if arguments is None or arguments.type != "arguments":
            return []
        if name in _CALLBACK_NAMES and (owner := self._function.declarer_of(name)) and callback_of(owner) == name:
            frame = self._frame_of(owner)
            if frame is None or call.start_byte < owner.body.start_byte:
                return []
            on = f"{frame}.on({Event.CALLING_BACK.value}"
        elif name == "console.log" or _STREAM_WRITE.fullmatch(name):
            on = self._on(Event.LOGGING if name == "console.log" else Event.WRITING)
        else:
            return []
        return [_at(arguments.start_byte + 1, f"...{on},["), _at(arguments.end_byte - 1, "])")]
