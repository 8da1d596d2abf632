"""Follows an edit into the files that import it whole, under a name of their own."""

import posixpath
import re
from collections.abc import Iterator

from realdiff.edits.model import Edits, Place
from realdiff.languages.instrumented.product import Product
from realdiff.languages.node.declarations import WHOLE, Import
from realdiff.languages.node.modules import Module

_ENDING = re.compile(r"(?:/index)?(?:\.(?:[cm]?[jt]sx?|json))?$")


def _stem(path: str) -> str:
    return _ENDING.sub("", f"/{posixpath.normpath(path)}", count=1).rstrip("./")


def package_of(module: str) -> str:
    return "/".join(module.split("/")[: 1 + module.startswith("@")])


def _may_lead_to(module: str, importer: str, stem: str) -> bool:
    """An alias, such as `@/rates`, is taken to lead to any file of that name."""
    if module.startswith("."):
        return stem == _stem(posixpath.join(posixpath.dirname(importer), module))
    return posixpath.basename(stem) == posixpath.basename(_stem(module)).lstrip("#@~$")


def changes_nameless_export(edits: Edits, product: Product) -> bool:
    """Such a value is taken under any name and by any route, so not all of its readers can be found."""
    modules = (product.sources.get(file) for file in edits.files_of("source"))
    return any(isinstance(each, Module) and each.declarations.nameless & edits.names.keys() for each in modules)


def add_imported_edits(edits: Edits, product: Product) -> bool:
    """Says whether it added any."""
    changed: dict[str, list[Place]] = {}
    for file in edits.files_of("data", "project") | edits.generated:
        changed.setdefault(_stem(file), []).append(Place(file, "file", file))
    for file, module in product.sources.items():
        values = {each.name for each in module.definitions if each.kind == "value"} & edits.changed_names
        for name in sorted(values):
            changed.setdefault(_stem(file), []).extend(edits.names.get(name, ()))
    is_new = False
    for file, each in _imports(product):
        if (package := package_of(each.module)) in edits.packages:
            places = [Place(package, "dependency")]
        else:
            places = [place for stem in changed if _may_lead_to(each.module, file, stem) for place in changed[stem]]
            places = [place for place in places if each.imported == WHOLE or place.kind == "file"]
        if new := [place for place in places if place not in edits.names.get(each.local, ())]:
            edits.names[each.local] = [*edits.names.get(each.local, ()), *new]
            is_new = True
    return is_new


def _imports(product: Product) -> Iterator[tuple[str, Import]]:
    for file, module in product.sources.items():
        assert isinstance(module, Module)
        yield from ((file, each) for each in module.declarations.imports)
