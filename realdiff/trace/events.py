"""The lines of a trace."""

from typing import Literal

from msgspec import Raw, Struct, field

LOADING = "(loading)"
"""The test that stands for all that runs before the first real one."""

Result = Literal["passed", "failed", "skipped", "xfailed", "hung", "crashed", "unloadable"]
FAILURES = frozenset(["failed", "hung", "crashed", "unloadable"])
ANY_FILE = "*"
"""What a test opened, if its tracer cannot see that."""
OPAQUE, TRUNCATED = 1, 2


class Line(Struct, tag_field="e", tag=str.lower, rename="camel"):
    pass


class Hello(Line):
    version: int
    language: str


class Runner(Line):
    pass


class Collected(Line):
    tests: list[str]


class Unloadable(Line):
    test: str
    message: str
    file: str = ""


class Begin(Line):
    test: str


class Resume(Line):
    test: str


class End(Line):
    test: str
    slot: str
    result: Result
    seconds: float
    position: int = 0
    message: str = ""
    file: str = ""
    source: str = ""
    uses: list[str] = field(default_factory=list)
    parameters: dict[str, int] = field(default_factory=dict)


class Member(Line):
    name: str
    file: str
    line: int


class Summary(Line):
    members: dict[str, tuple[int, int, int]] = field(default_factory=dict)
    """For each member: the digest of its outcomes, the number of calls, and why values were partial."""
    stack: set[str] = field(default_factory=set)
    unseen: set[str] = field(default_factory=set)
    causes: set[str] = field(default_factory=set)
    exposed: bool = False
    test_data: bool = False

    def absorb(self, other: "Summary") -> None:
        for name, (digest, calls, partial) in other.members.items():
            before = self.members.get(name, (0, 0, 0))
            self.members[name] = (before[0] + digest, before[1] + calls, before[2] | partial)
        self.stack |= other.stack
        self.unseen |= other.unseen
        self.causes |= other.causes
        self.exposed |= other.exposed
        self.test_data |= other.test_data


class State(Line):
    moment: Literal["initial", "final"]
    digests: dict[str, int]


class Late(Line):
    files: list[str]


class Gap(Line):
    kind: str
    detail: str


class Code(Line):
    id: int
    file: str
    name: str
    harness: bool
    names: list[str]
    shared: list[str] = field(default_factory=list)
    """Those of the names whose values outlive a test, and that it could change."""


class Reach(Line):
    code: list[int]
    files: list[str] = field(default_factory=lambda: [ANY_FILE])


class Done(Line):
    pass


Event = (
    Hello
    | Runner
    | Collected
    | Unloadable
    | Begin
    | Resume
    | End
    | Member
    | Summary
    | State
    | Late
    | Gap
    | Code
    | Reach
    | Done
)
CALL_PREFIX = b'{"e":"call"'


class Call(Struct, gc=False):
    """Its values stay unparsed until a digest shows that they differ."""

    id: int
    member: str
    out: int
    in_: int | None = field(default=None, name="in")
    parent: int = 0
    helper: int = 0
    seed: bool = False
    direct: bool = False
    concurrent: bool = False
    cut: bool = False
    stateful: bool = False
    via: tuple[str, ...] = ()
    causes: tuple[str, ...] = ()
    inputs: Raw = Raw()
    outcome: Raw = Raw()
    effects: Raw = Raw()
    replaced: tuple[Raw, ...] = ()
    yields: tuple[Raw, ...] = ()
