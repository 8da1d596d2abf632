"""Gives a checkout what installing it would have: compiled extensions, generated files and metadata."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import anyio

from realdiff.errors import BuildError
from realdiff.files import write_error
from realdiff.languages.detection import Project
from realdiff.languages.detection.paths import join
from realdiff.languages.detection.python_manifest import Document, Manifest, read_manifest
from realdiff.languages.python.environments.declarations import reader_for
from realdiff.languages.python.environments.distributions import Distribution, canonical_name, installed_in
from realdiff.languages.python.environments.environment import Environment
from realdiff.languages.python.environments.metadata import (
    Metadata,
    parse_entry_points,
    read_metadata,
    write_metadata,
    write_scripts,
)

SITE_FOLDER = ".realdiff-site"
PRETEND_VERSION = "999.0.0"  # high, to pass checks for a minimum version

_NATIVE_BACKENDS = ("maturin", "mesonpy", "scikit_build_core", "py_build_cmake")
_NATIVE_SETUP = re.compile(r"\b(ext_modules|cffi_modules|rust_extensions|skbuild)\b")
_METADATA_READERS = (
    b"importlib.metadata",
    b"importlib_metadata",
    b"import metadata",
    b"pkg_resources",
    b"version_option",
)


async def build_package(
    environment: Environment, project: Project, tree: Path, env: Mapping[str, str], log: Path
) -> bool:
    """Whether a build ran. Metadata that can be written directly needs none."""
    built = False
    for folder in environment.local_projects or (project.workdir,):
        try:
            built |= await _provide(read_manifest(folder, reader_for(tree)), environment, project, tree, env, log)
        except OSError as error:
            raise write_error(tree / folder, error) from error
    return built


async def _provide(
    manifest: Manifest, environment: Environment, project: Project, tree: Path, env: Mapping[str, str], log: Path
) -> bool:
    if not manifest.name and not manifest.setup_source:
        return False
    inside = [root for root in project.source_roots if Path(root).is_relative_to(manifest.folder)] or [manifest.folder]
    roots, site = [tree / root for root in inside], tree / SITE_FOLDER
    metadata = read_metadata(manifest, inside, reader_for(tree))
    installed = {**environment.packages, **installed_in(roots)}.get(canonical_name(manifest.name))
    common_version = (installed.version if installed else "") or PRETEND_VERSION

    async def build() -> None:
        from realdiff.languages.python.environments.wheels import build_and_overlay

        python = environment.python
        await build_and_overlay(tree, manifest.folder, roots, site, python, common_version, env, log)

    if _lacks_version_file(manifest, tree) or (_is_native(manifest) and not _has_extensions(roots)):
        await build()
        return True
    is_sdist = (tree / manifest.folder / "PKG-INFO").exists()
    if (is_sdist and not environment.managed) or (installed and _is_current(installed, metadata)):
        return False
    has_entry_points = metadata.entry_points != {} or (installed and installed.read("entry_points.txt").strip())
    if not has_entry_points and not await anyio.to_thread.run_sync(_reads_metadata, roots):
        return False
    if metadata.name and metadata.entry_points is not None:
        write_metadata(site, manifest, metadata.version or common_version, metadata.entry_points)
        write_scripts(site, metadata.entry_points, environment.python)
        return False
    try:
        await build()
    except BuildError:
        return False  # most tests need no metadata, and those that do will fail by name; the log has the cause
    return True


def _is_current(installed: Distribution, metadata: Metadata) -> bool:
    same_entry_points = metadata.entry_points in (None, parse_entry_points(installed.read("entry_points.txt")))
    return same_entry_points and metadata.version in ("", installed.version)


def _is_native(manifest: Manifest) -> bool:
    tool = Document(manifest.pyproject.get("tool"))
    hooks = [*tool.table("hatch", "build", "hooks"), *tool.table("hatch", "build", "targets", "wheel", "hooks")]
    return bool(
        manifest.pyproject.text("build-system", "build-backend").startswith(_NATIVE_BACKENDS)
        or _NATIVE_SETUP.search(manifest.setup_source)
        or tool.get("setuptools", "ext-modules")
        or tool.get("setuptools-rust")
        or tool.text("poetry", "build")
        or tool.text("poetry", "build", "script")
        or {"cython", "scikit-build"} & set(hooks)
    )


def _lacks_version_file(manifest: Manifest, tree: Path) -> bool:
    tool = Document(manifest.pyproject.get("tool"))
    setup = Document(manifest.setup.get("use_scm_version"))
    files = [
        table.text(key) for table in (setup, *tool.tables("setuptools_scm")) for key in ("write_to", "version_file")
    ]
    files += [tool.text("vcs-versioning", "version_file"), tool.text("versioningit", "write", "file")]
    for build in (("hatch", "build"), ("hatch", "build", "targets", "wheel")):
        files += [tool.text(*build, "hooks", "vcs", "version-file"), tool.text(*build, "hooks", "version", "path")]
    files.append(tool.text("pdm", "version", "write_to"))
    places = (manifest.folder, join(manifest.folder, "src"), ".")
    return any(file and not any((tree / place / file).exists() for place in places) for file in files)


def _has_extensions(roots: list[Path]) -> bool:
    """`copy_files` or the repository's own build command may have supplied them."""
    return any(re.search(r"\.(cpython-[^.]+|abi3)\.so$", path) for path in _files_below(roots))


def _reads_metadata(roots: list[Path]) -> bool:
    for path in _files_below(roots):
        if path.endswith(".py") and os.path.isfile(path):
            content = Path(path).read_bytes()
            if any(hint in content for hint in _METADATA_READERS):
                return True
    return False


def _files_below(roots: list[Path]) -> Iterator[str]:
    for root in roots:
        if not any(other in root.parents for other in roots):
            for folder, subfolders, names in os.walk(root):
                subfolders[:] = [name for name in subfolders if not name.startswith(".") and name != "node_modules"]
                yield from (os.path.join(folder, name) for name in names)
