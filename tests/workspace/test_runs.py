import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest

from realdiff.errors import RefusalError, ToolError
from realdiff.workspace.control import Cleanup, cancel_run, cleanup, list_runs
from realdiff.workspace.runs import Workspace

OWNER = """
import pathlib, sys, time
from realdiff.workspace.runs import Workspace
with Workspace.create(pathlib.Path("/repo"), sys.argv[1], None, False, None) as workspace:
    (workspace.traces / "trace").write_text("12345")
    workspace.set_stage("tracing")
    print(workspace.folder, flush=True)
    time.sleep(120)
"""


@pytest.fixture(autouse=True)
def private_machine(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("REALDIFF_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))


@pytest.fixture
def start_owner(tmp_path):
    """Starts a run in another process, with another TMPDIR."""
    owners = []

    def start(run_id):
        env = {**os.environ, "TMPDIR": str(tmp_path)}
        owners.append(subprocess.Popen([sys.executable, "-c", OWNER, run_id], env=env, stdout=subprocess.PIPE))
        with owners[-1].stdout as output:
            return owners[-1], Path(output.readline().decode().strip())

    yield start
    for owner in owners:
        owner.kill()
        owner.wait()


def create(run_id=None, work=None, keep=False, keep_traces=None, repo=Path("/repo")):
    return Workspace.create(repo, run_id, work, keep, keep_traces)


@pytest.mark.parametrize("cache", ["cache", "file/unwritable"])
def test_a_run_is_private_and_leaves_nothing(tmp_path, monkeypatch, cache):
    (tmp_path / "file").touch()
    monkeypatch.setenv("REALDIFF_CACHE_HOME", str(tmp_path / cache))
    with create() as workspace:
        (workspace.trees / "code").write_text("x")
        assert workspace.folder.stat().st_mode & 0o777 == 0o700
        assert [(run.run_id, run.state) for run in list_runs()] == [(workspace.run_id, "running")]
    assert list_runs() == []
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and path.stat().st_size]


def test_a_chosen_work_folder_keeps_its_own_files(tmp_path):
    work = tmp_path / "work"
    work.mkdir()
    (work / "mine").touch()
    with create(work=work, repo=tmp_path) as workspace:
        assert workspace.folder.parent == work
        assert (workspace.folder / ".gitignore").read_text() == "*\n"
    assert os.listdir(work) == ["mine"]


def test_unusable_folders_are_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ToolError, match="Cannot write"):
        create(work=tmp_path / "file/work")
    (tmp_path / f"tmp/realdiff-{os.getuid()}").symlink_to(tmp_path)
    with pytest.raises(ToolError, match="symlink"):
        create()
    assert list_runs() == []


def test_what_is_kept_lasts_until_it_expires_or_is_cleaned_up(monkeypatch):
    with create("both", keep=True, keep_traces=timedelta(hours=1)) as both:
        (both.folder / "log").touch()
        (both.trees / "code").write_text("123")
    with create("traces", keep_traces=timedelta(hours=1)) as traces:
        pass
    assert [run.state for run in list_runs()] == ["kept", "kept"]
    assert (sorted(os.listdir(both.folder)), os.listdir(traces.folder)) == (["t", "traces"], ["traces"])
    tomorrow = time.time() + 86400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    create().close()
    assert (os.listdir(both.folder), traces.folder.exists()) == (["t"], False)
    assert cleanup() == Cleanup(["both"], 3)
    assert not both.folder.exists()


@pytest.mark.parametrize("run_id", ["", "../up", "-x", "a b", "x" * 65, "a\n"])
def test_bad_run_ids(run_id):
    with pytest.raises(RefusalError, match="cannot be a run id"):
        create(run_id)


def test_a_live_run_is_spared_and_a_killed_one_swept(start_owner):
    owner, folder = start_owner("job")
    with pytest.raises(RefusalError, match="already running"):
        create("job")
    assert cleanup() == Cleanup([], 0)
    assert [(run.state, run.stage, run.pid) for run in list_runs()] == [("running", "tracing", owner.pid)]
    owner.kill()
    owner.wait()
    assert [(run.state, run.folder.exists()) for run in list_runs()] == [("abandoned", True)]
    with pytest.raises(RefusalError, match="No run named job"):
        cancel_run("job")
    with create("job"):
        assert not folder.exists()


def test_cancelling(start_owner):
    (one, _), (two, _) = start_owner("one"), start_owner("two")
    with pytest.raises(RefusalError, match="one, two"):
        cancel_run(None)
    assert cancel_run("two").pid == two.pid
    assert (two.wait(30), one.poll()) == (-signal.SIGTERM, None)
    assert cancel_run(None).run_id == "one"
    assert cleanup() == Cleanup(["one", "two"], 10)


def test_a_damaged_record_is_dropped(tmp_path):
    create().close()
    (tmp_path / "cache/runs/deadbeef.run").write_text('{"run_id": "torn"}\n{"fol')
    assert list_runs() == []
    assert os.listdir(tmp_path / "cache/runs") == ["lock"]


def test_simultaneous_runs_never_sweep_each_other():
    def survives(_):
        with create() as workspace:
            cleanup()
            return workspace.traces.is_dir()

    with ThreadPoolExecutor(6) as threads:
        assert all(threads.map(survives, range(60)))
    assert list_runs() == []
