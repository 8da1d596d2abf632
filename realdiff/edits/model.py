"""The edits of one change."""

from dataclasses import dataclass, field
from typing import Literal

from realdiff.sides import SIDES, Side
from realdiff.trace.plan import EditedFile

FileKind = Literal["source", "test", "test-data", "data", "project", "documentation", "inert"]


@dataclass(frozen=True, order=True)
class Place:
    """Something that was edited."""

    name: str
    kind: Literal["member", "name", "file", "dependency"]
    file: str = ""
    line: int = 0
    end: int = 0


def presence(on_change: bool) -> Literal["added", "removed"]:
    return "added" if on_change else "removed"


@dataclass(frozen=True, order=True)
class SurfaceChange:
    file: str
    name: str
    kind: Literal["member", "field", "global", "type"]
    change: Literal["added", "removed", "moved", "renamed", "signature"]
    previously: str = ""


@dataclass
class TestEdits:
    __test__ = False

    inputs: set[str] = field(default_factory=set)
    """Tests, as `file::name`, whose own code or whose helpers in that file changed."""
    assertions: set[str] = field(default_factory=set)
    expected_names: dict[str, set[str]] = field(default_factory=dict)
    """For each test in an edited file, the parameters and variables that hold what it expects."""
    set_up: set[tuple[str, str]] = field(default_factory=set)
    """Changed fixtures and set-up methods, each with its file, or with "" where any file may use it."""
    whole_files: set[str] = field(default_factory=set)
    everything: bool = False
    files: set[str] = field(default_factory=set)
    renamed_files: dict[str, str] = field(default_factory=dict)

    def touches_inputs(self, source: str, file: str, uses: list[str]) -> bool:
        files = {file, source.partition("::")[0]}
        if self.everything or source in self.inputs or not files.isdisjoint(self.whole_files):
            return True
        return any((place, name) in self.set_up for name in uses for place in ("", *files))


@dataclass
class Edits:
    kinds: dict[str, FileKind] = field(default_factory=dict)
    """Every edited file. One whose syntax tree is the same on both sides is not here."""
    source: dict[Side, dict[str, EditedFile]] = field(default_factory=lambda: {side: {} for side in SIDES})
    members: dict[str, Place] = field(default_factory=dict)
    """Edited and added members."""
    aliases: dict[str, str] = field(default_factory=dict)
    """The base's names of moved and renamed members."""
    names: dict[str, list[Place]] = field(default_factory=dict)
    """Changed constants, attributes and imports, by the name that code reads them by."""
    changed_names: set[str] = field(default_factory=set)
    """Those of them that both sides have."""
    one_sided: set[str] = field(default_factory=set)
    """Unqualified names of members, types and globals that only one side has."""
    fields: dict[str, list[str]] = field(default_factory=dict)
    types: dict[str, frozenset[str]] = field(default_factory=dict)
    """Edited, moved and renamed types by unqualified name, each with the fields that both sides declare."""
    redefined: set[str] = field(default_factory=set)
    """Members that one side lacks, or whose defaults changed: their calls cannot be paired by inputs."""
    surface: list[SurfaceChange] = field(default_factory=list)
    tests: TestEdits = field(default_factory=TestEdits)
    packages: frozenset[str] = frozenset()
    unnamed: set[str] = field(default_factory=set)
    """New data files that no source names. Only code that is seen to list or open them can use them."""
    generated: set[str] = field(default_factory=set)
    """Files other than source that the two builds made differently."""
    dependencies: list[str] = field(default_factory=list)
    runs_on_load: set[str] = field(default_factory=set)
    """Source files that do something else when they are loaded."""
    imports_changed: set[str] = field(default_factory=set)
    """Source files with other imports or definitions, which may therefore fail to load."""
    loads_otherwise: set[str] = field(default_factory=set)
    """Source files that import other modules, or bind their names in another order."""
    adds_hooks: bool = False
    """A decorator registers a new member, or no edited member names a new method: who calls it is unknown."""
    unbounded: str = ""
    """Why the edit can reach any code, if it can."""

    @property
    def used_names(self) -> set[str]:
        """What the edited members name."""
        return next((edited.uses for edited in self.source["change"].values()), set())

    def files_of(self, *kinds: FileKind) -> frozenset[str]:
        return frozenset(file for file, kind in self.kinds.items() if kind in kinds)

    def is_edited(self, file: str) -> bool:
        return any(file in self.source[side] for side in SIDES)
