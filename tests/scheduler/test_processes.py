import os
import shutil
import signal
import subprocess
import sys
from functools import partial

import anyio
import psutil
import pytest

from realdiff.errors import ToolError
from realdiff.scheduler import warden
from realdiff.scheduler.memory import PeakMemory
from realdiff.scheduler.processes import capture, run_process, tail

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can adopt orphans")

# A daemon that ignores TERM, in a session of its own, with no environment and no living parent.
ESCAPE = """
import os, signal, sys, time
if os.fork() == 0:
    os.setsid()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if os.fork() == 0:
        os.execve("/bin/sh", ["sh", "-c", "echo $$ > new; /bin/mv new pid; exec /bin/sleep 120"], {})
    os._exit(0)
while not os.path.exists("pid"):
    time.sleep(0.01)
time.sleep(float(sys.argv[1]))
"""
RECORD_PID = "echo $$ > new; mv new pid"


def run(folder, *command, env=os.environ):
    return run_process(command, cwd=folder, env=env, log=folder / "log")


async def eventually(condition):
    with anyio.fail_after(30):
        while not condition():
            await anyio.sleep(0.01)


def has_ended(folder):
    try:
        return psutil.Process(int((folder / "pid").read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def cancel_once_started(folder, start):
    async with anyio.create_task_group() as group:
        group.start_soon(start)
        await eventually((folder / "pid").exists)
        group.cancel_scope.cancel()


@pytest.mark.asyncio
async def test_output_is_appended_to_the_log_and_input_is_empty(tmp_path):
    (tmp_path / "log").write_text("before\n")
    assert await run(tmp_path, "sh", "-c", "cat; echo out; echo err >&2; exit 7") == 7
    assert tail(tmp_path / "log") == "before\nout\nerr"
    assert tail(tmp_path / "log", 1) == "err"
    assert tail(tmp_path / "absent") == ""


@pytest.mark.asyncio
async def test_the_environment_is_exactly_the_one_given(tmp_path):
    env = {f"V{number}": "é" * 20_000 for number in range(4)}
    assert await run(tmp_path, shutil.which("env"), env=env) == 0
    assert (tmp_path / "log").read_text().splitlines() == [f"{name}={value}" for name, value in env.items()]


@pytest.mark.asyncio
@pytest.mark.parametrize("name", ["PIPE", "INT", "TERM", "KILL"])
async def test_signals_have_their_default_effect(tmp_path, name):
    assert await run(tmp_path, "sh", "-c", f"kill -{name} $$") == -signal.Signals[f"SIG{name}"]


@pytest.mark.asyncio
async def test_a_missing_program_is_named(tmp_path):
    assert await run(tmp_path, "no-such-program") == 127
    assert "no-such-program" in tail(tmp_path / "log")
    assert (await capture(["no-such-program"], cwd=tmp_path, env=os.environ)).returncode == 127


@pytest.mark.asyncio
async def test_a_log_that_cannot_be_written_is_explained(tmp_path):
    (tmp_path / "log").mkdir()
    with pytest.raises(ToolError, match="Cannot write"):
        await run(tmp_path, "true")


@linux_only
@pytest.mark.asyncio
async def test_a_daemon_ends_with_the_command(tmp_path):
    assert await run(tmp_path, sys.executable, "-c", ESCAPE, "0") == 0
    assert has_ended(tmp_path)


@linux_only
@pytest.mark.asyncio
async def test_a_daemon_ends_on_cancellation(tmp_path):
    await cancel_once_started(tmp_path, partial(run, tmp_path, sys.executable, "-c", ESCAPE, "120"))
    assert has_ended(tmp_path)


@linux_only
@pytest.mark.asyncio
async def test_a_daemon_ends_when_realdiff_is_killed(tmp_path):
    script = (
        "import asyncio, pathlib, sys; from realdiff.scheduler.processes import run_process;"
        "here = pathlib.Path(sys.argv[1]); asyncio.run(run_process(sys.argv[2:], cwd=here, env={}, log=here / 'log'))"
    )
    with subprocess.Popen([sys.executable, "-c", script, tmp_path, sys.executable, "-c", ESCAPE, "120"]) as owner:
        try:
            await eventually((tmp_path / "pid").exists)
            assert not has_ended(tmp_path)
        finally:
            owner.kill()
    await eventually(lambda: has_ended(tmp_path))


@pytest.mark.asyncio
async def test_a_background_job_ends_where_orphans_cannot_be_adopted(tmp_path, monkeypatch):
    without_adoption = "import realdiff.scheduler.warden as w; w.adopt_orphans = lambda: False; w.main()"
    monkeypatch.setattr("realdiff.scheduler.processes._WARDEN", (sys.executable, "-c", without_adoption))
    assert await run(tmp_path, "sh", "-c", "sleep 120 & echo $! > pid") == 0
    assert has_ended(tmp_path)


@pytest.mark.skipif(not os.path.exists("/bin/ps"), reason="needs ps")
def test_ps_can_stand_in_for_proc():
    assert (os.getpid(), os.getppid(), os.getsid(0)) in warden.processes_from_ps()


@pytest.mark.asyncio
async def test_a_command_ends_if_its_warden_is_killed(tmp_path):
    async def kill_warden():
        await eventually((tmp_path / "pid").exists)
        psutil.Process(int((tmp_path / "pid").read_text())).parent().kill()

    async with anyio.create_task_group() as group:
        group.start_soon(kill_warden)
        assert await run(tmp_path, "sh", "-c", f"sleep 0.2; {RECORD_PID}; exec sleep 120") == -signal.SIGKILL
    await eventually(lambda: has_ended(tmp_path))


@pytest.mark.asyncio
async def test_capture_moves_more_than_a_pipe_holds(tmp_path):
    data = os.urandom(1 << 20)
    result = await capture(["sh", "-c", "cat; echo done >&2"], cwd=tmp_path, env=os.environ, stdin=data)
    assert (result.returncode, result.stdout, result.stderr) == (0, data, b"done\n")
    assert (await capture(["true"], cwd=tmp_path, env=os.environ, stdin=data)).returncode == 0


@pytest.mark.asyncio
async def test_capture_kills_its_group_on_cancellation(tmp_path):
    command = ["sh", "-c", "sleep 120 & echo $! > new; mv new pid; wait"]
    await cancel_once_started(tmp_path, partial(capture, command, cwd=tmp_path, env=os.environ))
    await eventually(lambda: has_ended(tmp_path))


@pytest.mark.asyncio
async def test_peak_memory_adds_up_the_tree(tmp_path):
    memory = PeakMemory()
    assert memory.mib > 1
    hold = "import time; ballast = b'x' * (80 << 20); time.sleep(120)"
    async with anyio.create_task_group() as group:
        group.start_soon(memory.watch)
        for _ in range(2):
            group.start_soon(run, tmp_path, sys.executable, "-c", hold)
        await eventually(lambda: memory.mib > 160)
        group.cancel_scope.cancel()
