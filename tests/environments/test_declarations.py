import pytest

from realdiff.errors import BuildError
from realdiff.languages.detection import Project
from realdiff.languages.python.environments.declarations import read_declarations
from realdiff.languages.python.environments.poetry import standard_versions

MARKERS = {"python_full_version": "3.12.1", "python_version": "3.12", "sys_platform": "linux"}
PYPROJECT = """
[project]
name = "shop"
version = "1.0"
dependencies = ["Money_Kit >=1, <3", "clock"]
[project.optional-dependencies]
fast = ["turbo"]
[dependency-groups]
shared = ["shop[fast]"]
test = [{include-group = "shared"}, "pytest"]
dev = ["ruff==1"]
docs = ["themes==1"]
"""
UV_LOCK = """
[[package]]
name = "clock"
version = "1.0"
resolution-markers = ["python_full_version < '3.10'"]
[[package]]
name = "clock"
version = "2.0"
resolution-markers = ["python_full_version >= '3.10'"]
dependencies = [{name = "zones"}, {name = "colors", marker = "sys_platform == 'win32'"}]
[[package]]
name = "zones"
version = "5.0"
[[package]]
name = "colors"
version = "1.0"
[[package]]
name = "themes"
version = "1.0"
"""


@pytest.fixture
def declared(tmp_path_factory):
    def declared(files, workdir="."):
        tree = tmp_path_factory.mktemp("tree")
        for name, content in files.items():
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            (tree / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_declarations(tree, Project("python", workdir, test="python -m pytest"), MARKERS)

    return declared


def texts(requirements):
    return " ".join(map(str, requirements))


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({}, "pytest"),
        ({"pyproject.toml": PYPROJECT}, "clock money-kit<3,>=1 pytest turbo"),
        ({"pytest.ini": "[pytest]\naddopts = -n 2 --cov=shop"}, "pytest pytest-cov pytest-xdist"),
        ({"setup.py": "A = ['a']\nsetup(install_requires=A + ['b'], extras_require={'tests': 'c'})"}, "a b c pytest"),
        ({"setup.cfg": "[options]\ninstall_requires =\n a\n[options.extras_require]\ndev =\n b\n mypy"}, "a b pytest"),
        ({"tox.ini": "[testenv]\ndeps =\n a\n py38: b\n -r{toxinidir}/ci.txt", "ci.txt": "c"}, "a c pytest"),
        ({"requirements.txt": "-e .\na==1 \\\n --hash=sha256:00 # why\n-r requirements.txt"}, "a==1 pytest"),
        ({"requirements.txt": "a==1\r\n".encode("utf-16")}, "a==1 pytest"),
        (
            {"requirements/dev.txt": "-r x.txt\nruff", "requirements/x.txt": "a", "requirements/docs.txt": "b"},
            "a pytest",
        ),
        (
            {"requirements.txt": "-e git+https://example.com/a@v1#egg=a"},
            "a @ git+https://example.com/a@v1#egg=a pytest",
        ),
        ({"requirements.txt": "-e lib", "lib/pyproject.toml": "[project]\ndependencies = ['a']"}, "a pytest"),
    ],
)
def test_what_the_tests_need(declared, files, wanted):
    assert texts(declared(files).wanted) == wanted


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ('version = "1.0"', 'version = "2.0" # released', True),
        ('"Money_Kit >=1, <3", "clock"', '"clock", "money-kit<3,>=1"', True),
        ('"clock"]', '"clock", "old; python_version < \'3.9\'"]', True),
        ("ruff==1", "ruff==2", True),
        ("themes==1", "themes==2", True),
        ('name = "themes"\nversion = "1.0"', 'name = "themes"\nversion = "2.0"', True),
        ("<3", "<4", False),
        ("turbo", "turbo>1", False),
        ('"5.0"', '"6.0"', False),
    ],
)
def test_only_meaning_counts(declared, old, new, same):
    files = {"pyproject.toml": PYPROJECT, "uv.lock": UV_LOCK}
    edited = {name: text.replace(old, new) for name, text in files.items()}
    assert edited != files
    assert (declared(files) == declared(edited)) is same


def test_a_lock_pins_what_is_reachable_on_this_interpreter(declared):
    assert texts(declared({"pyproject.toml": PYPROJECT, "uv.lock": UV_LOCK}).constraints) == "clock==2.0 zones==5.0"


def test_poetry_tables_and_lock(declared):
    pyproject = """
        [tool.poetry.dependencies]
        python = "^3.9"
        clock = [{version = "^1", python = "<3.10"}, {version = "^2.1", python = ">=3.10"}]
        turbo = {version = "*", optional = true}
        [tool.poetry.group.dev.dependencies]
        pytest = "~8.1"
        Sphinx = "*"
    """
    lock = """
        [[package]]
        name = "clock"
        version = "2.5"
        dependencies = {zones = ">=1"}
        [[package]]
        name = "zones"
        version = "5.0"
        [[package]]
        name = "pytest"
        version = "7.0"
    """
    found = declared({"pyproject.toml": pyproject, "poetry.lock": lock})
    assert texts(found.wanted) == "clock<3,>=2.1 pytest<8.2,>=8.1"
    assert texts(found.constraints) == "clock==2.5 zones==5.0"


@pytest.mark.parametrize(
    ("poetry", "standard"),
    [("^0.2.3", "<0.3,>=0.2.3"), ("^0", "<1,>=0"), ("~1", "<2,>=1"), ("1.2.*", "==1.2.*"), (">= 1 < 2", "<2,>=1")],
)
def test_poetry_versions(poetry, standard):
    assert standard_versions(poetry) == standard


def test_a_workspace_member_takes_its_siblings_from_the_checkout(declared):
    files = {
        "pyproject.toml": "[tool.uv.workspace]\nmembers = ['packages/*']",
        "uv.lock": UV_LOCK,
        "packages/app/pyproject.toml": "[project]\nname = 'app'\ndependencies = ['core']",
        "packages/core/pyproject.toml": "[project]\nname = 'core'\ndependencies = ['zones']",
    }
    found = declared(files, "packages/app")
    assert (texts(found.wanted), texts(found.constraints)) == ("pytest zones", "zones==5.0")
    assert found.local_projects == {"app": "packages/app", "core": "packages/core"}


@pytest.mark.parametrize("name", ["pyproject.toml", "uv.lock"])
def test_a_broken_file_is_named(declared, name):
    with pytest.raises(BuildError, match=f"{name}.*line 1"):
        declared({name: "<<<<<<< HEAD\n"})
