"""Builds the git repositories that the demo, the soak and the benchmark compare."""

import os
import subprocess
from pathlib import Path

SHOP = {
    ".gitignore": "__pycache__/\n",
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1.0"\n',
    "shop/__init__.py": "",
    "shop/money.py": """\
def percent_of(cents, percent):
    return (cents * percent + 50) // 100
""",
    "shop/invoice.py": """\
from shop.money import percent_of


def invoice(prices):
    net = sum(prices)
    return {"net": net, "total": net + percent_of(net, 25)}
""",
    "tests/test_invoice.py": """\
from shop.invoice import invoice


def test_round_amount():
    assert invoice([400, 600])["total"] == 1250


def test_tax_is_added():
    assert invoice([250, 600])["total"] > 850
""",
}
ROUNDS_TO_EVEN = ("shop/money.py", "(cents * percent + 50) // 100", "round(cents * percent / 100)")
REORDERS_FACTORS = ("shop/money.py", "cents * percent", "percent * cents")

# Fixed, so that the same files give the same commit ids.
_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in {"NAME": "Demo", "EMAIL": "demo@example.com", "DATE": "2025-01-01T00:00:00Z"}.items()
}


def git(repo: Path, *arguments: str) -> None:
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= _IDENTITY | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", *arguments], cwd=repo, env=env, check=True, stdout=subprocess.DEVNULL)


def create(repo: Path, files: dict[str, str]) -> Path:
    """Commits `files`, and whatever the folder holds already, as `main`."""
    for name, text in files.items():
        (repo / name).parent.mkdir(parents=True, exist_ok=True)
        (repo / name).write_text(text)
    git(repo, "init", "--quiet", "--initial-branch=main")
    git(repo, "add", "--all")
    git(repo, "commit", "--message=Start")
    return repo


def edit(repo: Path, name: str, old: str, new: str) -> None:
    """Replaces the first occurrence, in the working tree."""
    content = (repo / name).read_bytes()
    if old.encode() not in content:
        raise LookupError(f"{name} does not hold {old!r}")
    (repo / name).write_bytes(content.replace(old.encode(), new.encode(), 1))


def branch(repo: Path, name: str, change: tuple[str, str, str]) -> None:
    git(repo, "checkout", "--quiet", "-b", name, "main")
    edit(repo, *change)
    git(repo, "commit", "--all", f"--message={name}")
