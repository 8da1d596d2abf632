"""What gets compared, and that the user's repository is left as it was."""

from realdiff.scheduler.pipeline import shipped_pipeline
from tests.support.sample import BREAKING_CHANGE, LIBRARY, REFACTOR, SILENT_CHANGE
from tests.support.waiting import leftovers


def test_the_working_tree_is_compared_and_left_alone(library):
    library.write(SILENT_CHANGE)
    library.write({"tests/test_untracked.py": "def test_new(): assert 0"})

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in library.root.rglob("*")}

    before = contents()
    run = library.compare()
    assert (run.members("unexpected"), run.tests("regressed")) == (["overdue_notice"], ["test_new"]), run
    assert contents() == before
    assert leftovers(library) == []


def test_staged_leaves_out_what_is_not_staged(library):
    library.write(REFACTOR)
    library.git("add", "--all")
    library.write(BREAKING_CHANGE)
    run = library.compare("--staged")
    assert (run.exit_code, run.findings["refs"]["kind"]) == (0, "staged"), run


def test_the_base_is_the_merge_base(library):
    fork = library.git("rev-parse", "main")
    library.change(REFACTOR).git("checkout", "main")
    library.commit(SILENT_CHANGE)
    run = library.compare("--range", "main..change")
    assert (run.exit_code, run.findings["refs"]["mergeBaseSha"]) == (0, fork), run
    assert library.compare("--commit", "main").members("unexpected") == ["overdue_notice"]


def test_a_src_layout_in_a_subfolder_needs_no_configuration(project):
    def moved(files):
        return {f"my service/{'src/' * name.startswith('lending')}{name}": text for name, text in files.items()}

    project.commit(moved(LIBRARY | {"pyproject.toml": ""}))
    project.write(moved(SILENT_CHANGE))
    run = project.compare()
    assert run.member("overdue_notice")["filePath"] == "my service/src/lending/notices.py", run


def test_excluding_the_edited_file_keeps_the_verdict(library):
    run = library.change(SILENT_CHANGE).compare(REALDIFF_EXCLUDE_NAMESPACES="lending/fees.py")
    assert (run.exit_code, run.members("unexpected")) == (1, ["overdue_notice"]), run


def test_a_pipeline_can_generate_code_on_each_side(project):
    stages = (
        (shipped_pipeline("compare"))
        .read_text()
        .replace("needs: [environment]}\n  focus", "needs: [generate]}\n  focus")
    )
    pipeline = project.folder / "pipeline.yml"
    pipeline.write_text(f"{stages}  generate: {{run: cp rates.in rates.py, needs: [environment]}}\n")
    run = project.sides(
        {
            "rates.in": "def rate():\n    return <<2|3>>\n",
            "cost.py": "import rates\ndef cost():\n    return 5 * rates.rate()\n",
            "test_cost.py": "import cost\ndef test_cost(): assert cost.cost()",
        }
    ).compare("--pipeline", pipeline)
    assert run.members("unexpected") == ["cost"], run
