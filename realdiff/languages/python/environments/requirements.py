"""One requirement, reduced to its meaning for one interpreter. `packaging` loads only when there is one to read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from realdiff.languages.python.environments.distributions import canonical_name

Markers = Mapping[str, str]


@dataclass(frozen=True, order=True)
class Requirement:
    name: str  # empty for a bare address, or a line that only the installer can judge
    extras: tuple[str, ...] = ()
    versions: str = ""
    address: str = ""

    def __str__(self) -> str:
        if not self.name:
            return self.address
        extras = f"[{','.join(self.extras)}]" if self.extras else ""
        return f"{self.name}{extras} @ {self.address}" if self.address else f"{self.name}{extras}{self.versions}"


def parse_requirement(line: str, markers: Markers) -> Requirement | None:
    """None if its marker rules this interpreter out."""
    from packaging import requirements

    try:
        parsed = requirements.Requirement(line)
    except requirements.InvalidRequirement:
        egg = re.search(r"[#&]egg=([\w.-]+)", line)
        return Requirement(canonical_name(egg[1]) if egg else "", address=line)
    if parsed.marker and not marker_holds(str(parsed.marker), markers):
        return None
    extras = tuple(sorted(map(canonical_name, parsed.extras)))
    return Requirement(canonical_name(parsed.name), extras, str(parsed.specifier), parsed.url or "")


def marker_holds(marker: str, markers: Markers) -> bool:
    if not marker:
        return True
    from packaging.markers import Marker

    try:
        return Marker(marker).evaluate(dict(markers))
    except (ValueError, KeyError):
        return True


def allows(versions: str, version: str) -> bool:
    """What cannot be parsed rules nothing out."""
    if not versions or not version:
        return True
    from packaging.specifiers import SpecifierSet
    from packaging.version import Version

    try:
        return SpecifierSet(versions).contains(Version(version), prereleases=True)
    except ValueError:
        return True


def without_comment(line: str) -> str:
    return re.sub(r"(^|\s)#.*", "", line).strip()
