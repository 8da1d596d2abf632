"""Writes the plan as the agent reads it: a line of settings, and then a line for each file of the product."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from realdiff.languages.instrumented.product import Product
from realdiff.languages.java.definitions import Method
from realdiff.trace.plan import Plan


@dataclass(frozen=True)
class Names:
    """What a JVM calls one side's files."""

    packages: Mapping[str, str]
    """Of each file of the product."""
    test_classes: Mapping[str, list[str]]
    resources: Mapping[str, list[str]]


def settings_of(plan: Plan, names: Names, agent: Path, skipped_files: frozenset[str]) -> dict[str, Any]:
    focus, selection = plan.focus, plan.selection
    packages = {*names.packages.values(), *(name.rpartition(".")[0] for name in names.test_classes)}
    return {
        **{name: getattr(plan, name) for name in ("mode", "root", "trees", "output", "seed", "reach")},
        **{name: getattr(focus, name) for name in ("pool", "wide", "exhaustive", "state", "files", "fields")},
        "agent": str(agent),
        "testData": focus.test_data,
        "wideFiles": focus.wide_files,
        "only": None if selection.company else selection.only,
        "skip": selection.skip,
        "skipFiles": skipped_files,
        "record": selection.record,
        "brief": selection.brief,
        "packages": list(map(_folder, packages)),
        "testFiles": names.test_classes,
        "resources": names.resources,
    }


def sources_of(plan: Plan, names: Names, product: Product) -> bytes:
    """A class file tells its package and the name of its source file, which two modules may share."""
    found: dict[str, dict[str, Any]] = {}
    for file, probes in product.probes_in.items():
        members = [
            msgspec.to_builtins(plan.sites[probe.number])
            | {"number": probe.number, "end": member.end}
            | {"owner": member.owner, "method": member.compiled_name, "types": member.types}
            for probe in probes
            if isinstance(member := probe.member, Method)
        ]
        key = _folder(names.packages[file]) + posixpath.basename(file)
        found.setdefault(key, {})[file] = {"edited": file in plan.focus.edited, "members": members}
    return b"".join(b"\n%s\t%s" % (key.encode(), msgspec.json.encode(files)) for key, files in found.items())


def _folder(package: str) -> str:
    return f"{package.replace('.', '/')}/" if package else ""
