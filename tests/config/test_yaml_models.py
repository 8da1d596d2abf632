import pytest
from pydantic import BaseModel, ConfigDict

from realdiff.errors import RefusalError
from realdiff.yaml_models import line_of, load_model


class Step(BaseModel):
    model_config = ConfigDict(extra="forbid")
    command: str


class Plan(BaseModel):
    steps: dict[str, list[Step]] | None = None


def test_a_typo_deep_inside_names_the_key_that_was_meant(tmp_path):
    (path := tmp_path / "plan.yml").write_text("steps:\n  first:\n    - command: a\n    - comand: b\n")
    with pytest.raises(RefusalError, match=r"plan\.yml:4: unknown key 'comand'.\nDid you mean 'command'"):
        load_model(path, Plan)


def test_merge_keys_are_no_duplicates(tmp_path):
    (path := tmp_path / "plan.yml").write_text("steps:\n  a: [&x {command: a}, {<<: *x, command: b}]\n")
    assert load_model(path, Plan).steps == {"a": [Step(command="a"), Step(command="b")]}


def test_line_of_falls_back_to_the_enclosing_value(tmp_path):
    (path := tmp_path / "plan.yml").write_text("# plan\nsteps:\n  first:\n    - command: a\n    - command: b\n")
    assert line_of(path, "steps", "first", 1, "command") == 5
    assert line_of(path, "steps", "second") == 2


def test_an_unreadable_file_is_refused(tmp_path):
    with pytest.raises(RefusalError, match="cannot be read"):
        load_model(tmp_path, Plan)
