"""What a tracer is told: plain data, so that a test run can happen anywhere."""

from hashlib import sha256
from typing import Literal

from msgspec import Struct, field

VERSION = 1
Mode = Literal["survey", "record", "plain", "harvest"]
Role = Literal["edited", "one-sided"]
SiteRole = Role | Literal["reader", ""]


def key_of(name: str) -> str:
    """Stands for a test id or a name wherever it is stored, since either may hold a secret."""
    return sha256(name.encode(errors="backslashreplace")).hexdigest()[:16]


class Scope(Struct, frozen=True):
    harness: frozenset[str] = frozenset()
    excluded: frozenset[str] = frozenset()
    modules: frozenset[str] = frozenset()


class EditedFile(Struct):
    members: dict[str, Role] = field(default_factory=dict)
    lines: list[tuple[int, int]] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    uses: set[str] = field(default_factory=set)


class Focus(Struct, frozen=True, rename="camel"):
    """What wakes the tracer on one side."""

    edited: dict[str, EditedFile] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    fields: dict[str, list[str]] = field(default_factory=dict)
    names: frozenset[str] = frozenset()
    files: frozenset[str] = frozenset()
    test_data: frozenset[str] = frozenset()
    packages: frozenset[str] = frozenset()
    watch: frozenset[str] = frozenset()
    differing: frozenset[str] = frozenset()
    pool: int = 1_000
    wide: bool = False
    wide_files: frozenset[str] = frozenset()
    state: bool = False
    tests_edited: bool = False
    exhaustive: bool = False


class Selection(Struct, frozen=True, rename="camel"):
    """Which tests run."""

    only: frozenset[str] | None = None
    company: bool = False
    only_files: frozenset[str] | None = None
    skip: frozenset[str] = frozenset()
    finished: frozenset[str] = frozenset()
    """Those of `skip` that this run has been through, before its runner ended early."""
    skip_files: frozenset[str] = frozenset()
    record: frozenset[str] | None = None
    brief: frozenset[str] = frozenset()
    shard: int = 0
    shards: int = 1
    assigned: dict[str, int] = field(default_factory=dict)


class Site(Struct, frozen=True, rename="camel", omit_defaults=True):
    """A member whose probe carries a number, and the part that it plays."""

    name: str
    file: str
    line: int
    role: SiteRole = ""
    causes: list[str] = field(default_factory=list)
    in_edited_file: bool = False
    excluded: bool = False
    watched: bool = False
    differing: bool = False
    stateful: bool = False


class Plan(Struct, frozen=True, kw_only=True):
    version: int = VERSION
    mode: Mode
    root: str
    trees: str
    origin: str
    output: str
    seed: int
    reach: bool
    scope: Scope
    focus: Focus
    selection: Selection
    sites: list[Site] = field(default_factory=list)
