"""Runs the user's test command so that the build installs nothing, skips nothing and leaves no daemon."""

import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from realdiff.languages.detection import Project
from realdiff.languages.toolchain import TRACERS

# As system properties these also reach a Maven that a script starts.
_MAVEN_PROPERTIES = (
    "maven.install.skip=true maven.deploy.skip=true maven.build.cache.enabled=false maven.test.failure.ignore=true "
    "failIfNoTests=false surefire.failIfNoSpecifiedTests=false forkCount=1 "
    # A coverage threshold would fail a run in which most tests are left out.
    "jacoco.skip=true"
).split()
# Nothing that these goals start is needed while the tests run. Those of `verify` may need a server.
_SELF_CONTAINED_GOALS = frozenset("clean validate compile test-compile test package surefire:test".split())
_TAKES_VALUE = re.compile(r"-(pl|P|f|s|gs|t|T|D|rf|l|b)|--(projects|activate-profiles|file|settings|threads|define)")
_NEEDS_SHELL = re.compile(r"[;&|<>`\n(]|\$")
_ASSIGNMENT = re.compile(r"\w+=")


@dataclass(frozen=True)
class BuildTool:
    project: Project

    @cached_property
    def _words(self) -> list[str]:
        """Empty unless the command is one call of Maven or Gradle."""
        try:
            words = [] if _NEEDS_SHELL.search(self.project.test) else shlex.split(self.project.test)
        except ValueError:
            return []
        while words and _ASSIGNMENT.match(words[0]):
            del words[0]
        return words if words and posixpath.basename(words[0]) in ("mvn", "mvnw", "gradle", "gradlew") else []

    @property
    def is_script(self) -> bool:
        return not self._words

    @property
    def is_gradle(self) -> bool:
        return "gradle" in (posixpath.basename(self._words[0] if self._words else self.project.entry_point))

    @property
    def program(self) -> str:
        return self._words[0] if self._words else "gradle" if self.is_gradle else "mvn"

    @property
    def settings(self) -> list[str]:
        """The options that tell Maven where its repositories are."""
        pairs = zip(self._words, self._words[1:], strict=False)
        return [word for pair in pairs if pair[0] in ("-s", "--settings", "-gs") for word in pair]

    @property
    def is_needed_by_tests(self) -> bool:
        """Whether the command may keep something running for them."""
        if self.is_script or self.is_gradle:
            return self.is_script
        pairs = zip(self._words, self._words[1:], strict=False)
        goals = {word for before, word in pairs if not word.startswith("-") and not _TAKES_VALUE.fullmatch(before)}
        return not goals <= _SELF_CONTAINED_GOALS

    @property
    def command(self) -> str:
        if self.is_script or not self.is_gradle:
            return self.project.test
        script = TRACERS / "java/init.gradle"
        options = ["--no-daemon", "--no-configuration-cache", "--console=plain", "--init-script", str(script)]
        return f"{self.project.test} {shlex.join(options)}"

    def variables(self, env: Mapping[str, str], java_options: Sequence[str]) -> dict[str, str]:
        """Every JVM reads JAVA_TOOL_OPTIONS, whatever a POM's argLine says."""
        # With no init script, Gradle would cache a test task in which we left tests out.
        gradle = ["-Dorg.gradle.daemon=false", *(["-Dorg.gradle.caching=false"] if self.is_script else [])]
        added = {
            "JAVA_TOOL_OPTIONS": [f'"{option}"' if re.search(r"[\s']", option) else option for option in java_options],
            "MAVEN_OPTS": [f"-D{each}" for each in _MAVEN_PROPERTIES],
            "GRADLE_OPTS": gradle,
        }
        return {
            **env,
            **{name: " ".join([env.get(name, ""), *words]).strip() for name, words in added.items() if words},
        }

    def command_for(self, module: str, class_name: str, method: str) -> str:
        """`module` is relative to the workdir."""
        if self.is_gradle:
            task = "test" if module == "." else f":{module.replace('/', ':')}:test"
            return shlex.join([self.program, task, "--tests", ".".join(filter(None, [class_name, method]))])
        modules = [] if module == "." else ["-pl", module, "-am", "-Dsurefire.failIfNoSpecifiedTests=false"]
        selected = "#".join(filter(None, [class_name.rpartition(".")[2], method]))
        return shlex.join([self.program, "test", *modules, f"-Dtest={selected}"])
