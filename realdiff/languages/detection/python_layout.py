"""The folders that a Python project's modules are imported from."""

import posixpath
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase

from realdiff.languages.detection.paths import Read, ancestors, is_inside_repository, join, parent, read_text
from realdiff.languages.detection.python_manifest import (
    Document,
    Manifest,
    local_requirement,
    path_dependencies,
    read_manifest,
    read_toml,
)


def import_roots(manifest: Manifest, files: Sequence[str], read: Read) -> list[str]:
    """The project's own roots, then those of the repository's other projects that it depends on."""
    modules = {path for path in files if path.endswith((".py", ".pyx"))}
    folders = {"."} | {above for folder in {parent(path) for path in modules} for above in (folder, *ancestors(folder))}
    roots = [*_own_roots(manifest, modules), manifest.folder]
    pytest_paths = Document(manifest.pytest_settings).get("pythonpath")
    words = pytest_paths.split() if isinstance(pytest_paths, str) else Document(pytest_paths).strings()
    roots += [join(manifest.folder, word) for word in words]
    for sibling in _local_projects(manifest, files, read):
        roots += [root for root in _own_roots(sibling, modules) if root in folders] or [sibling.folder]
    return [root for root in dict.fromkeys(roots) if root in folders or root == manifest.folder]


def workspace_members(folder: str, read: Read, projects_in: Callable[[str], list[str]]) -> list[str]:
    """The folders of the uv workspace around `folder`, root first. `projects_in` expands a pattern."""
    for root in (folder, *ancestors(folder)):
        workspace = Document(read_toml(join(root, "pyproject.toml"), read)[0].get("tool", "uv", "workspace"))
        if workspace.data is not None:
            patterns = [join(root, pattern) for pattern in workspace.strings("members")]
            excluded = [join(root, pattern) for pattern in workspace.strings("exclude")]
            found = [member for pattern in patterns if is_inside_repository(pattern) for member in projects_in(pattern)]
            members = [root, *(member for member in found if not any(fnmatchcase(member, no) for no in excluded))]
            return members if folder in members else []
    return []


def _local_projects(manifest: Manifest, files: Sequence[str], read: Read) -> list[Manifest]:
    projects = {parent(path) for path in files if posixpath.basename(path) in ("pyproject.toml", "setup.py")}

    def matching(pattern: str) -> list[str]:
        same_depth = (folder for folder in projects if "**" in pattern or folder.count("/") == pattern.count("/"))
        return sorted(folder for folder in same_depth if fnmatchcase(folder, pattern))

    pending = [*workspace_members(manifest.folder, read, matching), *path_dependencies(manifest).values()]
    prefix = "" if manifest.folder == "." else f"{manifest.folder}/"
    lists = re.compile(re.escape(prefix) + r"([^/]*requirements[^/]*|requirements/[^/]*)\.(txt|in)")
    for path in filter(lists.fullmatch, files):
        lines = map(str.strip, read_text(read, path).splitlines())
        pending += [join(manifest.folder, local[0]) for local in map(local_requirement, lines) if local]
    found = {manifest.folder: manifest}
    for folder in pending:
        if folder in projects and folder not in found:
            found[folder] = read_manifest(folder, read)
            pending += path_dependencies(found[folder]).values()
    return list(found.values())[1:]


def _own_roots(manifest: Manifest, modules: set[str]) -> list[str]:
    roots = [join(manifest.folder, root) for root in _declared_roots(manifest) if root]
    conventional = join(manifest.folder, "src")
    # Where `src` is itself the package, its types.py or logging.py must not hide the standard library's.
    shadows = join(conventional, "__init__.py") in modules and any(
        f"{conventional}/{name}.py" in modules or f"{conventional}/{name}/__init__.py" in modules
        for name in sys.stdlib_module_names
    )
    return roots if shadows else [*roots, conventional]


def _declared_roots(manifest: Manifest) -> Iterator[str]:
    tool = Document(manifest.pyproject.get("tool"))
    for package, folder in (tool.table("setuptools", "package-dir") | manifest.setup.table("package_dir")).items():
        if isinstance(folder, str):
            folder, package_path = posixpath.normpath(folder), package.replace(".", "/")
            if not package or f"/{folder}".endswith(f"/{package_path}"):
                yield folder.removesuffix(package_path)
    yield from tool.strings("setuptools", "packages", "find", "where")
    for build in (("hatch", "build", "targets", "wheel"), ("hatch", "build")):
        yield from (parent(posixpath.normpath(package)) for package in tool.strings(*build, "packages"))
        yield from tool.strings(*build, "sources")
        yield from (folder for folder, target in tool.table(*build, "sources").items() if not target)
    yield from (package.text("from") for package in tool.tables("poetry", "packages"))
    yield tool.text("pdm", "build", "package-dir")
    yield tool.text("maturin", "python-source")
    yield tool.text("uv", "build-backend", "module-root")
    yield from (parent(package) for package in tool.strings("scikit-build", "wheel", "packages"))
