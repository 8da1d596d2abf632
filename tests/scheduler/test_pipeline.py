import pytest

from realdiff.errors import RefusalError
from realdiff.scheduler.pipeline import load_pipeline, shipped_pipeline

BUILTINS = {"resolve": False, "checkout": True, "compare": False}


def load(tmp_path, text):
    (tmp_path / "p.yml").write_text(text)
    return load_pipeline(tmp_path / "p.yml", BUILTINS)


def test_stages_are_sorted_and_split_by_side(tmp_path):
    steps = load(
        tmp_path,
        """
        stages:
          compare: {uses: compare, needs: [generate], priority: 3}
          generate: {run: make, needs: [checkout]}
          checkout: {uses: checkout, needs: [resolve]}
          resolve: {uses: resolve}
        """,
    )
    assert [(step.name, step.side, step.needs) for step in steps] == [
        ("resolve", None, ()),
        ("checkout base", "base", ("resolve",)),
        ("checkout change", "change", ("resolve",)),
        ("generate base", "base", ("checkout base",)),
        ("generate change", "change", ("checkout change",)),
        ("compare", None, ("generate base", "generate change")),
    ]
    assert (steps[3].uses, steps[3].run, steps[5].priority) == (None, "make", 3)


@pytest.mark.parametrize(
    ("stages", "line", "words"),
    [
        ("  a: {uses: chekout}", 2, "Did you mean 'checkout'"),
        ("  build: {run: x}\n  b:\n    run: x\n    needs:\n      - biuld", 6, "Did you mean 'build'"),
        ("  a:\n    run: x\n    neds: []", 4, "Did you mean 'needs'"),
        ("  a: {run: x, needs: [b]}\n  b: {run: x, needs: [c]}\n  c: {run: x, needs: [b]}", 4, "b -> c -> b"),
        ("  a: {run: x, needs: [a]}", 2, "a -> a"),
        ("  a: {run: x, uses: compare}", 2, "exactly one"),
        ("  a: {}", 2, "exactly one"),
        ("  a: {run: ' '}", 2, "empty command"),
        ("  a base: {run: x}", 2, "cannot be the id"),
        ("  {}", 1, "no stages"),
    ],
)
def test_mistakes_are_located(tmp_path, stages, line, words):
    with pytest.raises(RefusalError, match=rf"(?s)p\.yml:{line}: .*{words}"):
        load(tmp_path, f"stages:\n{stages}\n")


def test_shipped_pipelines_are_in_a_real_folder():
    path = shipped_pipeline("compare")
    assert path.parent.is_dir()
    assert path.name == "compare.yml"
