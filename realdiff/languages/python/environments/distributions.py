"""The distributions installed in some folders, read from their metadata on disk."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Distribution:
    version: str
    metadata_folder: Path

    def read(self, name: str) -> str:
        try:
            return (self.metadata_folder / name).read_text("utf-8", errors="replace")
        except OSError:
            return ""


def canonical_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def installed_in(folders: Iterable[str | Path]) -> dict[str, Distribution]:
    """By canonical name. As on sys.path, an earlier folder hides a later one."""
    found: dict[str, Distribution] = {}
    for folder in folders:
        try:
            entries = sorted(os.listdir(folder))
        except OSError:
            continue
        for entry in entries:
            if entry.endswith((".dist-info", ".egg-info")):
                name, _, rest = entry.rpartition(".")[0].partition("-")
                path = Path(folder, entry)
                found.setdefault(canonical_name(name), Distribution(rest.partition("-")[0] or _egg_version(path), path))
    return found


def _egg_version(folder: Path) -> str:
    match = re.search(r"^Version: (\S+)", Distribution("", folder).read("PKG-INFO"), re.MULTILINE)
    return match[1] if match else ""
