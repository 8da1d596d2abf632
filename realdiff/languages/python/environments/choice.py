"""Picks the Python that runs the tests."""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from realdiff.errors import BuildError, ToolError
from realdiff.languages.detection import Project
from realdiff.languages.detection.python_manifest import read_manifest
from realdiff.languages.python.environments.declarations import Declarations, read_declarations, reader_for
from realdiff.languages.python.environments.interpreter import Interpreter, ProbeError, probe
from realdiff.languages.python.environments.poetry import poetry_allows
from realdiff.languages.python.environments.requirements import Requirement, allows

OLDEST = (3, 12)
_REMEDY = "Install Python 3.12 or newer (`uv python install 3.13` is one way), or set REALDIFF_PYTHON to one."


async def choose_interpreter(repo: Path, project: Project, env: Mapping[str, str]) -> Interpreter:
    """The first of the user's environments that can run the tests; failing that, a Python to build one from."""
    if named := env.get("REALDIFF_PYTHON"):
        return await _named(named, repo, project, env)
    supported, supports = _supported_versions(repo, project)
    seen: list[Interpreter] = []
    candidates = list(dict.fromkeys(_candidates(repo, project, env)))
    repository_venv = next(_repository_venvs(repo, project), None)
    for candidate in candidates:
        if found := await _judged(candidate, repo, project, env):
            seen.append(found)
            if found.usable and supports(found):
                if repository_venv and repository_venv in candidates[candidates.index(candidate) + 1 :]:
                    return await _better_equipped(found, repository_venv, repo, project, env)
                return found
    traceable = [found for found in seen if found.version >= OLDEST]
    if allowed := next(filter(supports, traceable), None):
        return allowed
    # An environment that works outranks a stale upper bound.
    if working := next((found for found in traceable if found.usable), None):
        return working
    for candidate in _installed_pythons(env):
        found = await _judged(candidate, repo, project, env)
        if found and found.version >= OLDEST and supports(found):
            reason = _why_none_serves(seen, supported)
            return replace(
                found, usable=False, note=f"{reason} Using Python {found.version_text} at {found.executable}."
            )
    needs = f"realdiff needs Python 3.12 or newer to run the tests, and the project asks for {supported}."
    raise ToolError(f"{_why_none_serves(seen, supported)} {needs if supported else ''}".strip(), _REMEDY)


def lacking(interpreter: Interpreter, needs: Iterable[Requirement]) -> list[Requirement]:
    """Whoever names an interpreter has chosen its versions too, so there only absence counts."""

    def is_met(need: Requirement) -> bool:
        package = interpreter.packages.get(need.name)
        return package is not None and (interpreter.explicit or allows(need.versions, package.version))

    return [need for need in needs if need.name and not is_met(need)]


async def _named(named: str, repo: Path, project: Project, env: Mapping[str, str]) -> Interpreter:
    remedy = "Set REALDIFF_PYTHON to the executable of Python 3.12 or newer, or unset it."
    path = os.path.abspath(os.path.expanduser(named)) if os.sep in named else shutil.which(named, path=env.get("PATH"))
    if not path or not os.path.exists(path):
        raise ToolError(f"REALDIFF_PYTHON is {named}, which does not exist.", remedy)
    try:
        found = await probe(Path(path, "bin/python") if os.path.isdir(path) else path, _cwd(repo, project), env)
    except (ProbeError, ToolError) as error:
        reason = error.cause if isinstance(error, ToolError) else error
        raise ToolError(f"REALDIFF_PYTHON is {named}, which does not run: {reason}", remedy) from None
    if found.version < OLDEST:
        raise ToolError(f"REALDIFF_PYTHON is Python {found.version_text}, and tracing needs 3.12 or newer.", remedy)
    return _with_usability(replace(found, explicit=True), repo, project)


async def _judged(candidate: Path, repo: Path, project: Project, env: Mapping[str, str]) -> Interpreter | None:
    try:
        found = await probe(candidate, _cwd(repo, project), env)
    except (ProbeError, ToolError):
        return None
    return _with_usability(found, repo, project) if found.version >= OLDEST else found


