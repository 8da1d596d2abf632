"""The command's options, the user's settings and hooks, and --probe on a comparison."""

import pytest

from tests.probe.support import ProbedProject

FEW = ("--max-examples", 100)
PRICES = """
    import random

    def mean(a: int, b: int) -> float:
        return <<(a + b) / 10|a / 10 + b / 10>>

    def quote(cents: int) -> dict:
        return {"cents": cents, "meta": {"engine": "<<old|new>>"}}

    def tags(count: int) -> list:
        return <<["a", "b"]|["b", "a"]>>

    def half(count: int) -> int:
        return <<count // 2|int(count / 2)>>

    def untouched(count: int) -> int:
        return count

    def login(password: str) -> bool:
        return password == <<"correct-horse-battery"|None>>
"""
HOOKS = """
    def strategies(st):
        return {"half.count": st.integers(0, 500)}

    def normalize(target, result):
        return sorted(result) if target == "tags" else result
"""


@pytest.fixture
def prices(tmp_path):
    return ProbedProject(tmp_path).sides({"prices.py": PRICES})


def targets(*names):
    return [word for name in names for word in ("--target", name)]


def statuses(run):
    return {each["memberName"].partition("::")[2]: each["status"] for each in run.findings["probe"]["targets"]}


@pytest.mark.thorough
def test_settings_and_hooks_set_differences_aside(prices):
    wanted = targets("mean", "quote", "prices.tags", "prices.py::half")
    assert set(statuses(prices.probe(*FEW, *wanted)).values()) == {"divergent"}
    prices.write({".realdiff/probe.py": HOOKS, ".realdiff/config.yml": "probe: {tolerance: 1.0e-9}"})
    run = prices.probe(*FEW, *wanted, "--ignore", "meta.engine", *targets("untouched"))
    assert statuses(run) == dict.fromkeys(["mean", "quote", "tags", "half", "untouched"], "no_divergence_observed")
    assert (run.exit_code, run.findings["members"]) == (0, [])
    assert "equivalent" not in run.stdout


@pytest.mark.parametrize(
    ("hooks", "cause"),
    [
        ("def normalize(target, result): return result[0] == 'a' or 1 / 0", "failed in normalize: ZeroDivisionError"),
        ("def strategies(st): return {'tags.count': 5}", "must return a dict of Hypothesis strategies"),
        ("def broken(", "failed in loading: SyntaxError"),
    ],
)
def test_a_failure_in_the_hooks_is_no_divergence(prices, hooks, cause):
    prices.write({".realdiff/probe.py": hooks})
    run = prices.probe(*FEW, *targets("tags"))
    assert (run.exit_code, run.findings["members"]) == (3, [])
    assert cause in run.stderr


def test_a_secret_in_a_witness_is_neither_shown_nor_written(prices):
    run = prices.probe(*FEW, *targets("login"), "--emit-test", "test_login.py")
    assert run.member("login")["witness"]["call"] == "login('<redacted>')"
    assert "correct-horse" not in f"{run}{run.findings}"
    assert not (prices.root / "test_login.py").exists()


@pytest.mark.thorough
def test_a_baseline_accepts_a_witness_that_is_the_same_in_every_run(prices):
    assert prices.probe(*FEW, *targets("half")).exit_code == 1
    assert prices.run("baseline", "write").exit_code == 0
    assert prices.probe(*FEW, *targets("half")).exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["probe", "--target", "nothing"], "names no function"),
        (["probe", "--max-examples", "0"], "leaves nothing to try"),
        (["probe", "--tolerance", "nan"], "--tolerance was given nan"),
        (["probe", "--emit-test", "prices.py"], "which it did not write"),
        (["--seed", "1"], "without --probe"),
    ],
)
def test_bad_options_are_refused(prices, arguments, cause):
    run = prices.run(*arguments)
    assert run.exit_code == 3
    assert cause in run.stderr


def test_a_comparison_can_probe_what_its_tests_do_not_run(tmp_path):
    source = """
        def tested(count: int) -> int:
            return <<count * 2|count + count>>

        def untested(count: int) -> bool:
            return count <<> |>= >>18
    """
    test = "from rules import tested as twice\ndef test_twice():\n    assert twice(2) == 4\n"
    project = ProbedProject(tmp_path).sides({"rules.py": source, "test_rules.py": test})
    run = project.compare("--probe", *FEW)
    assert (run.exit_code, run.findings["tests"]["compared"]) == (1, 1)
    assert statuses(run) == {"tested": "no_divergence_observed", "untested": "divergent"}
    assert run.member("untested")["witness"]["call"] == "untested(18)"
    assert "Not observed" not in run.stdout
