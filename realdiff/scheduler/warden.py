"""Runs one command, and ends all its descendants when it exits or when realdiff goes away.

A script, started with `python -I -S` once per command, so it imports as little as it can.

stdin   the marshalled (command, cwd, env); after that, end of file means "stop", even if the owner was killed
stdout  two lines: the command's pid, then its exit status once the whole tree has ended
stderr  the log, which the command inherits
"""

import marshal
import os
import select
import signal
import sys
import time

GRACE_SECONDS = 0.7
KILL_SECONDS = 1.0
CENSUS_SECONDS = 0.5
PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> bool:
    """Makes this process the parent of every descendant that loses its own, where the system allows it."""
    if not os.path.exists("/proc/self/stat"):
        return False
    try:
        import ctypes

        arguments = map(ctypes.c_ulong, (1, 0, 0, 0))
        return bool(ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *arguments) == 0)
    except (ImportError, AttributeError, OSError):
        return False


def start(command: list[str], cwd: str, env: dict[str, str]) -> int:
    if pid := os.fork():
        return pid
    subject = cwd
    try:
        os.setsid()
        signal.set_wakeup_fd(-1)
        for number in range(1, signal.NSIG):
            if signal.getsignal(number) not in (signal.SIG_DFL, None):
                signal.signal(number, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        os.chdir(cwd)
        subject = command[0]
        os.execvpe(command[0], command, env)
    except (OSError, ValueError) as error:
        os.write(2, os.fsencode(f"realdiff: cannot run {subject}: {getattr(error, 'strerror', error)}\n"))
        os._exit(126 if isinstance(error, PermissionError) else 127)
    finally:
        os._exit(127)


def living_processes() -> list[tuple[int, int, int]]:
    """Every process that is not a zombie, as (pid, parent, session)."""
    return processes_from_proc() if os.path.exists("/proc/self/stat") else processes_from_ps()


def processes_from_proc() -> list[tuple[int, int, int]]:
    processes = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{name}/stat", "rb") as file:
                fields = file.read().rpartition(b")")[2].split()
            state, parent, session, threads = fields[0], int(fields[1]), int(fields[3]), int(fields[17])
        except (OSError, IndexError):
            continue
        if state != b"Z" or threads > 1:  # A process whose first thread has exited also shows as a zombie.
            processes.append((int(name), parent, session))
    return processes


def processes_from_ps() -> list[tuple[int, int, int]]:
    processes = []
    with os.popen("/bin/ps -A -o pid= -o ppid= -o state=") as listing:
        rows = [line.split() for line in listing]
    for row in rows:
        try:
            if not row[2].startswith("Z"):
                processes.append((int(row[0]), int(row[1]), os.getsid(int(row[0]))))
        except (OSError, IndexError):
            continue
    return processes


class Tree:
    """The command and everything that it started."""

    def __init__(self, leader: int, adopts_orphans: bool) -> None:
        self.leader = leader
        self.adopts_orphans = adopts_orphans
        self.status: int | None = None
        self.members = {leader}

    def reap(self) -> bool:
        """Collects the children that have exited, and says whether any is left."""
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == self.leader:
                    self.status = os.waitstatus_to_exitcode(ended[1])
        except ChildProcessError:
            return False
        return True

    def take_census(self) -> None:
        """Without adoption, an orphan is recognised by its session, or from the previous census."""
        children: dict[int, list[int]] = {}
        found = []
        for pid, parent, session in living_processes():
            children.setdefault(parent, []).append(pid)
            if pid in self.members or session == self.leader or (self.adopts_orphans and parent == os.getpid()):
                found.append(pid)
        for pid in found:
            found += children.pop(pid, [])
        self.members = set(found)

    def is_alive(self) -> bool:
        has_children = self.reap()
        if self.adopts_orphans and not has_children:
            return False
        self.take_census()
        return has_children or bool(self.members)

    def send(self, number: int) -> None:
        for pid in self.members:
            try:
                os.kill(pid, number)
            except OSError:
                continue

    def end(self) -> None:
        if not self.is_alive():
            return
        self.send(signal.SIGTERM)
        began = time.monotonic()
        while self.is_alive():
            waited = time.monotonic() - began
            if waited > GRACE_SECONDS:
                self.send(signal.SIGKILL)
            if waited > GRACE_SECONDS + KILL_SECONDS:
                say(2, f"realdiff: these processes did not end when killed: {sorted(self.members)}")
                return
            time.sleep(0.01)


def say(descriptor: int, line: object) -> None:
    try:
        os.write(descriptor, f"{line}\n".encode())
    except OSError:
        return  # The owner is gone, or the disk is full: the tree must be ended all the same.


def listen_for_signals() -> int:
    """Returns a pipe that receives the number of each signal."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    return reader


def wait_for_exit_or_stop(tree: Tree, signals: int) -> None:
    while tree.status is None:
        ready = select.select([0, signals], [], [], None if tree.adopts_orphans else CENSUS_SECONDS)[0]
        if 0 in ready:
            return
        if not ready:
            tree.take_census()
        elif set(os.read(signals, 512)) != {signal.SIGCHLD}:
            return
        tree.reap()


def main() -> None:
    try:
        command, cwd, env = marshal.load(sys.stdin.buffer)
    except EOFError:
        return
    signals = listen_for_signals()
    adopts_orphans = adopt_orphans()
    tree = Tree(start(command, cwd, env), adopts_orphans)
    try:
        say(1, tree.leader)
        wait_for_exit_or_stop(tree, signals)
    finally:
        tree.end()
    say(1, -signal.SIGKILL if tree.status is None else tree.status)


if __name__ == "__main__":
    main()
    os._exit(0)  # Nothing is buffered, and the owner is waiting.
