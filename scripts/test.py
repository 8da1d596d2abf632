"""Installs what the tests need into .venv, and runs them. Arguments go to pytest."""

import os
import sys

from bootstrap import ROOT, installed_python

if __name__ == "__main__":
    python = installed_python("[dev]")
    os.chdir(ROOT)
    os.execv(python, [python, "-m", "pytest", "-q", "--numprocesses=auto", "--maxprocesses=8", *sys.argv[1:]])
