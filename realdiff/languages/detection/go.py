"""The commands of a Go project whose settings name none."""

from realdiff.languages.detection.paths import Read


def commands(marker: str, files: set[str], read: Read) -> tuple[str | None, str]:
    return None, "go test ./..."
