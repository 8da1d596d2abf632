"""The commands and source roots that a project has when its settings name none."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from realdiff.languages.detection import go, java, node, rust
from realdiff.languages.detection.entry_points import DOTNET_PROJECTS, is_dotnet_test_project
from realdiff.languages.detection.paths import Read, files_under, join
from realdiff.languages.detection.python_layout import import_roots
from realdiff.languages.detection.python_manifest import read_manifest


@dataclass(frozen=True)
class Defaults:
    build: str | None
    test: str
    source_roots: Sequence[str]
    test_projects: Sequence[str] = ()


def defaults_for(language: str, workdir: str, marker: str, files: Sequence[str], read: Read) -> Defaults:
    """`marker` is relative to `workdir`; `files`, and the paths in the result, to the repository's root."""
    local = set(files_under(workdir, files))
    match language:
        case "python":
            manifest = read_manifest(workdir, read)
            django = "manage.py" in local and not manifest.pytest_settings and "conftest.py" not in local
            test = "python manage.py test" if django else "python -m pytest"
            return Defaults(None, test, import_roots(manifest, files, read))
        case "dotnet":
            projects = sorted(join(workdir, path) for path in local if path.endswith(DOTNET_PROJECTS))
            tests = [path for path in projects if is_dotnet_test_project(path, read)]
            target = shlex.quote(marker)
            return Defaults(f"dotnet build {target}", f"dotnet test {target} --no-build", [workdir], tests)
        case _:
            commands = {"go": go, "java": java, "node": node, "rust": rust}[language].commands
            build, test = commands(marker, local, lambda path: read(join(workdir, path)))
            return Defaults(build, test, [workdir])
