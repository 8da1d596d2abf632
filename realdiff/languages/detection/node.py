"""The commands of a Node project whose settings name none."""

from realdiff.languages.detection.paths import Read


def commands(marker: str, files: set[str], read: Read) -> tuple[str | None, str]:
    manager = "pnpm" if "pnpm-lock.yaml" in files else "yarn" if "yarn.lock" in files else "npm"
    return None, f"{manager} test"
