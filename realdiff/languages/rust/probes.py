"""Gives a function its probe, without changing what it does or moving a line."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from realdiff.languages.rust.syntax import Attributed, attributed, child, field, has_modifier, macro_name, one_line
from realdiff.languages.syntax.grammar import descendants, text_of
from realdiff.languages.syntax.outlining import Definition
from realdiff.languages.syntax.splicing import Splice, instead_of

RUNTIME = "realdiff_runtime"
# The standard macros, which return from a function only if their arguments do.
_TRANSPARENT_MACROS = frozenset(
    "assert assert_eq assert_ne cfg column concat dbg debug_assert debug_assert_eq debug_assert_ne env eprint eprintln "
    "file format format_args include_bytes include_str line matches module_path panic print println stringify todo "
    "unimplemented unreachable vec write writeln".split()
)
_OWN_BODIES = ("closure_expression", "async_block", "gen_block", "function_item", "const_block", "macro_definition")
_CALLABLE = re.compile(r"\bimpl\b[^<>]*\b(?:Async)?Fn(?:Mut|Once)?\b")
_ITERATOR = r"(?:\w+::)*(?:DoubleEnded|ExactSize|Fused)?Iterator<"
# How a result that has yet to do its work is handed on, by the type that is declared for it.
_LAZY = {
    re.compile(rf"impl (?:'\w+ \+ )?(?:{_ITERATOR}|(?:\w+::)*Future<)"): "",
    re.compile(rf"(?:\w+::)*Box<dyn {_ITERATOR}"): ".boxed()",
    re.compile(r"(?:\w+::)*(?:Pin<(?:\w+::)*Box<dyn (?:\w+::)*Future<|(?:Local)?BoxFuture<)"): ".pinned()",
}
_LABEL = "'__realdiff"


@dataclass(frozen=True)
class Parameter:
    node: Node
    variable: str
    """Holds the whole argument: its own name, or one of ours in place of a pattern."""
    pattern: str
    conditions: str

    @property
    def is_pattern(self) -> bool:
        return self.variable.startswith("__argument")

    @property
    def name(self) -> str:
        return self.pattern.removeprefix("mut ").removeprefix("r#")


class Function:
    def __init__(self, member: Definition) -> None:
        self._member, self._node = member, member.node
        body = field(self._node, "body")
        assert body is not None
        self._body = body
        self.parameters = [_parameter(*each) for each in enumerate(attributed(field(self._node, "parameters")))]
        self._returns, self._has_hidden_exits = _exits(body)

    @property
    def readable(self) -> list[Parameter]:
        return [each for each in self.parameters if each.pattern not in ("_", "") and not each.conditions]

    @property
    def obstacle(self) -> str:
        """Why it can take no probe."""
        is_const = has_modifier(self._node, "const")
        return "it is a const fn that a macro may return from" if is_const and self._has_hidden_exits else ""

    @property
    def has_light_probe(self) -> bool:
        return not (has_modifier(self._node, "const") or has_modifier(self._node, "async"))

    def probe(self, site: int, is_light: bool) -> list[Splice]:
        """A light probe only brackets the body, and so sees the arguments but not the result."""
        returned = field(self._node, "return_type")
        tracks_caller = any("track_caller" in text_of(each) for each in self._member.attached)
        # A closure takes the types of its parameters from where it is returned.
        is_inferred = _CALLABLE.search(text_of(returned)) or text_of(returned) == "!"
        if has_modifier(self._node, "async"):
            return self._task(site)
        if self.has_light_probe and (is_light or is_inferred or (tracks_caller and self._has_hidden_exits)):
            return self._plain(site, "", "")
        return self._closure(site) if self._has_hidden_exits else self._block(site)

    def _block(self, site: int) -> list[Splice]:
        """With each `return` in sight, the body becomes a block to break out of."""
        label = f"{_LABEL}: " if self._returns else ""
        splices = self._plain(site, f"let __result{self._annotation(':')} = {label}{{", f"}}; {self._leave}")
        for each in self._returns:
            splices.append(instead_of(each.children[0], f"break {_LABEL} "))
        return splices

    def _plain(self, site: int, opening: str, closing: str) -> list[Splice]:
        enter = "enter_const" if has_modifier(self._node, "const") else "enter"
        if not any(each.is_pattern for each in self.readable):
            return self._wrapped(f"{self._entry(enter, site)} {opening}", closing)
        return [*self._renamed(), *self._wrapped(f"{self._entry(enter, site)} {self._rebound()} {opening}", closing)]

    def _closure(self, site: int) -> list[Splice]:
        """`?` and macros return from a closure as they would from the function."""
        opening = (
            f"{self._entry('enter', site)} let __once = {RUNTIME}::Once; "
            f"let __result = (move ||{self._annotation(' ->')} {{ let __once = __once; {self._captured()} {{"
        )
        return [*self._renamed(), *self._wrapped(opening, f"}}; __result }})(); {self._leave}")]

    def _task(self, site: int) -> list[Splice]:
        result = self._result_type
        hint = f"if false {{ return {RUNTIME}::never::<{result}>(); }}" * (result not in ("_", "!"))
        opening = f"{self._entry('enter_task', site)} __probe.run(async move {{ {hint} {self._captured()} {{"
        return [*self._renamed(), *self._wrapped(opening, "}; __result }).await")]

    def _wrapped(self, opening: str, closing: str) -> list[Splice]:
        """Inner attributes must stay first."""
        inner = [each for each in self._body.children if each.type == "inner_attribute_item" or field(each, "inner")]
        start, end = (inner[-1].end_byte if inner else self._body.start_byte + 1), self._body.end_byte - 1
        return [Splice(start, start, f" {opening} "), Splice(end, end, f" {closing} ")]

    def _entry(self, function: str, site: int) -> str:
        arguments = ", ".join(f"&{each.variable}" for each in self.readable)
        return f"let __probe = {RUNTIME}::{function}({site}, &[{arguments}]);"

    @property
    def _leave(self) -> str:
        declared = one_line(field(self._node, "return_type"))
        for pattern, conversion in _LAZY.items() if not has_modifier(self._node, "const") else ():
            if pattern.match(declared):
                return f"__probe.leave_lazily(__result){conversion}"
        return f"__probe.{'leave_with' if self._result_type == '_' else 'leave'}(&__result); __result"

    @property
    def _result_type(self) -> str:
        """With `_` for each `impl Trait`, which only a signature may hold."""
        returned = field(self._node, "return_type")
        hidden = [each for each in descendants(returned) if each.type == "abstract_type"] if returned else []
        return one_line(returned, [(_with_bounds(each), "_") for each in hidden]) or "()"

    def _annotation(self, punctuation: str) -> str:
        return "" if self._result_type in ("_", "!") else f"{punctuation} {self._result_type}"

    def _renamed(self) -> list[Splice]:
        splices = []
        for each in self.parameters:
            if each.is_pattern:
                colon = child(each.node, ":")
                assert colon is not None
                splices.append(Splice(each.node.start_byte, colon.start_byte, each.variable))
        return splices

    def _rebound(self) -> str:
        """As the compiler does for `async fn`, so that the parameters are dropped in their usual order."""
        statements = []
        for each in self.parameters:
            if each.is_pattern:
                statements.append(f"{each.conditions}let mut {each.variable} = {each.variable};")
            if each.variable not in ("self", ""):
                statements.append(f"{each.conditions}let {each.pattern} = {each.variable};")
        return " ".join(statements)

    def _captured(self) -> str:
        """The temporaries of the body's last expression are dropped by `let`, and so before the parameters."""
        receiver = "let _ = &self; " * any(each.variable == "self" for each in self.parameters)
        return f"{receiver}{self._rebound()} let __result{self._annotation(':')} ="


