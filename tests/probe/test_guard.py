"""The effect guard, against files and a loopback server of this test's own."""

import socket

import pytest

from tests.probe.support import ProbedProject

EFFECTS = {
    "writes": ("open(KEPT, 'w').close()", "writes to"),
    "swallows": ("with contextlib.suppress(BaseException): os.remove(KEPT)", "writes to"),
    "removes_tree": ("shutil.rmtree(FOLDER)", "writes to"),
    "follows_link": ("os.symlink(KEPT, 'link'); open('link', 'w').close()", "writes to"),
    "writes_by_folder": ("os.open('new', os.O_CREAT, dir_fd=os.open(FOLDER, os.O_RDONLY))", "writes to"),
    "writes_in_checkout": ("open('pyproject.toml', 'a').close()", "writes to <root>/pyproject.toml"),
    "opens_database": ("sqlite3.connect(FOLDER + '/data.db')", "writes to"),
    "connects": ("socket.create_connection(('127.0.0.1', PORT)).close()", "opens a socket"),
    "starts_process": ("subprocess.run(['touch', FOLDER + '/new'])", "starts a process"),
    "uses_thread": ("(job := threading.Thread(target=os.remove, args=[KEPT])).start(); job.join()", "writes to"),
}
IMPORTS = "import contextlib, os, shutil, socket, sqlite3, subprocess, threading\n"


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    (folder / "kept").write_text("precious")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        head = f"{IMPORTS}FOLDER, KEPT, PORT = {str(folder)!r}, {str(folder / 'kept')!r}, {server.getsockname()[1]}\n"
        files = {
            f"{name}.py": f"{head}def f():\n    {effect}\n    return <<1|2>>\n" for name, (effect, _) in EFFECTS.items()
        }
        files["on_import.py"] = f"{head}os.remove(KEPT)\ndef f():\n    return <<1|2>>\n"
        project = ProbedProject(tmp_path_factory.mktemp("guard")).sides(files)
        yield folder, server, project, project.probe("--max-examples", 5)


@pytest.mark.parametrize("name", [*EFFECTS, "on_import"])
def test_the_call_is_stopped_and_the_target_is_inconclusive(world, name):
    (target,) = (each for each in world[3].findings["probe"]["targets"] if each["filePath"] == f"{name}.py")
    assert target["status"] == "inconclusive"
    assert EFFECTS.get(name, ("", "when it is imported"))[1] in target["reason"]
    assert "--allow-effects" in target["remedy"]


def test_nothing_was_touched_and_there_is_no_verdict(world):
    folder, server, _, run = world
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"kept": "precious"}
    with pytest.raises(BlockingIOError):
        server.accept()
    assert (run.exit_code, run.findings["classification"], run.findings["isCleanResult"]) == (3, "incomparable", False)


def test_effects_can_be_allowed(world):
    _, server, project, _ = world
    run = project.probe("--target", "connects::f", "--allow-effects")
    assert run.exit_code == 1, run
    server.accept()[0].close()
