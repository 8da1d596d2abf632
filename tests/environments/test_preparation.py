import os
import shutil

import anyio
import pytest

from realdiff.errors import BuildError
from realdiff.languages.python.environments import ChangedPackages, changed_packages
from realdiff.workspace.store import cached, prune

pytestmark = pytest.mark.asyncio


async def test_equal_declarations_use_the_users_environment(workshop):
    active = workshop.activate("pytest")
    workshop.write({"requirements.txt": "pytest"}, "base")
    workshop.write({"requirements.txt": "# runner\nPyTest\n"}, "change")
    base, change = await workshop.prepare_both()
    assert (base.python, base.managed, base.note) == (active / "bin/python", False, None)
    assert await changed_packages(base, change) == ChangedPackages()
    assert change.variables({})["VIRTUAL_ENV"] == str(active)
    assert not (workshop.root / "cache").exists()


async def test_a_bump_gives_each_side_its_own_environment(workshop):
    workshop.wheel("money", "1.0")
    workshop.wheel("money", "2.0", {"money/__init__.py": "VERSION = '2.0'", "_fast.abi3.so": ""})
    workshop.activate("pytest", "money==2.0")
    workshop.write({"requirements.txt": "money==1.0"}, "base")
    workshop.write({"requirements.txt": "money==2.0"}, "change")
    base, change = await workshop.prepare_both()
    ask = "python -B -c 'import money, pytest; print(money.VERSION)'"
    assert (workshop.run(base, ask), workshop.run(change, ask)) == ("1.0", "2.0")
    assert base.managed
    assert base.identity != change.identity
    modules = {"money", "_fast"}
    assert await changed_packages(base, change) == ChangedPackages(modules, True, ["money 1.0 -> 2.0"], modules)
    assert list(base.virtual_env.rglob("money.*.pyc"))
    assert not list((workshop.root / "tmp").iterdir())
    shutil.rmtree(workshop.root / "wheels")
    assert await workshop.prepare("change") == change


async def test_unpinned_packages_stay_equal_when_the_index_moves_on(workshop):
    workshop.wheel("money", "1.0")
    workshop.activate()
    await workshop.prepare("base")
    workshop.wheel("pytest", "9.0")
    workshop.write({"requirements.txt": "money"}, "change")
    assert (await changed_packages(*await workshop.prepare_both())).descriptions == ["money 1.0 added"]


async def test_the_project_is_not_installed_even_if_a_dependency_needs_it(workshop):
    workshop.wheel("shop", "1.0")
    workshop.wheel("plugin", "1.0", requires=["shop"])
    workshop.write({"pyproject.toml": "[project]\nname = 'shop'\ndependencies = ['plugin']"})
    workshop.activate()
    base, change = await workshop.prepare_both()
    assert base == change
    assert set(change.packages) == {"plugin", "pytest"}
    assert "lacks plugin, pytest" in change.note


async def test_an_unpublished_project_may_be_needed_by_its_dependency(workshop):
    workshop.wheel("plugin", "1.0", requires=["shop>=2"])
    workshop.write({"pyproject.toml": "[project]\nname = 'shop'\ndependencies = ['plugin']"})
    workshop.activate()
    assert set((await workshop.prepare()).packages) == {"plugin", "pytest"}


async def test_a_wheel_in_the_repository_counts_by_content(workshop):
    workshop.activate("pytest")
    for side, rate in (("base", 1), ("change", 22)):
        wheel = workshop.wheel("money", "1.0", {"money.py": f"RATE = {rate}", f"money_{side}.py": ""})
        shutil.move(wheel, workshop.trees[side])
    workshop.write({"requirements.txt": f"./{wheel.name}"})
    base, change = await workshop.prepare_both()
    assert workshop.run(change, "python -c 'import money; print(money.RATE)'") == "22"
    assert (await changed_packages(base, change)).descriptions == ["money 1.0 (different content)"]


async def test_a_failed_installation_shows_the_output(workshop):
    workshop.activate("pytest")
    workshop.write({"requirements.txt": "no-such-thing"}, "change")
    with pytest.raises(BuildError, match=r"(?s)the change.*no-such-thing"):
        await workshop.prepare()


async def test_python_and_pytest_mean_the_chosen_interpreter(workshop):
    workshop.wheel("pytest", "9.0", {"pytest.py": "import sys; print(sys.prefix)"})
    venv = workshop.venv("venv", "pytest")
    for link in list((venv / "bin").glob("python*")):
        link.unlink()
    (venv / "bin/snake").symlink_to(workshop.python)
    workshop.env["REALDIFF_PYTHON"] = str(venv / "bin/snake")
    assert workshop.run(await workshop.prepare(), "python -m pytest; pytest").split("\n") == [str(venv)] * 2


async def test_a_cancelled_entry_is_built_again_and_only_once(workshop):
    builds = []

    async def build(folder):
        builds.append(list(folder.iterdir()))
        (folder / "part").touch()
        await anyio.sleep(0.1 if len(builds) > 1 else 60)

    async with anyio.create_task_group() as group:
        group.start_soon(cached, "entry", build)
        while not builds:
            await anyio.sleep(0.01)
        group.cancel_scope.cancel()
    async with anyio.create_task_group() as group:
        for _ in range(3):
            group.start_soon(cached, "entry", build)
    assert builds == [[], []]


async def test_only_entries_unused_for_a_month_are_pruned(workshop):
    async def build(folder):
        pass

    unused, used = await cached("unused", build), await cached("used", build)
    for folder in (unused, used):
        os.utime(folder / ".ready", (0, 0))
    await cached("used", build)
    prune()
    assert sorted(path.name for path in used.parent.iterdir()) == ["used", "used.lock"]
