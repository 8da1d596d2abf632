"""How many cores this process may really use."""

import math
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath


def usable_cores() -> int:
    """The cores that this process may run on, or fewer where a container has a CPU quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min([allowed, *cgroup_quotas(Path("/proc/self/cgroup"), Path("/sys/fs/cgroup"))]))


def cgroup_quotas(membership: Path, mount: Path) -> Iterator[int]:
    """The quota, in whole cores, of each control group that holds this process: a parent's limit binds too."""
    try:
        lines = membership.read_text(errors="replace").splitlines()
    except OSError:
        return
    for line in lines:
        controllers, _, name = line.partition(":")[2].partition(":")
        if controllers and "cpu" not in controllers.split(","):
            continue
        group = PurePosixPath(name.lstrip("/"))
        files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        for level in (group, *group.parents):
            try:
                text = " ".join((mount / controllers / level / file).read_text() for file in files)
                quota, period = map(int, text.split())
            except (OSError, ValueError):  # Not mounted here, or "max".
                continue
            if quota > 0 and period > 0:
                yield math.ceil(quota / period)
