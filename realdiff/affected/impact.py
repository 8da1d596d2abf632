"""Follows edits through a map: from a name to the code that uses it, and from code to the tests that ran it."""

import posixpath
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from realdiff.affected.definitions import CALLS, Definition, files_that_see, key, path_key, stem_of
from realdiff.affected.graph import LOOKUPS, MODULE, Graph, call_names, numbers_in, union
from realdiff.affected.maps import TestMap
from realdiff.affected.picks import Cause, Picks
from realdiff.comparison.reach import OPENED, Unit
from realdiff.edits.source import last_name
from realdiff.languages.toolchain import Toolchain

Files = frozenset[str] | None
_WHOLE_EXPORTS = ("default", "exports")


@dataclass(frozen=True)
class _Word:
    """Something that code can name, and that differs between the sides."""

    key: str
    files: Files
    """Where the name means this thing. None for everywhere."""
    at_load: bool
    """It differs already while files load. State that a test fills does not."""
    is_call: bool = False
    """It stands for a call made while loading, which matters only to what is made then."""


def _is_inside(unit: Unit, each: Definition) -> bool:
    is_anonymous = unit.name.endswith(">") and unit.name != MODULE and "<locals>" not in unit.name
    holds_code = each.kind == "value" and not each.words.isdisjoint(map(key, ("lambda", "for", "func", "function")))
    return unit.name.startswith(f"{each.name}.") or (is_anonymous and holds_code)


