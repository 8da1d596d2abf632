"""The peak memory of this process and its descendants."""

import resource
import sys
from contextlib import suppress

import anyio

_SAMPLE_SECONDS = 0.5
_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class PeakMemory:
    def __init__(self) -> None:
        self._peak_bytes = 0

    async def watch(self) -> None:
        """Samples until it is cancelled."""
        while True:
            await anyio.sleep(_SAMPLE_SECONDS)
            self._peak_bytes = max(self._peak_bytes, await anyio.to_thread.run_sync(_resident_bytes))

    @property
    def mib(self) -> float:
        """Samples miss short peaks, so the largest single process that the kernel saw is the floor."""
        largest = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return max(self._peak_bytes, largest * _MAXRSS_UNIT) / 2**20


def _resident_bytes() -> int:
    import psutil

    total = 0
    with suppress(psutil.Error, OSError):
        this = psutil.Process()
        for process in (this, *this.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total
