"""Poetry's dependency tables, as standard requirements."""

import re
from collections.abc import Iterator

from realdiff.languages.detection.python_manifest import Document
from realdiff.languages.python.environments.distributions import canonical_name
from realdiff.languages.python.environments.requirements import Markers, Requirement, allows, marker_holds


def poetry_requirements(table: Document, markers: Markers, *, optional: bool = False) -> Iterator[Requirement]:
    """The table's ordinary entries, or with `optional` those that only an extra brings in."""
    for name, value in table.table().items():
        variants = [Document({"version": value})] if isinstance(value, str) else table.tables(name)
        for variant in variants:
            if name.lower() != "python" and bool(variant.get("optional")) == optional and _applies(variant, markers):
                extras = tuple(sorted(map(canonical_name, variant.strings("extras"))))
                versions = standard_versions(variant.text("version"))
                yield Requirement(canonical_name(name), extras, versions, _address(variant))


def poetry_allows(constraint: str, version: str) -> bool:
    return any(allows(standard_versions(option), version) for option in re.split(r"\|+", constraint))


def standard_versions(constraint: str) -> str:
    """`^1.2` as `<2,>=1.2`. Standard specifiers have no "or", so the last alternative stands for all."""
    clauses = re.findall(r"([\^~<>=!]*)\s*(\d[\w.*+!-]*)", re.split(r"\|+", constraint)[-1])
    return ",".join(sorted(part for operator, version in clauses for part in _standard_clause(operator, version)))


def _standard_clause(operator: str, version: str) -> list[str]:
    if operator not in ("^", "~"):
        return [f"{'==' if operator in ('', '=') else operator}{version}"]
    numbers = [int(number) for number in re.findall(r"\d+", re.split(r"[^\d.]", version)[0])]
    if operator == "~":
        raised = min(1, len(numbers) - 1)
    else:
        raised = next((place for place, number in enumerate(numbers) if number), len(numbers) - 1)
    limit = ".".join(map(str, [*numbers[:raised], numbers[raised] + 1]))
    return [f">={version.removesuffix('.*')}", f"<{limit}"]


def _applies(variant: Document, markers: Markers) -> bool:
    return (
        poetry_allows(variant.text("python"), markers["python_full_version"])
        and variant.text("platform") in ("", markers["sys_platform"])
        and marker_holds(variant.text("markers"), markers)
    )


def _address(variant: Document) -> str:
    revision = variant.text("rev") or variant.text("tag") or variant.text("branch")
    git = variant.text("git")
    return git_address(git, revision, variant.text("subdirectory")) if git else variant.text("url")


def git_address(repository: str, revision: str, subdirectory: str) -> str:
    if "://" not in repository:  # git@host:owner/name
        repository = f"ssh://{repository.replace(':', '/', 1)}"
    address = f"git+{repository.removeprefix('git+')}" + (f"@{revision}" if revision else "")
    return f"{address}#subdirectory={subdirectory}" if subdirectory else address