def _parameter(position: int, item: Attributed) -> Parameter:
    node, conditions, pattern = item.node, item.conditions, field(item.node, "pattern")
    if node.type == "self_parameter" or text_of(pattern) == "self":
        return Parameter(node, "self", "self", conditions)
    if pattern is None:
        return Parameter(node, "", "", conditions)
    spelled = "mut " * bool(child(node, "mutable_specifier")) + one_line(pattern)
    return Parameter(
        node, text_of(pattern) if pattern.type == "identifier" else f"__argument{position}", spelled, conditions
    )


def _exits(body: Node) -> tuple[list[Node], bool]:
    """The function's own `return` expressions, and whether it has other early exits."""
    returns, is_hidden, waiting = [], False, [body]
    while waiting:
        node = waiting.pop()
        if node.type == "macro_invocation":
            is_hidden |= _may_return(node)
        elif node.type not in _OWN_BODIES:
            returns += [node] * (node.type == "return_expression")
            is_hidden |= node.type in ("try_expression", "metavariable", "ERROR")
            waiting += node.named_children
    return returns, is_hidden


def _may_return(invocation: Node) -> bool:
    names, tokens = {macro_name(invocation)}, [each for each in descendants(invocation) if not each.child_count]
    for name, mark, following in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if mark.type == "!" and name.type == "identifier" and following.type in ("(", "[", "{"):
            names.add(text_of(name))
    return not names <= _TRANSPARENT_MACROS or any(each.type in ("?", "return", "$") for each in tokens)


def _with_bounds(node: Node) -> Node:
    """The grammar takes `impl A + B` for a sum of `impl A` and `B`."""
    while node.parent and node.parent.type == "bounded_type":
        node = node.parent
    return node