def _cwd(repo: Path, project: Project) -> Path:
    """Version managers read the folder's .python-version. The workdir may exist only on another branch."""
    return repo / project.workdir if (repo / project.workdir).is_dir() else repo


def _declared(interpreter: Interpreter, repo: Path, project: Project) -> Declarations | None:
    try:
        return read_declarations(repo, project, interpreter.markers, with_lock=False)
    except BuildError:
        return None  # an unfinished edit in the user's checkout; each side's own files are judged later


def _with_usability(interpreter: Interpreter, repo: Path, project: Project) -> Interpreter:
    declared = _declared(interpreter, repo, project)
    return replace(interpreter, usable=not (declared and lacking(interpreter, declared.essential)))


async def _better_equipped(
    active: Interpreter, repository_venv: Path, repo: Path, project: Project, env: Mapping[str, str]
) -> Interpreter:
    """The active environment may have pytest by chance, while the repository's own has the tests' other needs."""
    declared = _declared(active, repo, project)
    if not declared or not (missing := lacking(active, declared.wanted)):
        return active
    own = await _judged(repository_venv, repo, project, env)
    return own if own and own.usable and len(lacking(own, declared.wanted)) < len(missing) else active


def _supported_versions(repo: Path, project: Project) -> tuple[str, Callable[[Interpreter], bool]]:
    manifest = read_manifest(project.workdir, reader_for(repo))
    standard = manifest.pyproject.text("project", "requires-python") or manifest.setup.text("python_requires")
    poetry = manifest.pyproject.text("tool", "poetry", "dependencies", "python")
    if standard:
        return standard, lambda found: allows(standard, found.version_text)
    return poetry, lambda found: poetry_allows(poetry, found.version_text)


def _why_none_serves(seen: list[Interpreter], supported: str) -> str:
    if not seen:
        return "No working Python is active or on PATH."
    first = f"Python {seen[0].version_text} at {seen[0].executable}"
    return f"{first} is older than 3.12." if seen[0].version < OLDEST else f"{first} is not {supported}."


def _candidates(repo: Path, project: Project, env: Mapping[str, str]) -> Iterator[Path]:
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if env.get(variable) and os.path.exists(python := Path(env[variable], "bin/python").absolute()):
            yield python
    yield from _repository_venvs(repo, project)
    on_path: dict[str, Path] = {}
    for name in ("python", "python3"):
        if path := shutil.which(name, path=env.get("PATH")):
            on_path.setdefault(os.path.dirname(path), Path(path).absolute())  # one probe for a folder's two names
    yield from on_path.values()


def _repository_venvs(repo: Path, project: Project) -> Iterator[Path]:
    for folder in (repo / project.workdir, repo):
        if os.path.exists(python := (folder / ".venv/bin/python").absolute()):
            yield python


def _installed_pythons(env: Mapping[str, str]) -> list[Path]:
    """Oldest first: a project on an old Python most likely has wheels for the next one."""
    home = Path(env.get("HOME") or os.path.expanduser("~"))
    data = Path(env.get("XDG_DATA_HOME") or home / ".local/share")
    managers = (Path(env.get("PYENV_ROOT") or home / ".pyenv", "versions"), data / "uv/python")
    found: list[tuple[int, int, Path]] = []
    for manager in (*managers, *map(Path, filter(None, [env.get("UV_PYTHON_INSTALL_DIR")]))):
        matches = filter(None, (re.fullmatch(r"(?:cpython-)?3\.(\d+)\.(\d+)(?:-.*)?", n) for n in _names_in(manager)))
        found += [(int(match[1]), -int(match[2]), manager / match[0] / "bin/python3") for match in matches]
    for folder in filter(os.path.isabs, env.get("PATH", "").split(os.pathsep)):
        matches = filter(None, (re.fullmatch(r"python3\.(\d+)", name) for name in _names_in(Path(folder))))
        # After the managers' own folders, since their shims on PATH often refuse to run.
        found += [(int(match[1]), 1, Path(folder, match[0])) for match in matches]
    return [path for minor, _, path in sorted(found, key=lambda entry: entry[:2]) if (3, minor) >= OLDEST]


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
