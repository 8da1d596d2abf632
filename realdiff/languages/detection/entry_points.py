"""Finds each language's marker files, and whether tests stand behind them."""

import functools
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass

from realdiff.languages.detection.paths import Read, ancestors, join, parent

# Within a folder, a language's earlier marker is its entry point.
_MARKERS = {
    "dotnet": (".sln", ".slnx", ".csproj", ".fsproj", ".vbproj"),
    "java": ("pom.xml", "settings.gradle.kts", "settings.gradle", "build.gradle.kts", "build.gradle"),
    "node": ("package.json",),
    "go": ("go.work", "go.mod"),
    "rust": ("Cargo.toml",),
    "python": (
        *("pyproject.toml", "setup.py", "setup.cfg", "manage.py", "pytest.toml", "pytest.ini", "tox.ini"),
        *("Pipfile", "requirements.txt"),
    ),
}
_MARKER_ORDER = {name: (language, order) for language, names in _MARKERS.items() for order, name in enumerate(names)}
DOTNET_PROJECTS = (".csproj", ".fsproj", ".vbproj")
_NODE_TEST_SCRIPT = rb'"test"\s*:\s*"(?!echo)'
_NODE_TEST_NAME = re.compile(r"\.(test|spec)\.|^test\.")

# What shows that a marker also runs the tests of the projects below it.
_RUNS_NESTED_PROJECTS = {
    "pom.xml": rb"<modules>",
    "package.json": rb'"workspaces"|' + _NODE_TEST_SCRIPT,
    "Cargo.toml": rb"\[workspace",
    "pyproject.toml": rb"\[tool\.(pytest|uv\.workspace)",
    "setup.cfg": rb"\[tool:pytest",
    "tox.ini": rb"\[pytest",
}
_ALWAYS_RUNS_NESTED_PROJECTS = (".sln", ".slnx", "go.work", "settings.gradle", "settings.gradle.kts", "pytest.ini")

_NOT_THE_PRODUCT = frozenset(
    {"example", "examples", "sample", "samples", "demo", "demos", "doc", "docs", "benchmarks"}
    | {"fixture", "fixtures", "__fixtures__", "testdata", "test_data", "test-data"}
    | {"vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty"}
    | {"node_modules", "site-packages", "venv"}
)
_TEST_FOLDERS = frozenset({"test", "tests", "testing", "__tests__", "spec"})
_NODE_SUFFIXES = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
_JAVA_SUFFIXES = (".java", ".kt", ".groovy", ".scala")


@dataclass(frozen=True)
class EntryPoint:
    language: str
    folder: str
    path: str  # the marker file, or the folder where there is none
    has_tests: bool

    @property
    def rank(self) -> tuple[int, bool]:
        """Lower wins: the shallowest, and then a marker over none."""
        return 0 if self.folder == "." else self.folder.count("/") + 1, self.path == self.folder


def find_entry_points(files: Sequence[str], read: Read) -> list[EntryPoint]:
    own = [path for path in files if _belongs_to_product(path)]
    markers = _markers_by_folder(own)
    tested: set[tuple[str, str]] = set()
    unmarked_tests = []
    read_marker = functools.cache(read)
    for path in own:
        language = _possible_test_language(path)
        if language is None:
            continue
        owner = next((folder for folder in ancestors(path) if (language, folder) in markers), None)
        if owner is None:
            unmarked_tests += [path] if language == "python" else []
        elif (language, owner) not in tested and _holds_tests(path, markers[language, owner][0], read, read_marker):
            tested.add((language, owner))
    above = {(language, folder) for language, owner in tested for folder in ancestors(owner)}
    tested |= {key for key in above if any(_runs_nested_projects(path, read) for path in markers.get(key, ()))}
    found = [EntryPoint(*key, paths[0], key in tested) for key, paths in sorted(markers.items())]
    # Without a marker, only a suite at the root competes; a stray test script is a last resort.
    if unmarked_tests and (not tested or any(path.partition("/")[0] in _TEST_FOLDERS for path in unmarked_tests)):
        folder = _unmarked_python_folder(own)
        found.append(EntryPoint("python", folder, folder, True))
    return found


