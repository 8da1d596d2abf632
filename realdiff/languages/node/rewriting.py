"""Puts probes into a side's product, and tells the runtime what their numbers stand for."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace
from tree_sitter import Node

from realdiff.languages.instrumented.product import Probe, Product
from realdiff.languages.node import grammar, naming, probes
from realdiff.languages.node.functions import Function
from realdiff.languages.node.grammar import FIELDS, parts_of
from realdiff.languages.node.modules import Module
from realdiff.languages.syntax.grammar import text_of
from realdiff.languages.syntax.splicing import Splice, spliced
from realdiff.trace.events import Code
from realdiff.trace.plan import Focus, Scope, Site

_LOADED, _PRIVATE_FIELDS = -1, -2
_DECLARATIONS_ONLY = re.compile(r"\.d\.[cm]?ts$")
_LOOKUP = re.compile(r"\.(?:has\w*|get)\(| in |undefined|\?\?|\|\||if ?\(!?\w+\[")


@dataclass(frozen=True)
class _Extra:
    """A site that is no member: a callback, or else the loading of a file."""

    file: str
    line: int = 1
    owner: Probe | None = None


class Rewriting:
    def __init__(self, product: Product, contents: dict[str, bytes]) -> None:
        self.product = product
        self.files: dict[str, bytes] = {}
        """The source, with its probes."""
        self.table: dict[str, list[dict[str, Any]]] = {"sites": [{} for _ in product.probes], "files": []}
        self._extras: list[_Extra] = []
        self._enclosing: dict[Probe, Probe] = {}
        for file, module in sorted(product.sources.items()):
            assert isinstance(module, Module)
            if not _DECLARATIONS_ONLY.search(file):
                self._rewrite(file, module, contents[file])

    def _add_site(self, extra: _Extra) -> int:
        self._extras.append(extra)
        self.table["sites"].append({"owner": extra.owner.number, "inline": True} if extra.owner else {})
        return len(self.table["sites"]) - 1

    def _rewrite(self, file: str, module: Module, content: bytes) -> None:
        number, variables = len(self.table["files"]), _Variables(module)
        entry = f"$rd{number}"
        members = {probe.member: probe for probe in self.product.probes_in[file]}
        sites = {module.function_of[probe.member]: probe.number for probe in self.product.live_probes(file)}
        for member, probe in members.items():
            if (outer := module.enclosing[member]) and module.function_of[member].captured:
                self._enclosing[probe] = members[outer]
        for callback in module.callbacks:
            line = callback.function.node.start_point[0] + 1
            sites[callback.function] = self._add_site(_Extra(file, line, members[callback.owner]))

        def frame_of(function: Function) -> str | None:
            return f"$c{function.depth}" if function in sites else None

        splices = [splice for node in module.functions.classes for splice in _private_field_readers(node, entry)]
        for function, site in sites.items():
            shared = _shared_with_closures(function)
            splices += probes.ProbeWriter(function, frame_of).splices(entry, site, shared)
            self.table["sites"][site] |= _describe(function, shared, variables.used_by(function))
            if shared:
                self.table["sites"][site]["closures"] = [sites[child] for child in function.children if child in sites]
        site = self._add_site(_Extra(file))
        self.table["files"].append({"file": file, "site": site, "variables": variables.names, "held": variables.held})
        self.files[file] = spliced(content, splices) + _footer(entry, number, variables.expressions).encode()

    def sites(self, focus: Focus, scope: Scope) -> list[Site]:
        sites = self.product.sites(focus, scope)
        for inner, outer in self._enclosing.items():
            # What a closure captures from edited code shows only when it is called.
            if sites[outer.number].role and sites[outer.number].in_edited_file and not sites[inner.number].role:
                sites[inner.number] = replace(sites[inner.number], role="reader", causes=sites[outer.number].causes)
        for extra in self._extras:
            if extra.owner is None:
                sites.append(Site("", extra.file, extra.line))
                continue
            owner = sites[extra.owner.number]
            name = f"{owner.name}.<locals>.{naming.ANONYMOUS}"
            watched, differing = name in focus.watch, name in focus.differing
            sites.append(replace(owner, name=name, line=extra.line, watched=watched, differing=differing))
        return sites

    def code(self) -> list[Code]:
        code = self.product.code()
        for number, extra in enumerate(self._extras, len(code)):
            loading = Code(number, extra.file, "<module>", False, [])
            code.append(replace(code[extra.owner.number], id=number) if extra.owner else loading)
        return code


class _Variables:
    """Those of a file that the runtime may read. The first `held` are its own, and the rest it imports."""

    def __init__(self, module: Module) -> None:
        file, declarations = module.functions.file, module.declarations
        own = list(dict.fromkeys(filter(None, declarations.variables)))
        is_common_js = not file.free.isdisjoint(("exports", "module"))
        own += ["exports"] if is_common_js and "exports" not in own else []
        used = {name for function in file.children for name in function.free}
        imported = {each.local for each in declarations.imports if each.module.startswith(".")} & used
        self.names, self.held = [*own, *sorted(imported - set(own))], len(own)
        exports = "module.exports" if "module" in file.free else "exports"
        self.expressions = [exports if name == "exports" else name for name in self.names]
        self._numbers = {name: number for number, name in enumerate(self.names)}
        if is_common_js:
            self._numbers.setdefault("module", self._numbers["exports"])

    def used_by(self, function: Function) -> list[int]:
        names = [name for name in function.free & self._numbers.keys() if _is_of_file(function.declarer_of(name))]
        return sorted({self._numbers[name] for name in names})


def _is_of_file(scope: Function | None) -> bool:
    return scope is None or scope.parent is None


def _shared_with_closures(function: Function) -> list[str]:
    closures = [child for child in function.children if not naming.is_callback(child.node)]
    return sorted({name for child in closures for name in child.free} & function.variables)


def _describe(function: Function, shared: list[str], variables: list[int]) -> dict[str, Any]:
    facts = {
        "parameters": probes.arguments_of(function),
        "receiver": probes.has_receiver(function),
        "captured": function.captured,
        "locals": shared,
        "variables": variables,
        "looksUp": bool(variables) and bool(_LOOKUP.search(text_of(function.body))),
        "callsBack": probes.callback_of(function) is not None,
        "awaits": function.awaits,
        "yields": function.yields,
    }
    return {name: fact for name, fact in facts.items() if fact}


def _private_field_readers(class_node: Node, entry: str) -> Iterator[Splice]:
    """Only code inside a class can read its private fields."""
    body = class_node.child_by_field_name("body")
    holders = [class_node, *filter(None, [class_node.parent])]
    # TypeScript allows a decorated class no static private field.
    if body is None or class_node.has_error or any(each.child_by_field_name("decorator") for each in holders):
        return
    fields = [part for part in parts_of(body) if part.type in FIELDS and grammar.key_of(part).startswith("#")]
    for is_static, owner in ((False, "this.prototype"), (True, "this")):
        if names := [grammar.key_of(part) for part in fields if grammar.has_token(part, "static") == is_static]:
            read = probes.reader([f"$o.{name}" for name in names], "$o,$i")
            call = f"{entry}({_PRIVATE_FIELDS},{owner},{json.dumps(names)},function{read})"
            text = f'static #$rd{"Static" * is_static}=typeof {entry}=="function"&&{call};'
            yield Splice(body.start_byte + 1, body.start_byte + 1, text)


def _footer(entry: str, number: int, variables: list[str]) -> str:
    """Declarations are hoisted, so the probes above can use these, and the head of the file stays as it is."""
    connect = f'typeof globalThis=="object"&&globalThis.__realdiff&&globalThis.__realdiff({number},{entry}get)'
    return (
        f"\n;var {entry}to;function {entry}get{probes.reader(variables)}"
        f"function {entry}($a,$b,$c,$d){{return({entry}to||({entry}to={connect}))&&{entry}to($a,$b,$c,$d)}}"
        f"var {entry}loaded={entry}({_LOADED});\n"
    )
