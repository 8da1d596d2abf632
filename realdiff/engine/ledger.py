"""Gathers confirmed changes across tests, and says which members are unexpected and why."""

from collections import Counter
from dataclasses import dataclass, field

from realdiff import findings
from realdiff.edits.model import Edits, Place
from realdiff.edits.source import last_name
from realdiff.engine.changes import Assessment, Change, Pattern
from realdiff.engine.evidence import Witness, digest_of
from realdiff.engine.outcomes import GLOBAL
from realdiff.engine.sampling import representatives
from realdiff.engine.survey import Suspect
from realdiff.trace.events import LOADING, Member

MOST_EVIDENCE = 20
MOST_TESTS_NAMED = 200
Origins = dict[Change, tuple[list[Place], set[str]]]
_UNKNOWN = findings.Cause(kind="unknown", name="state that the change left behind")


@dataclass
class _Sighting:
    """One member's changes in one test."""

    evidence: findings.Evidence
    transitions: set[int]
    frontier_transitions: set[int]
    causes: list[Place]
    comes_from: set[str]
    """The frontier members beneath it."""
    in_edited_file: bool
    pins: bool
    is_fitful: bool
    descendants: int
    writes: set[str] = field(default_factory=set)


@dataclass
class Entry:
    suspect: Suspect
    sightings: dict[str, _Sighting]
    explained: set[str]


