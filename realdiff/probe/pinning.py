"""Writes a test that pins what the base does with a witness. It is run on both sides before it is offered."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice
from textwrap import indent

from realdiff.edits.source import last_name
from realdiff.engine.changes import Change
from realdiff.engine.difference import ABSENT, Difference, Step
from realdiff.engine.outcomes import GLOBAL, Reading
from realdiff.engine.values import Item, Node, Value
from realdiff.probe.bench import Bench
from realdiff.probe.search import Divergence
from realdiff.probe.spelling import Speller
from realdiff.sides import SIDES

_LONGEST_LITERAL, _MOST_DIFFERENCES, _MOST_TESTS = 400, 4, 40
_MOST_ITEMS = 200
_BRACKETS = {"list": "[]", "iterator": "[]", "tuple": "()", "set": "{}", "dict": "{}"}
_SETTLINGS = {
    "": ("{}", ()),
    "iterator": ("list({})", ()),
    "endless": (f"list(itertools.islice({{}}, {_MOST_ITEMS}))", ("itertools",)),
    "coroutine": ("asyncio.run({})", ("asyncio",)),
    "async iterator": ("asyncio.run(collect({}))", ("asyncio",)),
    "context": ("contextlib.ExitStack().enter_context({})", ("contextlib",)),
}
_CLOSURE = "inspect.getclosurevars"
_COLLECT = "async def collect(items):\n    return [item async for item in items]\n"


@dataclass(frozen=True)
class Pin:
    imports: tuple[str, ...]
    body: str

    def source(self, name: str) -> str:
        return "\n".join([*self.imports, "", "", f"def test_{name}():", indent(self.body, "    "), ""])


async def pin_for(bench: Bench, found: Divergence) -> Pin | None:
    """The plainest test that passes on the base and fails on the change."""
    pins = list(islice(dict.fromkeys(_candidates(found, found.assessment.changes[0])), _MOST_TESTS))
    for pin in pins:
        results = [await bench.workers[side].ask("check", [pin.source("witness")]) for side in SIDES]
        if [notes[0].get("passed") for notes, _ in results] == [True, False]:
            return pin
    return None


def _candidates(found: Divergence, change: Change) -> Iterator[Pin]:
    results_first = sorted(change.differences, key=lambda each: (not each.root.startswith("r"), len(each.steps)))
    for difference in results_first[:_MOST_DIFFERENCES]:
        root = difference.root.partition(">")[0]
        for assertion in _assertions(difference, change.old, root):
            yield _pin(found, change.old, root, assertion)


def _pin(found: Divergence, old: Reading, root: str, assertion: str) -> Pin:
    """In the assertion, `$` stands for the root."""
    speller = Speller(found.door, "base")
    script = speller.spell(found.trial.example, bound=[root])
    settling = found.trial.base.note["settling"] or found.trial.change.note["settling"] * (old.ending == "raise")
    result = old.outcome.node(old.outcome.root.items[0])
    settling = "endless" if settling == "iterator" and result and result.size >= _MOST_ITEMS else settling
    template, needed = _SETTLINGS[settling]
    call, modules = template.format(script.call), {*needed, *["inspect"] * (_CLOSURE in assertion)}
    lines = [*[_COLLECT] * (settling == "async iterator"), *script.setup]
    subject = script.variables.get(root, "result")
    if root.startswith(GLOBAL):
        module = found.door.signature.callee.partition(":")[0]
        modules.add(module)
        subject = f"{module}.{root.removeprefix(GLOBAL)}"
    if old.ending == "raise":
        subject = "caught.value" if root == "raise" else subject
        expected = speller.name(result.type) if result and "<locals>" not in result.type else "Exception"
        call = f"with pytest.raises({expected}){' as caught' * bool(assertion and root == 'raise')}:\n    {call}"
        modules.add("pytest")
    elif root == "return" and assertion.count("$") == 1:
        subject, call = call, ""
    elif root == "return" and assertion:
        call = f"result = {call}"
    if root == "output":
        modules |= {"contextlib", "io"}
        call = f"with contextlib.redirect_stdout(io.StringIO()) as output:\n{indent(call, '    ')}"
        subject = "output.getvalue()"
    lines += filter(None, [call, assertion and f"assert {assertion.replace('$', subject, 1)}"])
    return Pin((*(f"import {module}" for module in sorted(modules)), *script.import_lines), "\n".join(lines))


def _assertions(difference: Difference, old: Reading, root: str) -> Iterator[str]:
    value = difference.old_value
    whole = dict(value.root.entries()).get(root, "" if root == "output" else ABSENT)
    if root == "raise":
        yield ""
        message = dict(error.entries()).get("message") if (error := value.node(whole)) else None
        yield from (f"{shown} == {message!r}" for shown in ("str($)", "$.args[0]") if isinstance(message, str))
    elif whole is not ABSENT and (literal := _literal(value, whole)):
        yield _equality("$", literal)
    paths = list(accumulate(difference.steps[1:], _step, initial="$"))
    kind, key, holder, _ = difference.steps[-1]
    if difference.kind == "presence" and kind != "field":
        yield f"{_literal(holder, key)} {'not ' * (difference.old is ABSENT)}in {paths[-2]}"
    if difference.old is not ABSENT:
        yield from _about(paths[-1], value, difference.old)
    yield from [""] * (old.ending == "return")


def _about(path: str, value: Value, item: Item) -> Iterator[str]:
    node = value.node(item)
    if literal := _literal(value, item):
        yield from (_equality(path, literal), f"repr({path}) == {literal!r}")
    if node is None:
        yield from [f"repr({path}) == {item['number']!r}"] if isinstance(item, dict) else []
        return
    if node.kind == "text":
        yield from (f"{shown} == {node.items[0]!r}" for shown in (f"str({path})", f"{path}.isoformat()", path))
    elif node.kind == "list" and None not in (items := [_literal(value, each) for each in node.items]):
        yield f"list({path}) == [{', '.join(map(str, items))}]"
    yield from (f"len({path}) == {node.size}", f"type({path}).__name__ == {last_name(node.name)!r}")


def _equality(path: str, literal: str) -> str:
    return f"{path} {'is' if literal in ('None', 'True', 'False') else '=='} {literal}"


def _step(path: str, step: Step) -> str:
    kind, key, holder, node = step
    if kind != "field":
        return f"{path}[{_literal(holder, key)}]"
    if Node(*holder.table[node]).type == "function":
        return f"{_CLOSURE}({path}).nonlocals[{key!r}]"
    return f"{path}.{str(key).removesuffix(' (cached)')}"


def _literal(value: Value, item: Item, depth: int = 6) -> str | None:
    node = value.node(item)
    if node is None:
        return None if isinstance(item, list | dict) else repr(item)
    if node.type == "bytes" and node.kind == "text":
        return repr(node.items[0].encode("latin-1"))
    if node.type not in _BRACKETS or node.is_cut or not depth or node.size > _LONGEST_LITERAL:
        return None
    parts = [_literal(value, each, depth - 1) for each in node.items]
    keys = [_literal(value, each, depth - 1) for each in node.keys or ()]
    if None in parts + keys:
        return None
    inner = (
        ", ".join(f"{key}: {part}" for key, part in zip(keys, parts, strict=True))
        if keys
        else ", ".join(map(str, parts))
    )
    opening, closing = _BRACKETS[node.type][0], _BRACKETS[node.type][1]
    spelled = f"{opening}{inner}{',' * (node.type == 'tuple' and node.size == 1)}{closing}"
    return "set()" if node.type == "set" and not parts else spelled if len(spelled) <= _LONGEST_LITERAL else None
