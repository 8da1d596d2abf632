"""Works out what a test command comes to, through every script that it calls.

A build is then run once and not before each repeat, a linter never sees a probe, and a failing package stops no other.
"""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from realdiff.languages.node import shell
from realdiff.languages.node.invocations import Invocation, invocation_in
from realdiff.languages.node.packages import Package, Packages
from realdiff.languages.node.shell import Command

Kind = Literal["test", "build", "types", "foreign", "ignored"]
_RUNNERS = re.compile(r"_?mocha(\.js)?|jest(\.js)?|vitest(\.mjs)?|--test|react-scripts|craco")
_FOREIGN = frozenset("ava tap tape uvu jasmine karma playwright cypress qunit lab borp wdio bun deno".split())
_CHECKERS = frozenset(
    "eslint prettier xo standard semistandard ts-standard neostandard biome oxlint oxfmt dprint jshint jscs tslint "
    "stylelint markdownlint markdownlint-cli2 remark cspell knip depcheck publint attw tsd tstyche dtslint size-limit "
    "flow bundlesize codecov coveralls husky simple-git-hooks lefthook patch-package is-ci echo true exit".split()
)
_CHECKING_SCRIPT = re.compile(r"(?:^|[:-])(?:lint\w*|format|fmt|prettier|eslint|spell\w*|size|docs?)(?:$|[:-])")
_TEST_SCRIPT = re.compile(r"(?:\w+=\S* )*(?:node|tsx|ts-node) .*\b(?:test|spec)s?\b")
_FILE_TOOLS = frozenset("rimraf rm del del-cli shx mkdir mkdirp cp mv cpy cpx touch".split())
_TYPE_CHECKERS = ("tsc", "tsgo", "vue-tsc")
_LAUNCHERS = ("cross-env", "env", "npx", "bunx", "pnpx")
_COVERAGE = ("c8", "nyc")
_PROGRAMS = re.compile(rf"{_RUNNERS.pattern}|node|tsx|ts-node|npm|pnpm|yarn|cross-env|{'|'.join(_FOREIGN)}")
_DEEPEST = 20


@dataclass(frozen=True)
class Step:
    kind: Kind
    package: Package
    folder: str
    command: str
    script: str = ""
    is_optional: bool = False
    """It was not asked for, and the tests may do without it."""
    is_understood: bool = True
    """It does nothing but what its kind says."""


def steps_of(line: str, folder: str, packages: Packages, runs_tests: bool) -> list[Step]:
    steps = list(_Expander(packages).expand(line, Step("build", packages.at(folder), folder, ""), 0))
    return _with_tests(steps) if runs_tests else [each for each in steps if each.kind in ("build", "types")]


def _with_tests(steps: list[Step]) -> list[Step]:
    """What follows the last runner only reports or cleans up. If none is known, the last command may start one."""
    known = [position for position, step in enumerate(steps) if step.kind in ("test", "foreign")]
    others = [at for at, step in enumerate(steps) if step.kind == "build" and at >= min(known, default=0)]
    guessed = [position for position in others if _TEST_SCRIPT.match(steps[position].command)]
    if not (known or guessed):
        guessed = [position for position in others if not steps[position].script.startswith("post")][-1:]
    for position in guessed:
        steps[position] = replace(steps[position], kind="test", is_understood=False)
    last = max([*known, *guessed], default=0)
    return [step for position, step in enumerate(steps) if position <= last or step.kind != "build"]


class _Expander:
    def __init__(self, packages: Packages) -> None:
        self._packages = packages

    def expand(self, line: str, place: Step, depth: int, variables: tuple[str, ...] = ()) -> Iterator[Step]:
        commands = shell.split(line)
        if commands is None or depth > _DEEPEST:
            exports = "".join(f"export {each}; " for each in variables)
            is_test = any(_RUNNERS.fullmatch(word) for word in re.findall(r"[\w.-]+", line))
            yield replace(place, kind="test" if is_test else place.kind, command=exports + line, is_understood=False)
            return
        for written in commands:
            command = self._unwrapped(Command((*variables, *written.variables), written.words), place.package)
            if command.plain[0] == "cd" and len(command.words) == 2:
                folder = posixpath.normpath(posixpath.join(place.folder, command.plain[1]))
                place = replace(place, folder=folder, package=self._packages.at(folder))
            elif (calls := invocation_in(command, place.package, self._packages)) is not None:
                for call in calls:
                    yield from self._script(call, place, depth, command.variables)
            else:
                yield replace(place, kind=_kind(command, place.kind), command=command.text)

    def _script(self, call: Invocation, place: Step, depth: int, variables: tuple[str, ...]) -> Iterator[Step]:
        scripts = call.package.scripts
        for name in (f"pre{call.script}", call.script, f"post{call.script}"):
            if name in scripts:
                line = " ".join([scripts[name], *(call.arguments if name == call.script else ())])
                kind: Kind = "ignored" if place.kind == "ignored" or _CHECKING_SCRIPT.search(name) else "build"
                yield from self.expand(
                    line, Step(kind, call.package, call.package.folder, "", name), depth + 1, variables
                )

    def _unwrapped(self, command: Command, package: Package) -> Command:
        """Without the programs that only start another, or measure its coverage."""
        first, *rest = command.plain
        if first in ("npm", "pnpm", "yarn") and rest[:1] == ["exec"]:
            command, first, rest = command.starting_at(1), "npx", rest[1:]
        start = 0
        if first in _LAUNCHERS:
            options = ("--", "-y", "--yes", "--no", "--no-install")
            start = next((position for position, word in enumerate(rest, 1) if word not in options), 0)
            start = 0 if start and command.plain[start].startswith("-") else start
        elif first in _COVERAGE and not self._loads_modules(command, package):
            start = next((position for position, word in enumerate(rest, 1) if _PROGRAMS.fullmatch(_program(word))), 0)
        elif first in ("pnpm", "yarn") and rest and rest[0] not in package.scripts:
            is_program = (self._packages.tree / self._packages.root.folder / "node_modules/.bin" / rest[0]).exists()
            start = int(is_program or bool(_RUNNERS.fullmatch(rest[0])))
        inner = command.starting_at(start)
        return self._unwrapped(inner, package) if start and inner.words else command

    def _loads_modules(self, command: Command, package: Package) -> bool:
        """nyc can be what registers a compiler."""
        settings = "".join(
            file.read_text(errors="replace") for file in (self._packages.tree / package.folder).glob(".nycrc*")
        )
        own = command.plain[: next((at for at, word in enumerate(command.plain) if _RUNNERS.fullmatch(word)), None)]
        return command.plain[0] == "nyc" and "require" in f"{settings} {shlex.join(own)} {package.table('nyc')}"


def _program(word: str) -> str:
    return word.rpartition("/")[2]


def _kind(command: Command, otherwise: Kind) -> Kind:
    words = list(map(_program, command.plain))
    if words[0] in _CHECKERS:
        return "ignored"
    if words[0] in _TYPE_CHECKERS:
        return "types" if "--noEmit" in words and otherwise != "ignored" else otherwise
    if words[0] in _FOREIGN:
        return "foreign" if words[0] not in ("bun", "deno") or "test" in words else otherwise
    if any(map(_RUNNERS.fullmatch, words)) and "build" not in words[1:2] and words[0] not in _FILE_TOOLS:
        return "test"
    return "ignored" if words[0] in _COVERAGE and {"report", "check-coverage"} & set(words) else otherwise
