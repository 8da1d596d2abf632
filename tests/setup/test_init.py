import json
import subprocess

import pytest
import yaml

from realdiff.errors import RefusalError
from realdiff.setup.files import write_instructions, write_server_entry
from tests.support.sample import BREAKING_CHANGE, SILENT_CHANGE

EVERYTHING = ("init", "--ci", "github", "--hook", "--mcp")


def contents(project):
    files = [path for path in project.root.rglob("*") if path.is_file()]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files if "objects" not in path.parts}


def test_it_writes_what_was_detected_and_a_second_run_changes_nothing(library):
    detected = yaml.safe_load(library.run("detect").stdout)
    assert library.run(*EVERYTHING).stdout.count("created") == 5
    assert yaml.safe_load(library.run("detect").stdout) | {"source": "detected"} == detected
    workflow = yaml.safe_load((library.root / ".github/workflows/realdiff.yml").read_text())
    assert workflow["jobs"]["realdiff"]["steps"]
    before = contents(library)
    assert library.run(*EVERYTHING).stdout.count("kept") == 5
    assert contents(library) == before


def test_it_keeps_what_is_there(library):
    theirs = {
        ".realdiff/config.yml": "serial: true\n",
        ".github/workflows/realdiff.yml": "name: mine\n",
        ".git/hooks/pre-push": "exit 0\n",
        ".mcp.json": '{"mcpServers": {"realdiff": {"command": "mine"}}}',
    }
    library.write(theirs)
    assert "add a line" in library.run(*EVERYTHING).stdout
    assert {name: (library.root / name).read_text() for name in theirs} == theirs


@pytest.mark.parametrize(
    "text", ["{}", '{"a": 1}', '{"mcpServers": {}}', '\ufeff{\r\n\t"mcpServers": {"other": {"args": []}}\r\n}\r\n']
)
def test_the_server_joins_the_others(tmp_path, text):
    (tmp_path / ".mcp.json").write_bytes(text.encode())
    assert [write_server_entry(tmp_path).action for _ in range(2)] == ["extended", "kept"]
    before, after = json.loads(text.encode()), json.loads((tmp_path / ".mcp.json").read_bytes())
    assert after["mcpServers"].pop("realdiff") == {"command": "realdiff", "args": ["mcp"]}
    assert after == {"mcpServers": {}} | before


@pytest.mark.parametrize("text", ["", "[]", '{"mcpServers": []}', '{"x": {"mcpServers": {}}, "mcpServers": {}}'])
def test_a_list_of_servers_that_cannot_be_extended_is_left_alone(tmp_path, text):
    (tmp_path / ".mcp.json").write_text(text)
    with pytest.raises(RefusalError):
        write_server_entry(tmp_path)
    assert (tmp_path / ".mcp.json").read_text() == text


def test_the_instruction_is_appended_once(tmp_path):
    (tmp_path / "AGENTS.md").write_bytes(b"# Ours\r\nBe brief.")
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    write_instructions(tmp_path)
    text = (tmp_path / "AGENTS.md").read_bytes()
    assert text.startswith(b"# Ours\r\nBe brief.\r\n\r\n")
    assert text.count(b"run_check") == 1


def test_the_hook_stops_a_push_that_breaks_a_test(library):
    def push():
        command = ["git", "push", "origin", "change"]
        return subprocess.run(command, cwd=library.root, env=library.env, capture_output=True, text=True)

    library.git("init", "--bare", library.folder / "remote")
    library.git("remote", "add", "origin", library.folder / "remote")
    library.git("push", "origin", "main")
    library.run("init", "--hook")
    library.commit(BREAKING_CHANGE)
    refused = push()
    assert refused.returncode
    assert "test_late_books_cost_money" in refused.stdout + refused.stderr
    library.commit(SILENT_CHANGE)
    assert push().returncode == 0
