"""Starts the tracer in every interpreter that a test command launches, then hands over to the user's own hook."""

import importlib
import os
import sys


def _start() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    if hasattr(sys, "monitoring") and os.environ.get("REALDIFF_PLAN"):
        importlib.import_module("realdiff_tracer.session").start(os.environ["REALDIFF_PLAN"])
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]
    ours = sys.modules.pop("sitecustomize")
    try:
        importlib.import_module("sitecustomize")
    except ImportError as error:
        if error.name != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", ours)


_start()
