"""One side's product, with every member numbered, and the part that each plays in a comparison."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from realdiff.edits.model import Edits, Place
from realdiff.edits.source import last_name
from realdiff.languages.syntax.outlining import Definition, Source
from realdiff.trace.events import Code
from realdiff.trace.plan import Focus, Scope, Site, SiteRole


@dataclass(frozen=True, eq=False)
class Probe:
    number: int
    """Its position in the plan's `sites`."""
    file: str
    name: str
    member: Definition


class Product:
    def __init__(self, sources: dict[str, Source], member_name: Callable[[str, str], str]) -> None:
        self.sources = sources
        self.probes: list[Probe] = []
        self.probes_in: dict[str, list[Probe]] = {}
        for file, source in sorted(sources.items()):
            members = enumerate(source.members, len(self.probes))
            self.probes_in[file] = [Probe(number, file, member_name(file, each.name), each) for number, each in members]
            self.probes += self.probes_in[file]
        self.dropped = {probe: probe.member.untraceable for probe in self.probes if probe.member.untraceable}
        """The members that have no probe after all, each with the reason."""

    def live_probes(self, file: str) -> list[Probe]:
        return [probe for probe in self.probes_in[file] if probe not in self.dropped]

    def probe_at(self, file: str, line: int) -> Probe | None:
        """Of the innermost member on that line that still has one."""
        around = [probe for probe in self.live_probes(file) if probe.member.line <= line <= probe.member.end]
        return around[-1] if around else None

    @cached_property
    def shared(self) -> dict[str, list[tuple[str, Definition]]]:
        """The values that can outlive a test, with their files, by the name that code reads them by."""
        found: dict[str, list[tuple[str, Definition]]] = {}
        for file, each in self._definitions():
            if each.is_shared:
                found.setdefault(last_name(each.name), []).append((file, each))
        return found

    def _definitions(self) -> Iterator[tuple[str, Definition]]:
        return ((file, each) for file, source in self.sources.items() for each in source.definitions)

    def sites(self, focus: Focus, scope: Scope) -> list[Site]:
        return [self._site(probe, focus, scope) for probe in self.probes]

    def _site(self, probe: Probe, focus: Focus, scope: Scope) -> Site:
        member, edited = probe.member, focus.edited.get(probe.file)
        name = focus.aliases.get(probe.name, probe.name)
        role: SiteRole = edited.members.get(member.name, "") if edited else ""
        causes = [probe.file]
        if not role:
            read = member.words & focus.names.union(edited.names) if edited else member.words & focus.names
            causes = sorted(read) + [file for file in sorted(focus.files) if _names_file(member, file)]
            role = "reader" if causes else ""
        return Site(
            name=name,
            file=probe.file,
            line=member.line,
            role=role,
            causes=causes,
            in_edited_file=edited is not None,
            excluded=probe.file in scope.excluded,
            watched=name in focus.watch,
            differing=name in focus.differing,
            stateful=any(word in self.shared for word in member.words),
        )

    def code(self) -> list[Code]:
        def described(probe: Probe) -> Code:
            words = sorted(probe.member.words)
            shared = [word for word in words if word in self.shared]
            return Code(probe.number, probe.file, probe.member.name, False, words, shared)

        return list(map(described, self.probes))

    def add_indirect_edits(self, edits: Edits) -> None:
        """What is made from something edited, with no probe to see it, is edited too."""
        unprobed = [(probe.file, probe.member) for probe in self.dropped]
        for probe in self.dropped:
            if place := edits.members.get(probe.name):
                _add(edits, last_name(probe.member.name), [place])
                edits.unbounded = f"{probe.name} cannot be traced"
        users: dict[str, list[Definition]] = {}
        data = edits.files_of("data", "documentation") | edits.generated
        for file, each in [*(pair for pair in self._definitions() if pair[1].kind in ("value", "import")), *unprobed]:
            local = edits.source["change"][file].names if file in edits.source["change"] else ()
            places = [Place(path, "file", path) for path in data if _names_file(each, path)]
            if each.kind != "import" and not each.words.isdisjoint(local):
                places.append(Place(each.name, "name", file, each.line, each.end))
            _add(edits, last_name(each.name), places)
            for word in each.words:
                users.setdefault(word, []).append(each)
        waiting = list(edits.names)
        while waiting:
            name = waiting.pop()
            made = (last_name(user.name) for user in users.get(name, ()))
            waiting += [each for each in made if _add(edits, each, edits.names[name])]
        # A test can reach such a member with no probe on the way.
        if any(last_name(member.name) in edits.names for _, member in unprobed):
            edits.unbounded = edits.unbounded or "a member that cannot be traced reads something edited"


def _add(edits: Edits, name: str, places: list[Place]) -> bool:
    if new := [place for place in places if place not in edits.names.get(name, ())]:
        edits.names[name] = [*edits.names.get(name, ()), *new]
        edits.changed_names.add(name)
    return bool(new)


def _names_file(definition: Definition, path: str) -> bool:
    return path.rpartition("/")[2] in definition.text
