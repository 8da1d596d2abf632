"""Child processes that never outlive their caller."""

import marshal
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import anyio
from anyio.abc import ByteReceiveStream, ByteSendStream, Process

from realdiff.errors import ToolError
from realdiff.files import write_error

_WARDEN = (sys.executable, "-I", "-S", str(Path(__file__).with_name("warden.py")))
_PATIENCE_SECONDS = 3
_TAIL_BYTES = 64 * 1024


async def run_process(command: Sequence[str], *, cwd: Path, env: Mapping[str, str], log: Path) -> int:
    """Runs a command with its output appended to `log`. Returns its exit status, negative for a signal.

    Its whole tree has ended when this returns or is cancelled, and also ends if this process is killed.
    """
    # Not as the warden's own environment, to which Python would add a locale.
    request = marshal.dumps(
        ([os.fspath(word) for word in command], str(cwd), {name: os.fspath(value) for name, value in env.items()})
    )
    warden = await _start_warden(log)
    assert warden.stdin
    assert warden.stdout
    reply = bytearray()
    try:
        await _send(warden.stdin, request)
        await _drain(warden.stdout, reply)
    finally:
        with anyio.move_on_after(_PATIENCE_SECONDS, shield=True):
            await warden.stdin.aclose()
            await _drain(warden.stdout, reply)
            await warden.wait()
        numbers = [int(line) for line in reply.split()]
        if len(numbers) == 1:  # The warden was killed before it could end the command.
            _kill_group(numbers[0])
        await _close(warden)
    if len(numbers) == 2:
        return numbers[1]
    if numbers:
        return -signal.SIGKILL
    raise ToolError(f"Could not start {command[0]}:\n{tail(log)}", "Check the machine's free memory and process limit.")


async def _start_warden(log: Path) -> Process:
    await anyio.lowlevel.checkpoint_if_cancelled()
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(log, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600)
    except OSError as error:
        raise write_error(log, error) from error
    try:
        with anyio.CancelScope(shield=True):
            warden = await anyio.open_process(_WARDEN, stderr=descriptor, start_new_session=True)
    except OSError as error:
        raise _start_error(sys.executable, error) from error
    finally:
        os.close(descriptor)
    return warden


async def capture(
    command: Sequence[str], *, cwd: Path, env: Mapping[str, str], stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    """Runs a short helper of our own. As in a shell, a missing program gives 127 and a forbidden one 126."""
    await anyio.lowlevel.checkpoint_if_cancelled()
    try:
        with anyio.CancelScope(shield=True):
            source = subprocess.PIPE if stdin else subprocess.DEVNULL
            process = await anyio.open_process(command, stdin=source, cwd=cwd, env=env, start_new_session=True)
    except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
        message = os.fsencode(f"cannot run {error.filename}: {error.strerror}\n")
        return subprocess.CompletedProcess(command, 126 if isinstance(error, PermissionError) else 127, b"", message)
    except OSError as error:
        raise _start_error(command[0], error) from error
    assert process.stdout
    assert process.stderr
    output, errors = bytearray(), bytearray()
    try:
        async with anyio.create_task_group() as group:
            group.start_soon(_drain, process.stdout, output)
            group.start_soon(_drain, process.stderr, errors)
            if process.stdin:
                await _send(process.stdin, stdin)
                await process.stdin.aclose()
        status = await process.wait()
    except BaseException:
        _kill_group(process.pid)
        raise
    finally:
        await _close(process)
    return subprocess.CompletedProcess(command, status, bytes(output), bytes(errors))


def tail(log: Path, lines: int = 30) -> str:
    """The end of a log, for an error message. A missing log is empty."""
    try:
        with log.open("rb") as stream:
            stream.seek(max(0, stream.seek(0, os.SEEK_END) - _TAIL_BYTES))
            text = stream.read().decode(errors="replace")
    except OSError:
        return ""
    return "\n".join(text.rstrip().splitlines()[-lines:]) if lines > 0 else ""


def _start_error(program: str, error: OSError) -> ToolError:
    return ToolError(
        f"Could not start {program}: {error.strerror}.",
        "Check that it runs on this machine, and the limits on processes and open files (ulimit -a).",
    )


async def _send(stream: ByteSendStream, data: bytes) -> None:
    # A process that stops reading explains itself by its exit status.
    with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError, ConnectionError):
        await stream.send(data)


async def _drain(stream: ByteReceiveStream, into: bytearray) -> None:
    async for chunk in stream:
        into += chunk


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


async def _close(process: Process) -> None:
    with anyio.move_on_after(_PATIENCE_SECONDS, shield=True):
        await process.aclose()
