"""The interpreter and packages that each side's tests run with."""

from realdiff.languages.python.environments.changes import ChangedPackages, changed_packages
from realdiff.languages.python.environments.choice import choose_interpreter
from realdiff.languages.python.environments.environment import Environment, prepare_environment
from realdiff.languages.python.environments.interpreter import Interpreter
from realdiff.languages.python.environments.package import SITE_FOLDER, build_package

__all__ = [
    "SITE_FOLDER",
    "ChangedPackages",
    "Environment",
    "Interpreter",
    "build_package",
    "changed_packages",
    "choose_interpreter",
    "prepare_environment",
]