class Impact:
    def __init__(self, found: TestMap, toolchain: Toolchain) -> None:
        self.map, self.toolchain = found, toolchain
        self.graph, self.picks = Graph(found.reach.units), Picks(found)
        self.at_load = int.from_bytes(found.at_load)
        self.has_modules = any(unit.name == MODULE for unit in found.reach.units)
        """Otherwise the files of a folder share their names without importing each other."""
        self._waiting: deque[tuple[_Word, Cause]] = deque()
        self._seen: set[object] = set()
        self._loaded_otherwise = 0
        self.incidental = 0
        """Files that were opened for a traceback or by the runner, and so reach no other test."""
        self._carriers = list(found.carriers)

    @cached_property
    def definitions(self) -> list[tuple[str, Definition]]:
        """Without those of files that are known not to load."""
        loaded = (
            self.map.files if self.map.is_probed else {unit.file for unit in self.graph.units if unit.name != OPENED}
        )
        return [
            (file, each) for file, source in self.map.files.items() if file in loaded for each in source.definitions
        ]

    @cached_property
    def values(self) -> dict[str, str]:
        return {
            key(name): name for _, each in self.definitions if each.kind == "value" for name in [last_name(each.name)]
        }

    @cached_property
    def bodies(self) -> int:
        """Their definitions say more exactly than they do what is made from what."""
        return self.graph.bodies(self.map.files)

    @cached_property
    def scripts(self) -> int:
        return self.graph.naming(key("__main__")) & self.graph.where(lambda unit: unit.name == MODULE)

    def units_in(self, file: str, is_wanted: Callable[[Unit], object] = bool) -> int:
        return self.graph.where(lambda unit: unit.file == file and unit.name != OPENED and is_wanted(unit))

    def importers(self, file: str) -> frozenset[str]:
        """With the file itself."""
        word, folder = key(stem_of(file)), None if self.has_modules else posixpath.dirname(file)
        near = (
            path for path, each in self.map.files.items() if word in each.imports or posixpath.dirname(path) == folder
        )
        return frozenset([file, *near])

    def taint(self, name: str, cause: Cause, files: Files = None, at_load: bool = True) -> None:
        self.taint_key(key(name), cause.through(name), files, at_load)

    def taint_key(self, word: str, cause: Cause, files: Files = None, at_load: bool = True) -> None:
        self._enqueue(_Word(word, files, at_load), cause)

    def _enqueue(self, word: _Word, cause: Cause) -> None:
        if self._is_new(word):
            self._waiting.append((word, cause))

    def _is_new(self, step: object) -> bool:
        count = len(self._seen)
        self._seen.add(step)
        return len(self._seen) > count

    def affect(self, units: int, cause: Cause, at_load: bool = True) -> None:
        self.picks.add_units(units, cause)
        if at_load:
            self._load_otherwise(units & ~self.bodies, cause)

    def _load_otherwise(self, units: int, cause: Cause) -> None:
        """What these units made while a file loaded differs, in tests that never run them too."""
        fresh = units & self.at_load & ~self._loaded_otherwise
        self._loaded_otherwise |= fresh
        for number in numbers_in(fresh):
            self.picks.asks_runner = True
            unit = self.graph.units[number]
            names = call_names(unit.name)
            if unit.name != OPENED and not self.graph.naming(key(last_name(unit.name))) & self.at_load & ~self.bodies:
                # Unless a definition calls it, it was looked up on an object of its type, or in a registry.
                names += [*unit.name.split(".")[:-1], *LOOKUPS * self._is_unnamed(unit)]
                for each in self.map.files[unit.file].definitions if unit.file in self.map.files else ():
                    if each.name == unit.name and each.kind == "function" and each.automatic:
                        self.hit(unit.file, each, cause)
            for name in names:
                self._enqueue(_Word(key(name), None, at_load=True, is_call=True), cause.through(name))
        self._taint_written(fresh, cause)

    def _is_unnamed(self, unit: Unit) -> bool:
        users = (each for _, each in self.users(key(unit.name)) if each.kind != "member")
        return unit.name.isidentifier() and not any(users)

    def _taint_written(self, callers: int, cause: Cause) -> None:
        for number in numbers_in(self.graph.below(callers, self.at_load & ~self.bodies)):
            for name in self.graph.units[number].shared:
                self.taint(name, cause)

    def settle(self) -> None:
        while not self.picks.everything:
            while self._waiting and not self.picks.everything:
                self._spread(*self._waiting.popleft())
            units = self.picks.units & ~self.incidental
            fed = [each for each in self._carriers if int.from_bytes(each.feeders) & units]
            if not fed:
                return
            for carrier in fed:
                self._carriers.remove(carrier)
                cause = self.picks.cause_of(int.from_bytes(carrier.feeders) & units)
                if not carrier.name and self.map.is_probed:
                    self.whole_file(carrier.file, cause, is_test=True)
                elif not carrier.name:
                    self.picks.add_file(carrier.file, cause.through("its shared set-up"))
                else:
                    files = files_that_see(self.map.files, carrier.file, carrier.name) if carrier.file else None
                    self.taint(carrier.name, cause, files, at_load=False)

    def scope_of(self, test_file: str) -> Files:
        """Where the names that the tests define in a file can be meant."""
        return self.importers(test_file) if test_file and self.toolchain.holds_tests(test_file) else None

    def _spread(self, word: _Word, cause: Cause) -> None:
        readers = self.graph.naming(word.key)
        if word.files is not None:
            readers &= self.graph.within(word.files)
        if word.is_call:
            self._load_otherwise(readers & ~self.bodies, cause)
        else:
            self.affect(readers & (self.scripts | ~self.bodies), cause, word.at_load)
            self.picks.add_users(word.key, word.files, cause)
        for file, each in self.users(word.key):
            # A traced member's own run says whether it uses a name.
            is_traced = each.kind == "member" and not each.is_test and each.name not in self.map.untraced
            is_alias = each.kind in ("member", "value", "import")
            is_near = word.files is None or file in word.files
            if is_near and not is_traced and each.name != "__all__" and (word.at_load or is_alias):
                self.hit(file, each, cause, word.at_load)

    def users(self, word: str) -> Iterator[tuple[str, Definition]]:
        return ((file, each) for file, each in self.definitions if word in each.words)

    def hit(self, file: str, each: Definition, cause: Cause, at_load: bool = True) -> None:
        """The definition was edited, or is made from something that was."""
        if not self._is_new((file, each.identity, at_load)):
            return
        if at_load and each.kind != "member" and (each.is_test or not each.stands_alone):
            self.picks.asks_runner = True
            self._may_fail_to_load(file, cause)
        files = self.scope_of(file) if each.is_test else None
        if each.kind in ("member", "function"):
            self._hit_code(file, each, cause, files, at_load)
        elif each.kind in ("statement", "condition"):
            self._hit_statement(file, each, cause)
        else:
            self._hit_name(file, each, cause, files, at_load)

    def _may_fail_to_load(self, file: str, cause: Cause) -> None:
        """The runner shows that for the files that it loads itself, but not for one that a test loads."""
        if self.units_in(file, lambda unit: unit.name == MODULE) & ~int.from_bytes(self.map.reach.loading):
            self.affect(self.units_in(file), cause, at_load=False)

    def _hit_code(self, file: str, each: Definition, cause: Cause, files: Files, at_load: bool) -> None:
        own = self.units_in(file, lambda unit: unit.name.partition(".<locals>.<")[0] == each.name)
        self.affect(own, cause, at_load)
        is_decorated = each.kind == "function" and each.automatic
        is_unseen = each.name in self.map.untraced or (each.is_test and self.map.is_probed)
        if is_decorated or is_unseen or (each.is_test and each.kind == "function"):
            # Whoever makes an object of a type may have its methods called.
            for name in each.name.split(".") if is_unseen else [last_name(each.name)]:
                self.taint(last_name(name), cause, files, at_load)
        if each.is_test:
            self.picks.add_definition(file, each, cause)
            if each.automatic and each.kind == "member":
                self.whole_file(file, cause, is_test=True)
        elif is_decorated:
            self.side_effects(each, cause)

    def _hit_name(self, file: str, each: Definition, cause: Cause, files: Files, at_load: bool) -> None:
        name = last_name(each.name)
        self.taint(name, cause, files, at_load)
        if name in _WHOLE_EXPORTS:
            self.taint_key(path_key(stem_of(file)), cause, files, at_load)
        if not at_load:
            return
        self.affect(self.units_in(file, lambda unit: _is_inside(unit, each)), cause)
        is_setting = each.kind == "value" and (each.automatic or name.startswith("pytest_"))
        if each.is_test and (is_setting or (each.kind == "type" and files is not None)):
            self.whole_file(file, cause, is_test=True)
        elif each.kind == "value" and CALLS in each.words and self._called_at_load(each.words):
            self.side_effects(each, cause)

    def _hit_statement(self, file: str, each: Definition, cause: Cause) -> None:
        self.whole_file(file, cause, each.is_test)
        if key("exports") in each.binds:
            self.taint_key(path_key(stem_of(file)), cause)
        for word in each.binds:
            self.taint_key(word, cause.through(f"a value of {file}"))
        if not (each.is_test or each.kind == "condition" or self.side_effects(each, cause) or each.binds):
            self.picks.add_everything(f"{file} hands what follows from {cause.edit} to other code as it loads")

    def side_effects(self, each: Definition, cause: Cause, more: Collection[str] = ()) -> bool:
        """Follows what its evaluation may store elsewhere. Says whether it names any of the product's code or state."""
        callees = self._called_at_load([*each.words, *map(key, more)])
        self._taint_written(callees, cause)
        receivers = [
            self.values[word] for word in (each.binds if each.kind == "value" else each.words) if word in self.values
        ]
        for name in receivers:
            self.taint(name, cause)
        return bool(callees or receivers)

    def _called_at_load(self, words: Iterable[str]) -> int:
        return self.graph.named_by(words) & self.at_load & ~self.bodies

    def whole_file(self, file: str, cause: Cause, is_test: bool) -> None:
        if not self._is_new((file, is_test)):
            return
        cause = replace(cause, via=file)
        if is_test and not self.toolchain.holds_tests(file):
            self.picks.add_everything(f"{file} sets up any test, and depends on {cause.edit}")
        elif is_test:
            for path in self._package(file):
                self.picks.add_file(path, cause)
        self.affect(self.units_in(file), cause)
        for each in self.map.files[file].definitions if file in self.map.files else ():
            if each.kind in ("value", "type") and each.is_test == is_test:
                self.taint(last_name(each.name), cause, self.importers(file) if is_test else None)

    def _package(self, file: str) -> Iterable[str]:
        if self.has_modules or not self.toolchain.is_test(file):
            return [file]
        return [path for path in self.map.files if posixpath.dirname(path) == posixpath.dirname(file)]

    def naming_any(self, names: Iterable[str]) -> int:
        return union(self.graph.naming(key(name)) for name in names)
