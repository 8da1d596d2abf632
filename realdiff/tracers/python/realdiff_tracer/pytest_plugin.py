"""Ties pytest's tests to the trace, and makes every run of a suite take the same course. PYTEST_DONT_REWRITE"""

import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from . import session as tracer
from .selection import Test

Wrapper = Generator[None, Any]
_HYPOTHESIS_AND_SHUFFLING_SEEDS = {"hypothesis_seed": "1", "randomly_seed": 1, "random_order_seed": "1"}
# Stopping early loses evidence; workers and coverage cost time that the comparison budgets itself.
_OVERRIDES = {
    "maxfail": 0,
    "stepwise": False,
    "continue_on_collection_errors": True,
    "numprocesses": 0,
    "dist": "no",
    "tx": [],
    "no_cov": True,
    "basetemp": None,
    "tbstyle": "no",
}


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Wrapper:
    session = tracer.current
    if session is None or not session.become_runner():
        yield
        return
    # A pytest that a test starts may not have the tracer on its path.
    others = [name for name in os.environ.pop("PYTEST_PLUGINS", "").split(",") if name and name != __name__]
    if others:
        os.environ["PYTEST_PLUGINS"] = ",".join(others)
    early_config.known_args_namespace.no_cov = True
    early_config.pluginmanager.register(Runner(session), "realdiff-runner")
    outcome = yield
    if outcome.excinfo:
        error = outcome.excinfo[1]
        session.end_loading(_describe(error.__cause__ or error))
        session.finish()


def _describe(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}"
    except Exception:
        return type(error).__name__


class Runner:
    def __init__(self, session: tracer.Session) -> None:
        self.session, self.plan = session, session.plan
        self.tests: dict[int, Test] = {}
        self.result, self.message = "passed", ""
        self.folders: set[str] | None = None
        if self.plan.only_files is not None:
            self.folders = {str(parent) for file in self.plan.only_files for parent in Path(file).parents}

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Wrapper:
        for name, value in _OVERRIDES.items():
            if hasattr(config.option, name):
                setattr(config.option, name, value)
        for name, seed in _HYPOTHESIS_AND_SHUFFLING_SEEDS.items():
            if str(getattr(config.option, name, "")).startswith(("None", "default")):
                setattr(config.option, name, seed)
        yield

    def _relative(self, path: object) -> str:
        return self.session.scope.relative(str(path)) or ""

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        file = self._relative(collection_path)
        if not file or collection_path.name == "__init__.py":
            return None
        if self.folders is not None and file not in self.folders and file not in (self.plan.only_files or ()):
            return True
        return True if file in self.plan.skip_files else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makemodule(self, module_path: Path) -> None:
        self.plan.harness.add(self._relative(module_path))

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        if report.when == "collect":
            error = call.excinfo.value
            self.session.could_not_load(self._relative(node.path) or report.nodeid, _describe(error.__cause__ or error))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Wrapper:
        yield
        chosen = self.session.choose(item.nodeid for item in items)
        self.tests = {id(item): test for item, test in zip(items, chosen, strict=True) if test}
        items[:] = [item for item in items if id(item) in self.tests]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        test = self.tests.get(id(item))
        if test is None:
            yield
            return
        self.result, self.message = "passed", ""
        file = self._relative(item.path)
        self.session.begin(test, file)
        outcome = yield
        if not outcome.excinfo:
            parameters = getattr(getattr(item, "callspec", None), "params", None)
            about = self.session.about(file, _function_of(item), getattr(item, "fixturenames", ()), parameters)
            self.session.end(test, self.result, self.message, **about)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Wrapper:
        outcome = yield
        if not outcome.excinfo and outcome.get_result().failed and call.excinfo and not self.message:
            self.message = _describe(call.excinfo.value)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            self.result = "failed"
        elif report.outcome == "rerun":
            self.result, self.message = "passed", ""
        elif report.skipped and self.result == "passed" and type(report).__name__ == "TestReport":
            self.result = "xfailed" if hasattr(report, "wasxfail") else "skipped"

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        yield
        if fixturedef.scope != "function" and fixturedef.cached_result:
            self._describe_fixture(fixturedef, "initial")
            fixturedef.addfinalizer(lambda: self._describe_fixture(fixturedef, "final"))

    def _describe_fixture(self, fixturedef: Any, moment: str) -> None:
        if self.session.state_matters() and fixturedef.cached_result:
            name = f"(fixture) {fixturedef.baseid}::{fixturedef.argname}"
            self.session.describe_values(moment, [(name, fixturedef.cached_result[0])])

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Wrapper:
        yield
        self.session.finish()
        if session.exitstatus in (pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED):
            # The results are in the trace, and the rest of a compound command must still run.
            session.exitstatus = 0


def _function_of(item: pytest.Item) -> Any:
    try:
        return item.function  # type: ignore[attr-defined]
    except Exception:
        return None
