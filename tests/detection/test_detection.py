import pytest

from realdiff.config import Config
from realdiff.errors import RefusalError
from realdiff.languages.detection import detect

PYTHON = "pyproject.toml shop/__init__.py tests/test_shop.py"
RUST_TEST = "#[test]\nfn works() {}"


def detected(names, contents=None, **settings):
    files = dict.fromkeys(names.split(), "") | (contents or {})
    return detect(list(files), lambda path: files[path].encode() if path in files else None, Config(**settings))


@pytest.mark.parametrize(
    ("names", "contents", "language", "entry_point", "test"),
    [
        (PYTHON, {}, "python", "pyproject.toml", "python -m pytest"),
        ("shop.py tests/test_shop.py", {}, "python", ".", "python -m pytest"),
        ("manage.py shop/tests.py", {}, "python", "manage.py", "python manage.py test"),
        ("manage.py shop/tests.py", {"pytest.ini": "[pytest]"}, "python", "manage.py", "python -m pytest"),
        ("go.mod shop_test.go tools/test_gen.py", {}, "go", "go.mod", "go test ./..."),
        ("package.json yarn.lock src/a.test.ts", {}, "node", "package.json", "yarn test"),
        ("test/a.js", {"package.json": '{"scripts": {"test": "mocha"}}'}, "node", "package.json", "npm test"),
        ("Cargo.toml", {"src/lib.rs": RUST_TEST}, "rust", "Cargo.toml", "cargo test"),
        ("a/Cargo.toml", {"Cargo.toml": "[workspace]", "a/src/lib.rs": RUST_TEST}, "rust", "Cargo.toml", "cargo test"),
        ("pom.xml src/test/java/com/example/A.java", {}, "java", "pom.xml", "mvn -B test"),
        ("settings.gradle gradlew a/build.gradle a/src/test/A.kt", {}, "java", "settings.gradle", "./gradlew test"),
        ("A.sln src/A/A.csproj", {"tests/T/T.csproj": "xunit"}, "dotnet", "A.sln", "dotnet test A.sln --no-build"),
    ],
)
def test_every_language(names, contents, language, entry_point, test):
    project = detected(names, contents)
    assert (project.language, project.workdir, project.entry_point, project.test) == (language, ".", entry_point, test)
    assert project.source == "detected"


@pytest.mark.parametrize(
    "others",
    [
        "package.json docs/theme.js tests/static/app.js",
        "Cargo.toml src/lib.rs",
        "go.mod examples/a_test.go",
        "web/package.json web/a.test.js",
        "tests/fixtures/go.mod tests/fixtures/a_test.go",
    ],
)
def test_markers_without_tests_and_deeper_projects_lose(others):
    assert detected(f"{PYTHON} {others}").language == "python"


@pytest.mark.parametrize("root_files", ["README.md", "pyproject.toml", "examples/setup.py examples/test_a.py"])
def test_one_project_below_the_root_needs_no_settings(root_files):
    project = detected(f"{root_files} svc/shop/pyproject.toml svc/shop/src/a.py svc/shop/tests/test_a.py")
    assert (project.workdir, project.source_roots) == ("svc/shop", ("svc/shop/src", "svc/shop"))


def test_unmarked_project_below_the_root():
    assert detected("README.md api/shop/a.py api/tests/test_a.py").workdir == "api"


def test_ties_name_the_setting_that_resolves_them():
    with pytest.raises(RefusalError, match="`language: go` or `language: python`"):
        detected(f"{PYTHON} go.mod a_test.go")
    assert detected(f"{PYTHON} go.mod a_test.go", language="go").source == "config+detected"
    twins = "a/setup.py a/test_a.py b/setup.py b/test_b.py"
    with pytest.raises(RefusalError, match="`workdir: a` or `workdir: b`"):
        detected(twins)
    assert detected(twins, workdir="b").entry_point == "b/setup.py"


def test_no_tests_is_refused_unless_the_user_vouches():
    with pytest.raises(RefusalError, match=r"No tests stand behind pyproject\.toml"):
        detected("pyproject.toml checks.py")
    assert detected("pyproject.toml checks.py", test="python checks.py").language == "python"
    assert detected("checks.py", language="python").workdir == "."


def test_settings_win():
    project = detected("a/lib/x.py", language="python", workdir="a", test="t", build="b", source_roots=["lib"])
    assert (project.test, project.build, project.source_roots, project.source) == ("t", "b", ("a/lib",), "config")
    with pytest.raises(RefusalError, match="workdir: b"):
        detected(PYTHON, workdir="b")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pyproject.toml", '[tool.setuptools]\npackage-dir = {"" = "lib"}'),
        ("pyproject.toml", '[tool.setuptools]\npackage-dir = {shop = "lib/shop"}'),
        ("pyproject.toml", '[tool.setuptools.packages.find]\nwhere = ["lib", "../outside"]'),
        ("pyproject.toml", '[tool.hatch.build.targets.wheel]\npackages = ["lib/shop"]'),
        ("pyproject.toml", '[tool.poetry]\npackages = [{include = "shop", from = "lib"}]'),
        ("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["lib"]'),
        ("pyproject.toml", '[tool.uv.workspace]\nmembers = ["l*"]'),
        ("pyproject.toml", '[tool.uv.sources]\nshop = {path = "lib"}'),
        ("requirements.txt", "-e ./lib[fast]"),
        ("pytest.ini", "[pytest]\npythonpath = . lib"),
        ("setup.cfg", "[options]\npackage_dir =\n    =lib"),
        ("setup.py", "import setuptools\nsetuptools.setup(package_dir={'': 'lib'})"),
    ],
)
def test_python_import_roots(name, content):
    project = detected("lib/setup.py lib/shop/__init__.py tests/test_a.py", {name: content})
    assert set(project.source_roots) == {"lib", "."}


def test_a_package_named_src_does_not_hide_the_standard_library():
    assert detected("setup.py src/__init__.py src/types.py tests/test_a.py").source_roots == (".",)


@pytest.mark.parametrize("content", ["[broken", "tool = 3", "[tool.setuptools]\npackage-dir = 1\npackages = ['a']"])
def test_a_malformed_manifest_does_not_stop_detection(content):
    assert detected("tests/test_a.py", {"pyproject.toml": content, "setup.py": "(", "setup.cfg": "x"}).workdir == "."


def test_a_large_repository_is_read_sparingly():
    files = [f"p{n}/{name}" for n in range(10_000) for name in ("package.json", "a.test.js", "a.py")]
    reads = []
    assert detect([*files, *PYTHON.split()], reads.append, Config()).language == "python"
    assert len(reads) < 20
