"""The plan as the runtime reads it, which it does for every test: lines of fields, with nothing to unescape."""

import re
from collections.abc import Iterable
from functools import cached_property

from realdiff.edits.source import last_name
from realdiff.languages.instrumented.product import Probe
from realdiff.languages.namespaces import dotted
from realdiff.languages.rust.rewriting import Rewriter
from realdiff.languages.rust.syntax import field, has_modifier, one_line
from realdiff.languages.syntax.outlining import Definition
from realdiff.trace.plan import Plan, Site

_SPAWNS = re.compile(r"\b(?:spawn\w*|(?:into_)?par_\w+|send|execute)\s*\(|\brayon::")
_LOGS = re.compile(r"\b(?:trace|debug|info|warn|error|log|event|dbg|\w*span)!|\binstrument\b")
_PRINTS = re.compile(r"\be?print(?:ln)?!|\bstd(?:out|err)\s*\(")
_PRINTS_PART = re.compile(r"\bprint!|\bstdout\s*\(")
_LOOKUPS = frozenset(["get", "entry", "contains_key", "get_or_init", "get_or_insert_with"])


class RuntimePlan:
    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter

    def spell(self, plan: Plan) -> bytes:
        focus = plan.focus
        lines: list[Iterable[object]] = [
            ("folders", plan.output, plan.root, plan.trees),
            ("run", plan.seed, focus.pool, _flags(r=plan.reach, x=focus.exhaustive)),
            ("files", _list(focus.files), _list(focus.test_data)),
            *(("field", last_name(owner), name) for owner, names in focus.fields.items() for name in names),
            *(("static", f"{dotted(file)}.{each.name}", _sort(each)) for file, each in self._rewriter.statics),
            *map(_site, plan.sites, self._habits),
        ]
        return "".join("\t".join(map(_clean, line)) + "\n" for line in lines).encode(errors="replace")

    @cached_property
    def _habits(self) -> list[tuple[str, str, str]]:
        """What a member's source says of it, whatever is edited: its flags, its parameters and its statics."""
        numbers: dict[str, list[int]] = {}
        for number, (_, static) in enumerate(self._rewriter.statics):
            if not re.search("cache|memo(?!ry)", static.name, re.IGNORECASE):
                numbers.setdefault(last_name(static.name), []).append(number)
        return [self._habits_of(probe, numbers) for probe in self._rewriter.product.probes]

    def _habits_of(self, probe: Probe, numbers: dict[str, list[int]]) -> tuple[str, str, str]:
        member, function = probe.member, self._rewriter.functions.get(probe)
        flags = _flags(
            t=_SPAWNS.search(member.text),
            l=(_LOGS.search(member.text) and not _PRINTS.search(member.text)) or " as Log>" in member.name,
            p=_PRINTS_PART.search(member.text),
            m=member.words & _LOOKUPS,
            f=member.name.endswith(" as Drop>.drop") or has_modifier(member.node, "unsafe"),
        )
        statics = sorted(number for word in member.words & numbers.keys() for number in numbers[word])
        return flags, _list(each.name for each in function.readable) if function else "", _list(map(str, statics))


def _site(site: Site, habits: tuple[str, str, str]) -> Iterable[object]:
    flags, parameters, statics = habits
    flags += _flags(
        s=site.role,
        o=site.role == "one-sided",
        e=site.in_edited_file,
        x=site.excluded,
        w=site.watched,
        d=site.differing,
    )
    return "site", flags, site.name, site.file, site.line, parameters, _list(site.causes), statics


def _sort(static: Definition) -> str:
    return "lazy" if "Lazy" in one_line(field(static.node, "type")).partition("<")[0] else ""


def _flags(**conditions: object) -> str:
    return "".join(letter for letter, condition in conditions.items() if condition)


def _list(items: Iterable[str]) -> str:
    return "\x1f".join(items)


def _clean(value: object) -> str:
    return str(value).replace("\t", " ").replace("\n", " ")
