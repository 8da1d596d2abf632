"""Runs uv, apart from the user's own environment and temporary folder."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from realdiff.errors import BuildError, ToolError
from realdiff.files import remove_tree, write_error
from realdiff.scheduler.processes import run_process, tail
from realdiff.workspace.store import store_folder

# These would point uv, or a build that it starts, at the user's environment or checkout.
_MISLEADING = frozenset(
    {"VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX", "CARGO_TARGET_DIR"}
    | {"UV_PYTHON", "UV_SYSTEM_PYTHON", "UV_MANAGED_PYTHON", "UV_PROJECT", "UV_PROJECT_ENVIRONMENT", "UV_WORKING_DIR"}
    | {"UV_REQUIRE_HASHES", "UV_VENV_SEED", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"}
)
_PIP_EQUIVALENTS = {
    "PIP_INDEX_URL": "UV_INDEX_URL",
    "PIP_EXTRA_INDEX_URL": "UV_EXTRA_INDEX_URL",
    "PIP_CERT": "SSL_CERT_FILE",
}
_RESOLUTION_VARIABLE = re.compile(r"(UV|PIP)_.*(INDEX|INDEX_URL|FIND_LINKS|CONSTRAINT|OVERRIDE|NEWER|RESOLUTION)")


def resolution_settings(env: Mapping[str, str]) -> list[tuple[str, str]]:
    """The variables that decide which versions uv picks."""
    return sorted((name, value) for name, value in env.items() if _RESOLUTION_VARIABLE.fullmatch(name))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    try:
        store_folder().mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="scratch-", dir=store_folder()))
    except OSError as error:
        raise write_error(store_folder(), error) from error
    try:
        yield folder
    finally:
        remove_tree(folder)


async def run_uv(arguments: Sequence[str | Path], env: Mapping[str, str], log: Path, failure: str, remedy: str) -> None:
    """Raises BuildError with `failure`, the end of uv's output, and `remedy`."""
    from uv import find_uv_bin

    try:
        command = [find_uv_bin(), "--color=never", "--no-progress", *map(str, arguments)]
    except FileNotFoundError:
        raise ToolError("The uv program that comes with realdiff is missing.", "Install realdiff again.") from None
    variables = {uv_name: env[pip_name] for pip_name, uv_name in _PIP_EQUIVALENTS.items() if env.get(pip_name)}
    variables |= {name: value for name, value in env.items() if name not in _MISLEADING}
    if variables.get("UV_NO_INDEX", "").lower() in ("1", "true") and arguments[0] != "venv":
        command.append("--no-index")
    if variables.get("UV_CACHE_DIR"):
        variables["UV_CACHE_DIR"] = os.path.abspath(variables["UV_CACHE_DIR"])
    with scratch_folder() as scratch:
        variables |= {"TMPDIR": str(scratch), "UV_PYTHON_DOWNLOADS": "never"}
        if await run_process(command, cwd=scratch, env=variables, log=log):
            raise BuildError(f"{failure}\n{tail(log)}", remedy)
