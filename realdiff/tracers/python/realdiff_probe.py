"""Serves one side of a probe. realdiff runs this file with the subject's interpreter."""

import importlib
import sys

if __name__ == "__main__":
    server = importlib.import_module("realdiff_tracer.probing.server")
    del sys.path[0]
    server.serve(sys.argv.pop())
