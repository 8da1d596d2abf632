"""The commands of a Rust project whose settings name none."""

import re

from realdiff.languages.detection.paths import Read


def commands(marker: str, files: set[str], read: Read) -> tuple[str | None, str]:
    """Where a workspace's root is a package too, `cargo test` alone would leave out the other members."""
    manifest = (read(marker) or b"").decode("utf-8-sig", errors="replace")
    tables = set(re.findall(r"^\s*\[(\w+)", manifest, re.MULTILINE))
    is_partial = {"package", "workspace"} <= tables and "default-members" not in manifest
    return None, "cargo test --workspace" if is_partial else "cargo test"
