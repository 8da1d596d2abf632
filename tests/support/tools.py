"""A missing toolchain skips its tests for a user, and fails them in CI."""

import os
import shutil

import pytest


def missing(what: str):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"needs {what}")


def require(*programs: str) -> None:
    for program in programs:
        if not shutil.which(program):
            missing(program)
