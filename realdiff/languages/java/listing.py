"""Builds a side by running its test command with the tests held back, and learns how each test JVM is started."""

import re
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from realdiff.errors import BuildError, RefusalError, ToolError
from realdiff.files import remove_tree, write_atomically
from realdiff.languages.java.agent import OLDEST_JAVA, Agent
from realdiff.languages.java.build_tool import BuildTool
from realdiff.scheduler.processes import run_process, tail
from realdiff.sides import Side

QUICK_START = "-XX:TieredStopAtLevel=1"
_OWN_VARIABLES = frozenset(["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "MAVEN_OPTS", "GRADLE_OPTS", "PWD", "TMPDIR"])
_MAVEN_ITSELF = re.compile(r"org\.codehaus\.plexus\.classworlds|org\.apache\.maven\.(wrapper|cli)")
_MOST_LINES = 30


class Jvm(Struct, rename="camel"):
    home: str
    folder: str
    command: str
    options: list[str]
    class_path: list[str]
    properties: dict[str, str]
    """Those that were set after it started."""
    variables: dict[str, str]
    assertions: bool


class Entry(Struct):
    """What a framework can be asked to run: a class, as a rule."""

    selector: str
    files: list[str]
    tests: list[str]


class Suite(Struct):
    """The tests that one framework was given in one JVM."""

    framework: str
    entries: list[Entry]
    settings: dict[str, str]
    jvm: Jvm
    suffix: str = ""
    """For the ids of its tests, if an earlier suite has them too."""


@dataclass(frozen=True)
class Listing:
    tree: Path
    suites: list[Suite]
    seconds: float

    @property
    def ran_inside_build_tool(self) -> bool:
        return any(_MAVEN_ITSELF.match(suite.jvm.command) for suite in self.suites)

    @property
    def libraries(self) -> set[Path]:
        entries = (Path(entry) for suite in self.suites for entry in suite.jvm.class_path)
        return {entry for entry in entries if not entry.is_relative_to(self.tree.parent)}


async def build_and_list(
    side: Side,
    tree: Path,
    tool: BuildTool,
    agent: Agent,
    test_classes: Mapping[str, list[str]],
    env: Mapping[str, str],
    log: Path,
) -> Listing:
    folder, temporary = log.with_suffix(".listing"), tree.with_name("tmp")
    temporary.mkdir(exist_ok=True)
    plan = {"mode": "list", "root": str(tree), "output": str(folder), "testFiles": test_classes}
    write_atomically(folder / "plan", msgspec.json.encode(plan))
    options = [QUICK_START, *agent.options(folder / "plan")]
    cwd, began = tree / tool.project.workdir, time.monotonic()
    variables = tool.variables(env, options) | {"TMPDIR": str(temporary), "PWD": str(cwd)}
    try:
        status = await run_process(["/bin/sh", "-c", tool.command], cwd=cwd, env=variables, log=log)
        suites = [suite for file in sorted(folder.glob("*.listing")) for suite in _suites_in(file)]
    finally:
        # It holds the whole environment.
        remove_tree(folder)
    if status:
        raise _failure(side, tool, status, log, tree)
    for suite in suites:
        _keep_what_the_build_gave(suite.jvm, options[-1], env)
    return Listing(tree, told_apart(without_forks(suites)), time.monotonic() - began)


def _keep_what_the_build_gave(jvm: Jvm, last_own_option: str, env: Mapping[str, str]) -> None:
    # What JAVA_TOOL_OPTIONS gave comes first, and ends with ours.
    if last_own_option in jvm.options:
        del jvm.options[: jvm.options.index(last_own_option) + 1]
    given = jvm.variables.items()
    jvm.variables = {name: value for name, value in given if name not in _OWN_VARIABLES and env.get(name) != value}
    # This jar only names the rest of the class path, and Surefire has deleted it.
    jvm.class_path = [entry for entry in jvm.class_path if not Path(entry).name.startswith("surefirebooter")]
    jvm.properties.pop("surefire.real.class.path", None)


def without_forks(suites: list[Suite]) -> list[Suite]:
    """Joins the forks that share out a module's classes by chance. A fork for each class stays as it is."""
    groups: dict[bytes, list[Suite]] = {}
    for suite in suites:
        start = replace(suite, entries=[], jvm=replace(suite.jvm, command=""))
        groups.setdefault(msgspec.json.encode(start, order="sorted"), []).append(suite)
    found = []
    for forks in groups.values():
        entries = [entry for fork in forks for entry in fork.entries]
        is_shared_out = len({entry.selector for entry in entries}) == len(entries) > len(forks)
        found += [replace(forks[0], entries=entries)] if is_shared_out else forks
    return found


def told_apart(suites: list[Suite]) -> list[Suite]:
    """A build may run the same tests again with other settings."""
    seen: Counter[tuple[str, str]] = Counter()
    for suite in suites:
        tests = {(entry.files[0], test) for entry in suite.entries for test in entry.tests}
        if repeats := max(seen[test] for test in tests):
            suite.suffix = f" (run {repeats + 1})"
        seen.update(tests)
    return suites


def _suites_in(file: Path) -> Iterator[Suite]:
    """A build tool may hand a framework its classes one by one."""
    suites: dict[str, Suite] = {}
    for line in file.read_bytes().splitlines():
        if line.startswith(b'{"fault"'):
            fault = msgspec.json.decode(line)["fault"]
            raise ToolError(f"The tests could not be listed: {fault}", "docs/java.md names the frameworks that work.")
        suite = msgspec.json.decode(line, type=Suite)
        known = suites.setdefault(suite.framework, suite)
        if known is not suite:
            known.entries += suite.entries
    yield from suites.values()


def _failure(side: Side, tool: BuildTool, status: int, log: Path, tree: Path) -> Exception:
    output = log.read_text(errors="replace").replace(f"{tree}/", "")
    if "realdiff/Agent has been compiled by a more recent" in output:
        return RefusalError(
            f"The {side} starts a JVM that is older than Java {OLDEST_JAVA}.", "Give the build a newer toolchain."
        )
    if status in (126, 127):
        return ToolError(f"Could not run `{tool.project.test}`:\n{tail(log, 3)}", "Install it, or correct `test:`.")
    return BuildError(
        f"The {side} does not build: {tool.project.test}\n{complaints(output)}", "Make it build in a fresh checkout."
    )


def complaints(output: str) -> str:
    """The compiler's words, without the build tool's advice."""
    text = re.sub(r"\x1b\[[\d;]*m", "", output)
    text = re.split(r"(?m)^(?:\[ERROR\] (?:-> \[Help|To see the full)|\* Try:)", text)[0]
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith(("Picked up ", "[INFO]"))]
    errors = (number for number, line in enumerate(lines) if re.search(r"^\[ERROR\]|: error: |^FAILURE: ", line))
    first = next(errors, max(len(lines) - _MOST_LINES, 0))
    return "\n".join(lines[first : first + _MOST_LINES])
