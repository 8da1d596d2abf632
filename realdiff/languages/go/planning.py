"""Writes the plan as tracers/go/tracer/plan.go reads it. Every test binary reads it anew, so it is kept lean."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from realdiff.files import write_atomically
from realdiff.languages.go.building import Build
from realdiff.languages.go.modules import Modules
from realdiff.languages.go.sites import Functions
from realdiff.trace.plan import Plan


@dataclass
class Background:
    """What is the same for all runs of a comparison."""

    test_files: list[str]
    changed_modules: dict[str, str] = field(default_factory=dict)
    suite_methods: dict[str, str] = field(default_factory=dict)
    """The `source` of each test that is a method, by `folder::name`."""


def write_plan(plan: Plan, functions: Functions, modules: Modules, background: Background, build: Build) -> Path:
    focus = plan.focus
    header = {
        **{name: getattr(plan, name) for name in ("mode", "root", "trees", "output", "seed", "reach", "selection")},
        **{name: getattr(focus, name) for name in ("pool", "wide", "exhaustive", "state", "files")},
        "testData": focus.test_data,
        "wideFiles": focus.wide_files,
        "fields": _by_reflected_name(focus.fields, modules),
        "changedModules": list(background.changed_modules),
        "suiteMethods": background.suite_methods,
        "testFiles": background.test_files,
        "slots": list(functions.first_sites.items()),
        "modules": {module: folder for folder, module in modules.paths.items()},
        "vendor": modules.vendor,
        "goroot": str(build.installation.goroot),
        "moduleCache": build.installation.module_cache,
        "buildSeconds": build.seconds,
    }
    file = Path(plan.output, "go-plan.jsonl")
    write_atomically(file, b"\n".join(map(msgspec.json.encode, [header, *functions.sites(plan.sites, focus)])))
    return file


def _by_reflected_name(fields: dict[str, list[str]], modules: Modules) -> dict[str, list[str]]:
    """The types of a command are in `main`, except in its own tests."""
    found: dict[str, list[str]] = {}
    for place, names in fields.items():
        file, _, name = place.rpartition("::")
        for package in (modules.import_path(file), "main"):
            found.setdefault(f"{package}:{name}", []).extend(names)
    return found
