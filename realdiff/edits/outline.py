"""A source file reduced to digests. Each language supplies these, and the comparison of two is the same for all."""

from typing import Literal

from msgspec import Struct, field

PartKind = Literal["member", "value", "import", "function", "type", "statement"]


class Part(Struct):
    """A member, a name bound outside any member, or a statement that binds none."""

    digest: str
    line: int
    end: int
    kind: PartKind
    body: str = ""
    """A member's digest without its name; a type's ancestry."""
    header: str = ""
    """A digest of a member's defaults and decorators."""
    signature: str = ""
    uses: list[str] = field(default_factory=list)
    expectations: list[str] = field(default_factory=list)
    """Digests of what its assertions expect."""
    expected_names: list[str] = field(default_factory=list)
    """The variables that they expect, and that go nowhere else."""
    fixture: bool = False
    automatic: bool = False
    """It runs for tests that do not name it."""


class Outline(Struct):
    digest: str = ""
    """Of the syntax tree."""
    error: str = ""
    documentation: str = ""
    members: dict[str, Part] = field(default_factory=dict)
    names: dict[str, Part] = field(default_factory=dict)
    statements: list[Part] = field(default_factory=list)
    fields: dict[str, list[str]] = field(default_factory=dict)
    tests: "Outline | None" = None
    """The part of a product's file that belongs to the tests."""
