from random import Random

import pytest

from realdiff.affected.choice import is_always_run
from realdiff.affected.definitions import key
from realdiff.affected.graph import Graph, numbers_in
from realdiff.affected.manifests import effects_of
from realdiff.comparison.reach import Unit


@pytest.mark.parametrize(
    ("name", "old", "new", "effects"),
    [
        ("pyproject.toml", "", "[tool.ruff]\nfix = true\n[project.urls]\nhome = 'x'", set()),
        ("pyproject.toml", "[project]\nversion = '1'", "\ufeff[project]\r\nversion = '2'", {"version"}),
        ("pyproject.toml", "", "[project.optional-dependencies]\ntest = ['six']", {"dependencies"}),
        ("pyproject.toml", "", "[project.scripts]\nshop = 'shop:main'", {"settings"}),
        ("pyproject.toml", "", "[tool.unheard-of]\non = true", {"settings"}),
        ("pyproject.toml", "", "[", {"settings"}),
        ("tox.ini", "[testenv:docs]\ndeps = a", "[testenv:docs]\ndeps = b", set()),
        ("tox.ini", "", "[pytest]\naddopts = -x", {"settings"}),
        ("package.json", "{}", '{"devDependencies": {"a": "1"}, "keywords": []}', {"dependencies"}),
        ("package.json", '{"exports": {"a": 1, "b": 2}}', '{"exports": {"b": 2, "a": 1}}', {"settings"}),
        ("uv.lock", "a", "b", {"dependencies"}),
        ("jest.config.js", "a", "b", {"settings"}),
    ],
)
def test_what_a_manifest_can_change(name, old, new, effects):
    assert effects_of(name, old.encode(), new.encode()) == effects


def test_always_run_matches_whole_parts():
    def matches(pattern):
        return is_always_run(pattern, "tests/smoke/test_a.py::test_up[1]", "tests/smoke/test_a.py")

    assert all(map(matches, ["tests/smoke/", "tests/*/test_a.py", "*::test_up*", "tests/smoke/test_a.py::test_up"]))
    assert not any(map(matches, ["tests/smo", "tests/smoke/test_a.py::test_u", "test_a.py"]))


@pytest.mark.parametrize("seed", range(20))
def test_what_lies_below_is_what_a_walk_finds(seed):
    random = Random(seed)
    calls = [set(random.sample(range(30), 2)) for _ in range(30)]
    graph = Graph([Unit("a.py", f"f{n}", {key(f"f{each}") for each in calls[n]}, set()) for n in range(30)])
    ran, found = {0, *random.sample(range(30), 20)}, {0}
    while more := {each for caller in found for each in calls[caller]} & ran - found:
        found |= more
    assert set(numbers_in(graph.below(1, sum(1 << each for each in ran)))) == found
