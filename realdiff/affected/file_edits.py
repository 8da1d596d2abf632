"""Starts an impact from the edits that are not to source: data files, manifests and dependencies."""

import posixpath
from collections.abc import Collection

from realdiff.affected.definitions import key, path_key
from realdiff.affected.impact import Impact
from realdiff.affected.picks import Cause
from realdiff.comparison.reach import OPENED, holds
from realdiff.languages.toolchain import Dependencies
from realdiff.trace.events import ANY_FILE

_READERS = "open read_text read_bytes open_text get_data readFile readFileSync ReadFile Open read_to_string".split()
_LISTERS = (
    "listdir scandir iterdir glob rglob walk iter_modules walk_packages readdir readdirSync ReadDir Glob read_dir"
).split()


def follow_opened(impact: Impact, path: str, comes_or_goes: bool) -> int:
    """Picks the tests that opened a file, or listed it. Returns the units of those that opened it."""
    cause, paths = Cause(path), frozenset([path])
    opened = impact.graph.where(lambda unit: unit.name == OPENED and unit.file == path)
    impact.affect(opened, cause, at_load=False)
    if comes_or_goes:
        listed = impact.graph.where(
            lambda unit: unit.name == OPENED and unit.file != ANY_FILE and holds(unit.file, paths)
        )
        impact.affect(listed, cause, at_load=False)
        if listed & impact.at_load:
            impact.picks.asks_runner = True
            _hit_at_load(impact, _LISTERS, cause)
    return opened


def follow_data(impact: Impact, path: str, opened: int) -> bool:
    """Says whether it is known who reads the file."""
    cause, name = Cause(path), posixpath.basename(path)
    anyone = impact.graph.where(lambda unit: unit.name == OPENED and unit.file == ANY_FILE)
    impact.affect(anyone, cause, at_load=False)
    # A runner reads a file of tests, and a test file's snapshots, for itself.
    own = [file for file in {test.file for test in impact.map.reach.tests.values()} if _belongs_to(path, file)]
    for file in own:
        impact.picks.asks_runner = True
        impact.picks.add_file(file, cause)
    is_named = hit_naming(impact, name, cause)
    if opened & impact.at_load and not own:
        impact.picks.asks_runner = True
        stem, is_early = name.rpartition(".")[0], opened & int.from_bytes(impact.map.reach.loading)
        if not (is_named or hit_naming(impact, stem, cause) or _hit_at_load(impact, _READERS, cause)) and is_early:
            impact.picks.add_everything(f"{path} is read before the tests start, by code that is not traced")
    return bool(opened or own or is_named)


def _belongs_to(path: str, test_file: str) -> bool:
    return path == test_file or posixpath.basename(path) == f"{posixpath.basename(test_file)}.snap"


def hit_naming(impact: Impact, segment: str, cause: Cause) -> bool:
    """Follows the code that spells a part of a path, and so may hand it to a compiler or another program."""
    users = list(impact.users(path_key(segment))) if segment else []
    for file, each in users:
        impact.hit(file, each, cause)
    return bool(users)


def _hit_at_load(impact: Impact, functions: Collection[str], cause: Cause) -> bool:
    """Follows the code that may have called one of them while files loaded."""
    units = impact.naming_any(functions) & impact.at_load & ~impact.bodies
    impact.affect(units, cause)
    users = [
        (file, each)
        for name in functions
        for file, each in impact.users(key(name))
        if (each.kind != "member" or (each.is_test and impact.map.is_probed))
        and (impact.map.is_probed or impact.units_in(file))
    ]
    for file, each in users:
        impact.hit(file, each, cause)
    return bool(units or users)


def is_beside_code(impact: Impact, path: str) -> bool:
    """Whether it lies in or beneath a folder of the code that ran, other than the top one."""
    workdir = impact.toolchain.project.workdir
    folders = {posixpath.dirname(unit.file) for unit in impact.graph.units if unit.name != OPENED} - {"", workdir}
    return impact.toolchain.is_test(path) or any(path.startswith(f"{folder}/") for folder in folders)


def follow_dependencies(impact: Impact, changed: Dependencies) -> None:
    described = ", ".join(changed.descriptions[:3]) or "the installed dependencies"
    if changed.dependents is None:
        if changed.untraceable or changed.packages or changed.descriptions:
            impact.picks.add_everything(f"any test may use what changed in its dependencies or build ({described})")
        return
    cause = Cause(f"dependencies ({described})")
    for package in sorted(changed.dependents):
        impact.picks.asks_runner = True
        impact.taint(package, cause)
        for file, source in impact.map.files.items():
            imports = [each for each in source.definitions if key(package) in each.origin]
            for each in imports:
                impact.hit(file, each, cause)
            if key(package) in source.imports and not imports and impact.units_in(file):
                impact.whole_file(file, cause, impact.toolchain.is_test(file))
