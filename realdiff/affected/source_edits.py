"""Compares a source file's definitions with those in the map, and starts an impact from each that differs."""

from msgspec.structs import replace

from realdiff.affected.definitions import Definition, SourceFile, key, stem_of
from realdiff.affected.graph import LOOKUPS, MODULE, call_names
from realdiff.affected.impact import Impact
from realdiff.affected.picks import Cause
from realdiff.edits.source import DOCUMENTATION_READERS, SUBCLASS_READER, last_name

_COPIERS = ("copy", "deepcopy", "dict", "list", "set", "sorted", "clone", "Clone", "slice", "structuredClone")
_CLASS_HOOKS = ("__init_subclass__", "__set_name__")


class EditedSource:
    def __init__(self, impact: Impact, file: str, new: SourceFile) -> None:
        self._impact, self._picks, self._file = impact, impact.picks, file
        self._old, self._new = impact.map.files.get(file, SourceFile()), new
        self._before, self._after = ({each.identity: each for each in side.definitions} for side in (self._old, new))
        self._changed = [
            (old, new)
            for identity in {**self._before, **self._after}
            for old, new in [(self._before.get(identity), self._after.get(identity))]
            if not (old and new and old.digest == new.digest)
        ]

    @property
    def differs(self) -> bool:
        return self._old.digest != self._new.digest

    @property
    def words(self) -> set[str]:
        """What its edited members name on the change."""
        members = [new for _, new in self._changed if new and new.kind == "member"]
        return {word for each in members for word in each.words - {key(last_name(each.name))}}

    @property
    def edits_only_bodies(self) -> bool:
        untraced = self._impact.map.untraced
        return all(
            old
            and new
            and old.kind == "member"
            and old.header == new.header
            and not old.is_test
            and old.name not in untraced
            for old, new in self._changed
        )

    def start(self, named_by_edits: set[str]) -> None:
        impact, file, whole = self._impact, self._file, Cause(self._file)
        if impact.map.is_probed or self._old.documentation != self._new.documentation:
            self._picks.add_strays(file)
        if not self.differs:
            return
        self._picks.asks_runner |= self._old.examples != self._new.examples
        if self._old.digest and not (impact.map.is_probed or impact.units_in(file)):
            # Nothing loads it, unless it has come to hold tests.
            self._picks.asks_runner |= impact.toolchain.is_test(file)
            return
        if self._old.error or self._new.error:
            self._picks.add_everything(f"{file} could not be parsed")
            return
        self._picks.asks_runner |= not (self._old.digest and self._new.digest)
        impact.affect(impact.scripts & impact.units_in(file), whole, at_load=False)
        for old, new in self._changed:
            if old and new:
                self._edited(old, new)
            elif each := old or new:
                self._one_sided(each, each is new, named_by_edits)
        if self._old.digest and self._new.digest:
            if self._old.documentation != self._new.documentation:
                for reader in DOCUMENTATION_READERS:
                    impact.taint(reader, Cause("a docstring", file))
            if self._order(self._old) != self._order(self._new):
                self._picks.asks_runner = True
                impact.whole_file(file, whole, impact.toolchain.is_test(file))

    def _order(self, source: SourceFile) -> list[object]:
        evaluated = (each for each in source.definitions if each.kind in ("value", "statement") or each.automatic)
        return [each.identity for each in evaluated if each.identity in self._before and each.identity in self._after]

    def _edited(self, old: Definition, new: Definition) -> None:
        impact, cause = self._impact, Cause(new.name, self._file)
        # What either side's version names may be written to.
        impact.hit(self._file, replace(new, words=new.words | old.words), cause)
        if new.kind == "member" and old.header != new.header:
            self._picks.asks_runner = True
            # A test may inspect it, or call it in a way that never gets it started.
            tests = frozenset(filter(impact.toolchain.is_test, impact.map.files))
            for name in call_names(new.name) if not new.is_test else ():
                impact.taint(name, cause, tests)
        if new.kind == "member" and not new.is_test:
            self._leaks(old, new, cause)
        elif new.kind == "value" and not new.is_test:
            self._unnamed_readers(new, cause)
            for word in old.words ^ new.words if new.name == "__all__" else ():
                impact.taint_key(word, cause)
        elif new.kind == "import":
            self._imported(new, cause, is_new=True)

    def _leaks(self, old: Definition, new: Definition, cause: Cause) -> None:
        """State that the member writes, has come to name, or no longer copies may carry its work to later tests."""
        shared = {key(name): name for unit in self._impact.graph.units for name in unit.shared}
        written = {*old.binds, *new.binds}
        may_alias = not (old.words - new.words).isdisjoint(map(key, _COPIERS))
        names = {
            shared[word] for word in shared.keys() & (written | (new.words if may_alias else new.words - old.words))
        }
        if key("global") in new.words:
            names |= {self._impact.values[word] for word in written & self._impact.values.keys()}
        for name in sorted(names):
            self._impact.taint(name, cause, at_load=False)

    def _unnamed_readers(self, each: Definition, cause: Cause) -> None:
        """A framework, the language or `getattr` reads a value without the repository's code naming it."""
        impact, file = self._impact, self._file
        owner, _, name = each.name.rpartition(".")
        if owner:
            impact.affect(impact.naming_any(LOOKUPS) & impact.units_in(file) & ~impact.bodies, cause)
            # That some code names it too does not make that its only reader.
            for outer in owner.split("."):
                impact.taint(outer, cause)
        elif not (impact.map.is_probed or name.startswith("__")):
            is_named = impact.graph.naming(key(name)) & ~impact.bodies or any(impact.users(key(name)))
            has_code = any(other.kind == "member" for other in self._old.definitions)
            if "settings" in file.removesuffix(".py").split("/") or not (is_named or has_code):
                self._picks.add_everything(f"{name} in {file} may be read by a framework, which is not traced")

    def _one_sided(self, each: Definition, is_new: bool, named_by_edits: set[str]) -> None:
        impact, file, name = self._impact, self._file, last_name(each.name)
        cause, is_whole_file = (
            Cause(each.name, file) if each.name else Cause(file),
            not (self._old.digest and self._new.digest),
        )
        if each.kind == "condition" or (is_new and "<locals>" in each.name and not each.is_test):
            return
        self._picks.asks_runner |= (
            each.is_test or not is_new or bool(impact.units_in(file, lambda unit: unit.is_harness))
        )
        if each.kind == "import":
            self._picks.asks_runner = True
            impact.taint(name, cause, frozenset([file]) if is_new else impact.importers(file))
            self._imported(each, cause, is_new)
        elif each.kind == "statement" and not each.is_test and not is_whole_file:
            self._picks.add_everything(f"{file} runs other statements when it loads")
        elif each.is_test:
            self._one_sided_in_tests(each, is_new, cause)
        elif each.kind == "function" and not each.automatic:
            impact.taint(name, cause)
        else:
            impact.hit(file, each, cause)
            self._may_be_found(each, cause, named_by_edits)

    def _one_sided_in_tests(self, each: Definition, is_new: bool, cause: Cause) -> None:
        impact, file = self._impact, self._file
        if not is_new:
            self._picks.doubtful.update(self._picks.tests_of(file, each.name) if each.name else ())
        is_new_file = not self._old.digest and impact.toolchain.holds_tests(file)
        # New tests are found by the runner. Only set-up that a whole package shares reaches the others.
        if is_new and each.kind == "type":
            impact.taint(last_name(each.name), cause, impact.importers(file))
        elif not is_new_file or (each.automatic and not impact.has_modules):
            impact.hit(file, each, cause)

    def _may_be_found(self, each: Definition, cause: Cause, named_by_edits: set[str]) -> None:
        """A definition that comes or goes changes what unedited code finds."""
        impact, (owner, _, name) = self._impact, each.name.partition("(")[0].rpartition(".")
        if each.kind == "statement":
            return
        impact.taint(name, cause)
        searching = impact.graph.naming(key(stem_of(self._file))) | impact.units_in(self._file)
        impact.affect(searching & impact.naming_any(LOOKUPS) & ~impact.bodies, cause)
        if each.kind == "value":
            if self._old.digest:
                self._unnamed_readers(each, cause)
        elif each.kind == "type" and each.automatic:
            impact.taint(SUBCLASS_READER, cause)
            impact.side_effects(each, cause, _CLASS_HOOKS)
        elif each.kind == "member" and owner and "<locals>" not in owner:
            overridden = impact.graph.where(lambda unit: last_name(unit.name) == name)
            # The language, an interface or a framework calls it, on any object of the type.
            if overridden or name.startswith("__") or key(name) not in named_by_edits:
                impact.taint(last_name(owner), cause)
                impact.affect(impact.graph.where(lambda unit: unit.name.startswith(f"{owner}.")), cause)
        elif not owner and self._is_foreign_hook(each, cause):
            self._picks.add_everything(f"{name} in {self._file} may register itself with code that is not traced")

    def _is_foreign_hook(self, each: Definition, cause: Cause) -> bool:
        """It runs unnamed, as Go's `init` does, or has a decorator that is not the product's own."""
        if each.kind == "member":
            return not self._impact.has_modules and (each.automatic or each.name == "init")
        return each.automatic and not self._impact.side_effects(each, cause)

    def _imported(self, each: Definition, cause: Cause, is_new: bool) -> None:
        """A file that is now loaded, or no longer, may register things as it loads."""
        impact = self._impact
        # Where files are modules it is a name like any other, as gettext's and Lodash's are.
        if each.name == "_" and not impact.has_modules:
            self._picks.add_everything(f"{self._file} imports another package for its side effects")
        loaded = int.from_bytes(impact.map.reach.loading)
        for file, source in impact.map.files.items():
            word = key(stem_of(file))
            if word not in each.origin or word in (self._old if is_new else self._new).imports:
                continue
            if not (is_new and impact.units_in(file, lambda unit: unit.name == MODULE) & loaded):
                for hook in source.definitions:
                    if hook.kind == "statement" or (hook.automatic and not hook.is_test):
                        impact.hit(file, hook, cause)
