"""Takes apart the `test:` command, whose flags decide what is built and which tests run."""

import re
import shlex
from dataclasses import dataclass, field

from realdiff.errors import RefusalError

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_WITH_VALUE = frozenset(
    "-p --package --exclude -F --features --bin --example --test --bench --profile --target --manifest-path --config "
    "-j --jobs -Z --target-dir --color --message-format --lockfile-path".split()
)
_HARNESS_WITH_VALUE = frozenset(["--skip", "--test-threads", "--color", "--format", "--logfile", "-Z"])
# These say how cargo reports, and where it builds.
_OURS = frozenset("-q --quiet -v -vv --verbose --no-fail-fast --target-dir --color --message-format".split())
_SELECTING = frozenset(["--skip", "--exact", "--ignored", "--include-ignored", "--exclude-should-panic"])
_TARGETS = frozenset("--lib --bin --bins --example --examples --test --tests --bench --benches --all-targets".split())
_Option = tuple[str, ...]


@dataclass
class CargoTest:
    variables: dict[str, str] = field(default_factory=dict)
    toolchain: list[str] = field(default_factory=list)
    """As in `+nightly`."""
    options: list[_Option] = field(default_factory=list)
    selectors: list[_Option] = field(default_factory=list)
    """The filters and options by which the harness chooses tests."""

    @property
    def flags(self) -> list[str]:
        return [word for option in self.options for word in option]

    @property
    def harness_flags(self) -> list[str]:
        return [word for option in self.selectors for word in option]

    @property
    def ignored_flags(self) -> list[str]:
        return [flag for flag in self.harness_flags if flag in ("--ignored", "--include-ignored")]

    @property
    def build_flags(self) -> list[str]:
        """For `cargo build` to compile the same dependencies."""
        given = {option[0] for option in self.options}
        flags = [word for option in self.options if option[0] != "--doc" for word in option]
        profile = ["--profile", "test"] * given.isdisjoint(["--profile", "--release", "-r"])
        return [*flags, *profile, *["--tests"] * ("--tests" not in given)]

    @property
    def feature_flags(self) -> list[str]:
        """Those that a command for one test needs too."""
        others = {*_TARGETS, "--doc", "-p", "--package", "--workspace", "--all", "--exclude"}
        return [word for option in self.options if option[0] not in others for word in option]

    def value_of(self, flag: str) -> str:
        return next((option[-1] for option in self.options if option[0] == flag), "")

    def selects(self, name: str) -> bool:
        """As the harness would decide."""

        def matches(text: str) -> bool:
            return text == name if ("--exact",) in self.selectors else text in name

        wanted = [option[0] for option in self.selectors if not option[0].startswith("-")]
        is_skipped = any(option[0] == "--skip" and matches(option[-1]) for option in self.selectors)
        return (not wanted or any(map(matches, wanted))) and not is_skipped


def parse_command(command: str) -> CargoTest:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise _refusal(command) from error
    parsed = CargoTest()
    while words and _ASSIGNMENT.match(words[0]):
        name, _, value = words.pop(0).partition("=")
        parsed.variables[name] = value
    if words[1:] and words[1].startswith("+"):
        parsed.toolchain = [words.pop(1)]
    if words[:3] == ["cargo", "nextest", "run"]:
        words[1:3] = ["test"] + ["--tests"] * _TARGETS.isdisjoint(word.partition("=")[0] for word in words)
    if words[:2] not in (["cargo", "test"], ["cargo", "t"]) or re.search(r"[;&|<>$`\n]", command.strip()):
        raise _refusal(command)
    end = words.index("--") if "--" in words else len(words)
    for option in _options(words[2:end], _WITH_VALUE):
        if not option[0].startswith("-"):
            parsed.selectors.append(option)
        elif option[0] not in _OURS:
            parsed.options.append(option)
    harness = _options(words[end + 1 :], _HARNESS_WITH_VALUE)
    parsed.selectors += [option for option in harness if option[0] in _SELECTING or not option[0].startswith("-")]
    return parsed


def _options(words: list[str], with_value: frozenset[str]) -> list[_Option]:
    options: list[_Option] = []
    rest = iter(words)
    for word in rest:
        name, is_joined, value = word.partition("=")
        if name in with_value:
            options.append((name, value if is_joined else next(rest, "")))
        else:
            options.append((word,))
    return options


def _refusal(command: str) -> RefusalError:
    return RefusalError(
        f"realdiff starts Rust's test programs itself, so `test` must be one `cargo test` command, not: {command}",
        "In .realdiff/config.yml, set `test: cargo test` with any flags, and move what comes before it to `build`.",
    )