def is_dotnet_test_project(path: str, read: Read) -> bool:
    content = read(path) or b""
    return bool(re.search(rb"(?i)Microsoft\.NET\.Test\.Sdk|xunit|nunit|mstest|tunit|<IsTestProject>\s*true", content))


def _belongs_to_product(path: str) -> bool:
    # Below a Java source set, folders are package names, and com/example is a common one.
    folders = f"/{path}".partition("/src/test/")[0].split("/")[1:-1]
    return not any(name.startswith(".") or name.lower() in _NOT_THE_PRODUCT for name in folders)


def _marker_name(path: str) -> str:
    name = posixpath.basename(path)
    return name if name in _MARKER_ORDER else posixpath.splitext(name)[1]


def _markers_by_folder(files: Sequence[str]) -> dict[tuple[str, str], list[str]]:
    packages = {parent(path) for path in files if path.endswith("/__init__.py")}
    markers: dict[tuple[str, str], list[str]] = {}
    found = [(*_MARKER_ORDER[name], path) for path in files if (name := _marker_name(path)) in _MARKER_ORDER]
    for language, _, path in sorted(found):
        folder = parent(path)
        if language != "dotnet" and not _TEST_FOLDERS.isdisjoint(folder.split("/")):
            continue
        if language == "python" and folder in packages and posixpath.basename(path) == "setup.py":
            continue  # a module that happens to have this name
        markers.setdefault((language, folder), []).append(path)
    return markers


def _possible_test_language(path: str) -> str | None:
    folder, _, name = path.rpartition("/")
    if name.endswith(".py"):
        named_so = name.startswith("test_") or name.endswith(("_test.py", "_tests.py")) or name == "tests.py"
        placed_so = name.startswith("test") and not _TEST_FOLDERS.isdisjoint(folder.split("/"))
        return "python" if named_so or placed_so or path == "test.py" else None
    if name.endswith(_NODE_SUFFIXES):
        return "node" if _NODE_TEST_NAME.search(name) or not _TEST_FOLDERS.isdisjoint(folder.split("/")) else None
    if name.endswith(_JAVA_SUFFIXES):
        return "java" if "/src/test/" in f"/{path}" or name.rpartition(".")[0].endswith(("Test", "Tests")) else None
    if name.endswith("_test.go"):
        return "go"
    if name.endswith(".rs"):
        return "rust"
    return "dotnet" if name.endswith(DOTNET_PROJECTS) else None


def _holds_tests(path: str, marker: str, read: Read, read_marker: Read) -> bool:
    if path.endswith(_NODE_SUFFIXES) and not _NODE_TEST_NAME.search(posixpath.basename(path)):
        # A script in a test folder is as often another language's fixture, unless something runs it.
        return bool(re.search(_NODE_TEST_SCRIPT, read_marker(marker) or b""))
    if path.endswith(".rs"):
        return bool(re.search(rb"#\[(\w+::)*(rs)?test(_case)?\b|//[/!] *```(rust)?\r?\n", read(path) or b""))
    return is_dotnet_test_project(path, read) if path.endswith(DOTNET_PROJECTS) else True


def _runs_nested_projects(marker: str, read: Read) -> bool:
    name = _marker_name(marker)
    if name in _RUNS_NESTED_PROJECTS:
        return bool(re.search(_RUNS_NESTED_PROJECTS[name], read(marker) or b""))
    return name in _ALWAYS_RUNS_NESTED_PROJECTS


def _unmarked_python_folder(files: Sequence[str]) -> str:
    """The deepest folder that holds all the Python code and is itself no package or test folder."""
    modules = {path for path in files if path.endswith(".py")}
    folder = posixpath.commonpath([posixpath.dirname(path) for path in modules]) or "."
    while folder != "." and (join(folder, "__init__.py") in modules or _TEST_FOLDERS & set(folder.split("/"))):
        folder = parent(folder)
    return folder
