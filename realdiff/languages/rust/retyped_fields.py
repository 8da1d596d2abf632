"""Finds the private fields that hold another kind of thing after the change. They are structure, like a new field."""

import re
from collections.abc import Mapping

from realdiff.edits.model import Edits, SurfaceChange
from realdiff.languages.instrumented.product import Product
from realdiff.languages.rust.syntax import attributed, child, field, name_of, one_line
from realdiff.languages.syntax.outlining import Source
from realdiff.sides import SIDES, Side

# The runtime reads through these.
_WRAPPERS = re.compile(r"(?:&|'\w+|mut\b|[ ,]|\w*::|(?:Box|Rc|Arc|Cow|Cell|RefCell|Mutex|RwLock|Pin)<)*")
_KINDS = {
    "number": r"(?:Atomic|NonZero)?[iufIU](?:\d+|size)\b",
    "bool": r"(?:bool|AtomicBool)\b",
    "text": r"(?:str|String|char)\b",
    "list": r"\[|(?:\w*Vec|VecDeque|LinkedList)\b",
    "map": r"\w*Map\b",
    "set": r"\w*Set\b",
}


def add_retyped_fields(edits: Edits, products: Mapping[Side, Product]) -> None:
    for path in sorted(edits.files_of("source")):
        old, new = (_private_fields(products[side].sources.get(path)) for side in SIDES)
        for owner, name in sorted(key for key in old.keys() & new.keys() if old[key] != new[key]):
            edits.fields.setdefault(f"{path}::{owner}", []).append(name)
            edits.surface.append(SurfaceChange(path, f"{owner}.{name}", "field", "signature"))


def _private_fields(source: Source | None) -> dict[tuple[str, str], str]:
    structs = (each for each in (source.definitions if source else ()) if each.node.type == "struct_item")
    return {
        (struct.name, name_of(part)): _kind(one_line(field(part, "type")))
        for struct in structs
        for part, _ in attributed(field(struct.node, "body"))
        if part.type == "field_declaration" and one_line(child(part, "visibility_modifier")) != "pub"
    }


def _kind(declared: str) -> str:
    core = _WRAPPERS.sub("", declared, count=1)
    return next((kind for kind, pattern in _KINDS.items() if re.match(pattern, core)), re.split(r"\W", core)[0])
