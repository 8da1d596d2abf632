import pytest

from realdiff.errors import ToolError

pytestmark = pytest.mark.asyncio


def old_python(workshop):
    """A real interpreter that reports 3.9, so that the test needs no second installation."""
    code = "import sys; sys.version_info = (3, 9, 1); exec(sys.argv[-1])"
    return workshop.program("bin/python", f'exec "{workshop.python}" -c "{code}" "$@"')


async def test_the_active_environment_costs_one_probe(workshop):
    active = workshop.activate("pytest")
    workshop.program("bin/python", f': > "{workshop.root}/probed"')
    chosen = await workshop.choose()
    assert (chosen.executable, chosen.usable, chosen.note) == (active / "bin/python", True, None)
    assert not (workshop.root / "probed").exists()


@pytest.mark.parametrize(
    ("installed", "files"),
    [
        (["money==2.0"], {}),
        (["pytest"], {"requirements.txt": "money"}),
        (["pytest", "money==1.0"], {"requirements.txt": "money>=2"}),
        (["pytest"], {"requirements-test.txt": "money"}),
    ],
)
async def test_an_environment_that_lacks_something_gives_way(workshop, installed, files):
    workshop.wheel("money", "1.0")
    workshop.wheel("money", "2.0")
    workshop.write(files)
    workshop.activate(*installed)
    own = workshop.venv("change/.venv", "pytest", "money")
    assert (await workshop.choose()).executable == own / "bin/python"


async def test_only_the_runner_and_applicable_runtime_dependencies_are_required(workshop):
    pyproject = "[project]\ndependencies = [\"a; os_name == 'nt'\"]\n[dependency-groups]\ntest = ['b']"
    workshop.write({"pyproject.toml": pyproject})
    workshop.activate()
    assert not (await workshop.choose()).usable
    assert (await workshop.choose(test="python -m unittest")).usable


async def test_identity_follows_the_installed_versions(workshop):
    workshop.wheel("pytest", "9.0")
    identities = []
    for folder, pin in (("a", "pytest==8.0"), ("b", "pytest==8.0"), ("c", "pytest==9.0")):
        workshop.env["REALDIFF_PYTHON"] = str(workshop.venv(folder, pin) / "bin/python")
        identities.append((await workshop.choose()).identity)
    assert identities[0] == identities[1] != identities[2]


async def test_a_named_interpreter_is_never_replaced(workshop):
    workshop.activate("pytest")
    broken = workshop.program("broken", "echo no such version >&2; exit 1")
    for named, cause in ((old_python(workshop), "3.9.1"), (broken, "no such version"), ("absent", "does not exist")):
        workshop.env["REALDIFF_PYTHON"] = str(named)
        with pytest.raises(ToolError, match=cause) as failure:
            await workshop.choose()
        assert "REALDIFF_PYTHON" in failure.value.remedy


async def test_a_newer_installed_python_stands_in_where_the_project_allows(workshop):
    old_python(workshop)
    with pytest.raises(ToolError, match=r"3\.9\.1"):
        await workshop.choose()
    workshop.program("bin/python3.12", "exit 127")
    workshop.program("home/.pyenv/versions/3.13.0/bin/python3", f'exec "{workshop.python}" "$@"')
    chosen = await workshop.choose()
    assert (chosen.executable, chosen.usable) == (workshop.python, False)
    assert "3.9.1" in chosen.note
    workshop.write({"pyproject.toml": "[project]\nrequires-python = '<3.12'"})
    with pytest.raises(ToolError, match=r"<3\.12"):
        await workshop.choose()
