"""Recognises the commands that only run package scripts: `npm test`, `pnpm -r test`, `run-s`, `turbo run`."""

import posixpath
import re
from dataclasses import dataclass

from realdiff.languages.node.packages import Package, Packages, glob_matches
from realdiff.languages.node.shell import Command

_INSTALLS = ("ci", "install", "i", "audit")
_ALL = ("-r", "--recursive", "--workspaces", "-ws", "--ws", "-A", "--all")
_ONE = ("-w", "--workspace", "--filter", "-F", "--scope", "--prefix", "-C", "--dir", "--cwd")
_FOLDER = ("--prefix", "-C", "--dir", "--cwd")
_HARMLESS = re.compile(
    r"-s|-p|-t|-v|-pt|--(?:silent|quiet|if-present|stream|parallel|no-bail|topological(?:-dev)?|continue"
    r"|(?:workspace-)?concurrency=.*|loglevel=.*|frozen-lockfile|immutable|no-audit|no-fund|ignore-scripts)"
)


@dataclass(frozen=True)
class Invocation:
    package: Package
    script: str
    arguments: tuple[str, ...] = ()


def invocation_in(command: Command, package: Package, packages: Packages) -> list[Invocation] | None:
    """None if it is another kind of command, or has options whose meaning is not known here."""
    program, *words = command.plain
    if program in ("run-s", "run-p", "npm-run-all", "npm-run-all2"):
        return _by_patterns([word for word in words if not word.startswith("-")], package)
    if program == "concurrently" and all(word.startswith(("npm:", "-")) for word in words):
        return _by_patterns([word.removeprefix("npm:") for word in words if not word.startswith("-")], package)
    if program == "node" and words[:1] == ["--run"]:
        return _by_manager(command.starting_at(1), package, packages)
    is_bun_script = program == "bun" and words[:1] != ["test"]
    if program in ("npm", "pnpm", "yarn", "turbo", "lerna") or is_bun_script:
        return _by_manager(command, package, packages)
    return None


def _by_patterns(patterns: list[str], package: Package) -> list[Invocation]:
    return [
        Invocation(package, script, tuple(arguments[arguments[:1] == ["--"] :]))
        for pattern, *arguments in filter(None, map(str.split, patterns))
        for script in package.scripts
        if glob_matches(pattern.replace(":", "/"), script.replace(":", "/"))
    ]


def _by_manager(command: Command, package: Package, packages: Packages) -> list[Invocation] | None:
    program = command.plain[0]
    targets = packages.workspaces if program in ("turbo", "lerna") else None
    chosen: list[Package] = []
    names: list[str] = []
    arguments: list[str] = []
    words = list(zip(command.plain[1:], command.words[1:], strict=True))
    while words:
        word, written = words.pop(0)
        option, _, value = word.partition("=")
        # Only npm and the task runners take their own options after the script's name.
        if word == "--" or (names and program not in ("npm", "turbo", "lerna")):
            arguments = [written] * (word != "--") + [each for _, each in words]
            break
        if word in _ALL or (program == "yarn" and word in ("workspaces", "foreach")):
            targets = packages.workspaces
        elif (option in _ONE or word == "workspace") and (value or words):
            selected = _select(value or words.pop(0)[0], option in _FOLDER, package, packages)
            if not selected:
                return None
            chosen += selected
        elif word.startswith("-"):
            if not _HARMLESS.fullmatch(word):
                return None
        elif names and program == "npm":
            arguments.append(written)
        elif word not in ("run", "run-script"):
            names.append("test" if word == "t" else word)
    if names[:1] in ([], *([each] for each in _INSTALLS)):
        return []
    # A task runner builds what its tests depend on.
    settings = packages.tree / packages.root.folder / "turbo.json"
    if (
        program == "turbo"
        and "build" not in names
        and settings.is_file()
        and re.search(rb'"test"\s*:\s*{[^}]*build"', settings.read_bytes())
    ):
        names.insert(0, "build")
    found = [
        Invocation(each, name, tuple(arguments))
        for name in names
        for each in chosen or ([package] if targets is None else targets)
        if name in each.scripts
    ]
    return found if found or targets is not None or "--if-present" in command.plain else None


def _select(selector: str, is_folder: bool, package: Package, packages: Packages) -> list[Package]:
    folder = posixpath.normpath(posixpath.join(package.folder, selector))
    if is_folder:
        return [packages.at(folder)]
    return [
        each
        for each in packages.workspaces
        if glob_matches(selector, each.name)
        or glob_matches(folder, each.folder)
        or each.folder.startswith(f"{folder}/")
    ]
