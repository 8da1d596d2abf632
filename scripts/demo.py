"""Builds a small repository in .demo, makes a harmless-looking edit, and shows what realdiff finds."""

import os
import shutil
import subprocess
import sys

import repositories
from bootstrap import ROOT, installed_python


def main() -> int:
    realdiff = installed_python().with_name("realdiff")
    repo = ROOT / ".demo"
    shutil.rmtree(repo, ignore_errors=True)
    repositories.create(repo, repositories.SHOP)
    repositories.edit(repo, *repositories.ROUNDS_TO_EVEN)
    name, old, new = repositories.ROUNDS_TO_EVEN
    print(f"The tests pass before and after this edit to {name}:\n\n- {old}\n+ {new}\n\n$ realdiff", flush=True)
    status = subprocess.run([realdiff], cwd=repo).returncode
    if status != 1:
        print(f"\nThe demo should end with a finding (exit 1), and it ended with exit {status}.", file=sys.stderr)
        return 1
    print(f"\nTry more: cd {os.path.relpath(repo)} && {os.path.relpath(realdiff, repo)} show 1")
    return 0


if __name__ == "__main__":
    sys.exit(main())
