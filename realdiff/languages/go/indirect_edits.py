"""What an edit reaches in Go without being named: embedded files, dependencies, and the other files of a package."""

from collections.abc import Mapping

from realdiff.edits.model import Edits, Place
from realdiff.edits.source import last_name
from realdiff.languages.go.definitions import import_path
from realdiff.languages.go.embedding import embedded_by
from realdiff.languages.instrumented.product import Product
from realdiff.languages.syntax.outlining import Source


def add_unnamed_edits(edits: Edits, product: Product, changed_modules: Mapping[str, str]) -> None:
    for file, source in product.sources.items():
        for each in source.definitions:
            if each.kind == "import":
                path = f"{import_path(each.node)}/"
                changes = (text for module, text in changed_modules.items() if path.startswith(f"{module}/"))
                places = [Place(text, "dependency") for text in changes]
            else:
                places = [Place(path, "file", path) for path in embedded_by(each, file, edits.kinds)]
            if new := [place for place in places if place not in edits.names.get(each.name, ())]:
                edits.names[each.name] = [*edits.names.get(each.name, ()), *new]
    if edits.files_of("project"):
        edits.unbounded = edits.unbounded or "a dependency, or the version of the language, changed"
    # An interface calls a method, and the runtime calls `init`, without naming either.
    one_sided = [each.name for each in edits.surface if each.kind == "member" and each.change in ("added", "removed")]
    edits.adds_hooks |= any("." in name or last_name(name) == "init" for name in one_sided)


def add_embedded_test_data(edits: Edits, test_sources: Mapping[str, Source]) -> None:
    """A test that embeds an edited file never opens it. It counts as edited itself, as one that does would."""
    for file, source in test_sources.items():
        if names := {f"{file}::{each.name}" for each in source.definitions if embedded_by(each, file, edits.kinds)}:
            edits.tests.files.add(file)
            edits.tests.inputs |= names
            edits.tests.assertions |= names
