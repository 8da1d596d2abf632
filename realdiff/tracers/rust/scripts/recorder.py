"""Cargo's runner while the tests are built. It notes how a program would have been started, and does not start it."""

import json
import os
import sys

if __name__ == "__main__":
    with open(sys.argv[1], "a") as notes:
        notes.write(json.dumps({"command": sys.argv[2:], "cwd": os.getcwd(), "env": dict(os.environ)}) + "\n")