class Ledger:
    def __init__(self, edits: Edits, members: dict[str, Member], witness: Witness) -> None:
        self._edits, self._members, self._witness = edits, members, witness
        self._sightings: dict[str, dict[str, _Sighting]] = {}
        self._surveyed: dict[str, dict[str, bool]] = {}
        self._examined: set[str] = set()
        self._differed: dict[str, dict[str, int]] = {}
        self.findings_decide = True
        """False where a baseline may suppress them."""
        self.noise: set[Pattern] = set()
        self.aliases: dict[str, list[Place]] = {}
        """Other names of edited constants."""
        self.explained: set[str] = set()
        """Members whose digests differed only because a change gave them other inputs."""

    def draft(self, suspect: Suspect, assessment: Assessment, results: tuple[str, str]) -> Entry:
        """Keeps what a report needs of an assessment, so that its values can be let go."""
        origins = self._origins(suspect, assessment.changes)
        by_member: dict[str, list[Change]] = {}
        for change in assessment.changes:
            by_member.setdefault(change.member, []).append(change)
        sightings = {
            member: self._sighting(suspect, results, changes, origins) for member, changes in by_member.items()
        }
        return Entry(suspect, sightings, assessment.other_inputs if sightings else set())

    def record(self, entry: Entry) -> None:
        suspect = entry.suspect
        self._examined.add(suspect.id)
        self._note_position(suspect)
        self.explained |= entry.explained
        for sightings in self._sightings.values():
            sightings.pop(suspect.id, None)
        for member, sighting in entry.sightings.items():
            self._sightings.setdefault(member, {})[suspect.id] = sighting
        self._sightings = {member: sightings for member, sightings in self._sightings.items() if sightings}

    def count(self, suspect: Suspect) -> None:
        """A test that was not repeated, because others confirm every member that differs in it."""
        self._note_position(suspect)
        for member in suspect.differing:
            self._surveyed.setdefault(member, {})[suspect.id] = suspect.result("base") != suspect.result("change")

    def _note_position(self, suspect: Suspect) -> None:
        for member in suspect.differing:
            self._differed.setdefault(member, {})[suspect.id] = suspect.position

    def _digests(self, name: str, shown: list[_Sighting]) -> list[findings.DigestPair]:
        """Which other tests get repeated depends on timing, so they count by name only."""
        positions = self._differed.get(name, {})
        tests = sorted(positions, key=positions.__getitem__)
        unsure = set(tests).difference(representatives(tests))
        evidence = [each.evidence for each in shown if each.evidence.test_id not in unsure]
        pairs = {(each.base_digest, each.pr_digest) for each in evidence or [each.evidence for each in shown]}
        pairs |= {(digest_of(unsure), digest_of(unsure))} if unsure else set()
        return [findings.DigestPair(base_digest=base, pr_digest=change) for base, change in sorted(pairs)]

    def _origins(self, suspect: Suspect, changes: list[Change]) -> Origins:
        """For each change, the edits and the frontier members that it comes from."""
        origins: Origins = {}
        for change in sorted(changes, key=lambda each: (each.is_effect, -each.new.call.id)):
            below = [origins[each] for each in change.beneath]
            places = list(dict.fromkeys(place for found, _ in below for place in found))
            frontier = {each.member for each in change.beneath if each.is_frontier}.union(*(each for _, each in below))
            origins[change] = places or self._own_causes(change, suspect), set() if change.is_effect else frontier
        return origins

    def _own_causes(self, change: Change, suspect: Suspect) -> list[Place]:
        edits = self._edits
        if change.member in edits.members:
            return [edits.members[change.member]]
        # A function literal is a member of its own once it outlives the call that made it.
        if change.new.call.seed and (maker := edits.members.get(change.member.rpartition(".")[0])):
            return [maker]
        ran = {name for trace in suspect.traces.values() if trace.summary for name in trace.summary.members}
        places: list[Place] = []
        for cause in sorted({*change.old.call.causes, *change.new.call.causes}):
            if named := edits.names.get(cause) or self.aliases.get(cause):
                places += named
            elif cause in edits.packages:
                described = [each for each in edits.dependencies if each.lower().replace("-", "_").startswith(cause)]
                places.append(Place(next(iter(described), cause), "dependency"))
            elif cause in edits.kinds or edits.is_edited(cause):
                members = [place for place in edits.members.values() if place.file == cause]
                places += (
                    [place for place in members if place.name in ran] or members[:1] or [Place(cause, "file", cause)]
                )
        return places

    def _sighting(
        self, suspect: Suspect, results: tuple[str, str], changes: list[Change], origins: Origins
    ) -> _Sighting:
        frontier = [change for change in changes if change.is_frontier]
        shown = (frontier or changes)[0]
        causes = list(dict.fromkeys(place for change in frontier or changes for place in origins[change][0]))
        files = sorted({place.file for place in causes} - {""})
        return _Sighting(
            evidence=self._witness.evidence(frontier or changes, suspect, results, files),
            transitions={hash(each) for change in changes for each in change.transitions},
            frontier_transitions={hash(each) for change in frontier for each in change.transitions},
            causes=causes,
            comes_from=set().union(*(origins[change][1] for change in changes)) - {shown.member},
            in_edited_file=shown.in_edited_file,
            pins=suspect.assertions_edited,
            is_fitful=all(change.is_fitful for change in changes),
            descendants=len(shown.beneath),
            writes={each.root for change in changes for each in change.differences if each.root.startswith(GLOBAL)},
        )

    def _unpinned(self, member: str) -> list[_Sighting]:
        sightings = self._sightings.get(member, {}).values()
        pinned = set().union(*(sighting.transitions for sighting in sightings if sighting.pins))
        return [sighting for sighting in sightings if sighting.frontier_transitions - pinned]

    def is_accounted_for(self, member: str) -> bool:
        """Whether more tests in which this member differs could still alter what is said of it."""
        sightings = self._sightings.get(member, {}).values()
        if self._unpinned(member) or any(sighting.in_edited_file for sighting in sightings):
            return True
        if member in self.explained and self.is_in_edited_file(member):
            return True
        is_consequence = bool(sightings) and not any(sighting.frontier_transitions for sighting in sightings)
        return (is_consequence or member in self.explained) and self.has_unexpected

    def has_changed(self, member: str) -> bool:
        return member in self._sightings

    def is_in_edited_file(self, member: str) -> bool:
        return member in self._members and self._edits.is_edited(self._members[member].file)

    @property
    def has_changes(self) -> bool:
        return bool(self._sightings)

    @property
    def has_unexpected(self) -> bool:
        """And so the verdict is decided, whatever else is found."""
        return self.findings_decide and any(map(self._unpinned, self._sightings))

    @property
    def written_globals(self) -> set[str]:
        sightings = (sighting for each in self._sightings.values() for sighting in each.values())
        return {name.removeprefix(GLOBAL).rpartition(".")[2] for sighting in sightings for name in sighting.writes}

    @property
    def causes(self) -> set[Place]:
        return {place for each in self._sightings.values() for sighting in each.values() for place in sighting.causes}

    def members(self) -> list[findings.Member]:
        """Grouped by cause. Gaps in unedited code come first, then what is nearest to the edit."""
        found = [
            self._member(name, sightings)
            for name, sightings in self._sightings.items()
            if any(each.in_edited_file or each.frontier_transitions for each in sightings.values())
        ]
        found.sort(key=_rank)
        order = {cause: rank for rank, cause in enumerate(dict.fromkeys(_cause_key(each) for each in found))}
        return sorted(found, key=lambda member: order[_cause_key(member)])

    def _member(self, name: str, sightings: dict[str, _Sighting]) -> findings.Member:
        unpinned = self._unpinned(name)
        shown = sorted(unpinned or sightings.values(), key=_plainest)
        reactions = {test: bool(sighting.evidence.assertion_reacted) for test, sighting in sightings.items()}
        noise = sorted(".".join(map(str, pattern)) for member, pattern in self.noise if member == name)
        # A noisy member's digests differ in every test, which proves nothing.
        surveyed = {} if noise else self._surveyed.get(name, {})
        reactions |= {test: each for test, each in surveyed.items() if test not in self._examined}
        reacted = sum(reactions.values())
        causes = self._causes_of(name, shown)
        is_exact = any(sighting.evidence.digest_confidence == "Exact" for sighting in shown)
        is_steady = not all(sighting.is_fitful for sighting in shown)
        reasons = ["non_exact_digest"] * (not is_exact) + ["unverified_frontier"] * (not is_steady)
        place = self._members[name]
        return findings.Member(
            member_name=name,
            attribution="unexpected" if unpinned else "expected",
            file_path=place.file,
            line=place.line,
            causes=causes,
            pinned=not unpinned and not shown[0].in_edited_file,
            call_site_count=len(reactions),
            distinct_test_count=len(reactions),
            confirmed_test_count=len(sightings),
            untested_call_site_count=len(reactions) - reacted,
            observing_tests=sorted(reactions)[:MOST_TESTS_NAMED],
            tests_with_assertion_reaction=reacted,
            assertion_reaction_summary=f"{reacted} of {len(reactions)} tests reacted",
            changed_files_reaching_member=sorted({cause.file_path for cause in causes} - {""}),
            confidence="low" if not is_steady else "high" if is_exact else "medium",
            confidence_factors=findings.ConfidenceFactors(
                verified_frontier=is_steady, exact_digest=is_exact, causally_connected=causes[0].kind != "unknown"
            ),
            default_comment_eligible=bool(unpinned) and not reasons,
            comment_suppression_reasons=reasons,
            nondeterminism=findings.Nondeterminism(
                classification="baseline-observed" if noise else "none",
                reasons=[f"{path} varies on the base, and was left out" for path in noise[:10]],
            ),
            symptoms=sorted({f"{each.evidence.kind}:{each.evidence.detail}" for each in shown}),
            downgrade_reasons=reasons,
            descendants_compared=max(sighting.descendants for sighting in shown),
            digests=self._digests(name, shown),
            evidence_total_count=len(shown),
            evidence_truncated=len(shown) > MOST_EVIDENCE,
            evidence=[sighting.evidence for sighting in shown[:MOST_EVIDENCE]],
            consequences=self._consequences(name),
        )

    def _causes_of(self, name: str, sightings: list[_Sighting]) -> list[findings.Cause]:
        counts = Counter(place for sighting in sightings for place in sighting.causes)
        one_sided = self._edits.one_sided
        places = sorted(
            counts, key=lambda place: (last_name(place.name) in one_sided, -counts[place], place.name != name, place)
        )
        return [
            findings.Cause(kind=place.kind, name=place.name, file_path=place.file, line=place.line, end_line=place.end)
            for place in (places or self._distant_causes(sightings))[:5]
        ] or [_UNKNOWN]

    def _distant_causes(self, sightings: list[_Sighting]) -> list[Place]:
        """Nothing edited ran beneath it, so the change arrived through a value or through stored state."""
        tests = {sighting.evidence.test_id for sighting in sightings}
        others = [(test, each) for found in self._sightings.values() for test, each in found.items() if each.causes]
        others.sort(key=lambda entry: (entry[0] not in tests, not entry[1].writes, entry[1].causes))
        if others:
            return others[0][1].causes
        edits = self._edits
        places = sorted(place for name in edits.changed_names for place in edits.names.get(name, ()))
        places += [Place(file, "file", file) for file in sorted(edits.files_of("data") | edits.runs_on_load)]
        return places[:1] or [Place(each, "dependency") for each in edits.dependencies[:1]]

    def _consequences(self, name: str) -> list[findings.Consequence]:
        found = []
        for caller, sightings in self._sightings.items():
            if above := sorted((each for each in sightings.values() if name in each.comes_from), key=_plainest):
                place = self._members[caller]
                evidence = [sighting.evidence for sighting in above[:3]]
                found.append(
                    findings.Consequence(member_name=caller, file_path=place.file, line=place.line, evidence=evidence)
                )
        return sorted(found, key=lambda each: (-len(each.evidence[0].base_call_path), each.member_name))


def _plainest(sighting: _Sighting) -> tuple[object, ...]:
    evidence = sighting.evidence
    shortest_path = len(evidence.differences[0].path)
    return (
        evidence.assertion_reacted,
        evidence.test_id == LOADING,
        bool(evidence.input_differences),
        evidence.detail == "argsDigest",
        shortest_path,
        evidence.test_id,
    )


def _rank(member: findings.Member) -> tuple[object, ...]:
    evidence = member.evidence[0]
    return (
        member.attribution != "unexpected",
        member.untested_call_site_count == 0,
        member.confidence != "high",
        bool(evidence.input_differences),
        member.attribution == "expected" and member.causes[0].name != member.member_name,
        evidence.detail == "argsDigest",
        -member.untested_call_site_count,
        member.member_name,
    )


def _cause_key(member: findings.Member) -> tuple[str, str]:
    return member.causes[0].file_path, member.causes[0].name
