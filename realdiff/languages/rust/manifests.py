"""What Cargo.toml and Cargo.lock say about a project's dependencies."""

import os
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from realdiff.errors import RefusalError

Table = dict[str, Any]


def read_table(file: Path) -> Table:
    """Empty where it is missing or wrong: cargo will say so in better words."""
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return {}


def configured_target(folder: Path) -> str:
    """What the nearest of cargo's settings builds for, if it is not this machine by default."""
    files = (each / ".cargo" / name for each in (folder, *folder.parents) for name in ("config", "config.toml"))
    target = next(filter(None, (read_table(file).get("build", {}).get("target") for file in files)), "")
    return ", ".join(target) if isinstance(target, list) else str(target)


def is_macro_crate(manifest: Table) -> bool:
    library = manifest.get("lib", {})
    return bool(library.get("proc-macro") or library.get("proc_macro") or "proc-macro" in library.get("crate-type", ()))


def build_script(manifest: Table) -> str:
    script = manifest.get("package", {}).get("build")
    return script if isinstance(script, str) else "build.rs"


def dependencies(table: Table) -> Iterator[tuple[str, Table]]:
    """Of every kind and target, and those of a workspace or a patch."""
    for key, inner in table.items():
        if isinstance(inner, dict) and key != "metadata":
            if key.endswith("dependencies"):
                yield from ((name, each if isinstance(each, dict) else {}) for name, each in inner.items())
            else:
                yield from dependencies(
                    {f"{name} dependencies": each for name, each in inner.items()} if key == "patch" else inner
                )


def needed(manifest: Table, kind: str) -> list[str]:
    """The names of the packages in one kind of dependencies, for any target."""
    tables = [manifest, *manifest.get("target", {}).values()]
    return [each.get("package", name) for table in tables for name, each in dependencies({kind: table.get(kind)})]


def has_foreign_dependencies(tree: Path, manifests: Sequence[str]) -> bool:
    found = (each for path in manifests for _, each in dependencies(read_table(tree / path)))
    return any("path" not in each and "workspace" not in each for each in found)


def refuse_paths_outside(tree: Path, manifests: Sequence[str], output: str) -> None:
    """Explains a failed build, if it names such a dependency."""
    for path in manifests:
        for name, each in dependencies(read_table(tree / path)):
            place = Path(os.path.normpath((tree / path).parent / str(each.get("path", "."))))
            if not place.is_relative_to(tree) and not place.exists() and str(place) in output:
                raise RefusalError(
                    f"{path} takes `{name}` from {each['path']}, which is outside the repository.",
                    "Make it a submodule, or a git or registry dependency, so that each side has its own version.",
                )


def locked_versions(lock: Path) -> dict[str, str]:
    versions: dict[str, list[str]] = {}
    for package in read_table(lock).get("package", ()):
        if source := package.get("source"):
            revision = source.partition("#")[2][:8]
            versions.setdefault(package["name"], []).append(f"{package['version']} {revision}".strip())
    return {name: ", ".join(each) for name, each in versions.items()}
