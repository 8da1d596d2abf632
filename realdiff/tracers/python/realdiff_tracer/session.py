"""The tracer's life in one process: it divides what happens among the tests, and reports each as it ends."""

import atexit
import os
import sys
import time
from collections.abc import Iterable
from typing import Any

from . import unittest_runner
from .calls import Recorder, Summary
from .chance import Chance
from .children import follow_children
from .monitor import Monitor
from .plan import Plan
from .reach import Reach
from .scope import HARNESS, Scope
from .selection import Test, select
from .shared_state import holdings, is_mutable, loaded_modules
from .writer import Writer

LOADING = "(loading)"
SET_UP = ("setUp", "asyncSetUp", "setUpClass", "setUpTestData", "setUpModule")
STATE_BUDGET = 200_000

current: "Session | None" = None


def start(plan_path: str) -> None:
    global current
    try:
        plan = Plan(plan_path)
    except OSError:
        # A stray child that outlived its run.
        return
    redirect_search_path(plan)
    current = Session(plan)


def redirect_search_path(plan: Plan) -> None:
    """Point editable installs of the user's checkout at this side's copy."""
    for position, entry in enumerate(sys.path):
        if (entry + "/").startswith(plan.origin + "/") and not entry.startswith(plan.trees):
            copy = plan.root + entry[len(plan.origin) :]
            if os.path.isdir(copy):
                sys.path[position] = copy


class Session:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.clock = time.monotonic
        self.writer = Writer(plan)
        self.scope = Scope(plan)
        self.recorder = Recorder(plan, self.scope, self.writer)
        self.monitor = Monitor(plan, self.scope, self.recorder, self.gap)
        self.tracing = self.monitor.tracing
        self.reach = Reach(self.writer, self.monitor.world.opened) if plan.reach else None
        self.test, self.began = LOADING, self.clock()
        self.is_runner = self.is_child = False
        self.gaps: set[tuple[str, str]] = set()
        self.described: set[str] = set()
        self.module_count = 0
        self.variables = dict(os.environ)
        self.first_test = LOADING

        self.chance = Chance(plan.seed)
        self.monitor.on_discovery = [self.chance.notice, *([self.reach.add] if self.reach else [])]
        self.monitor.world.on_shared_file = lambda file: self.gap("wrote", file)
        self.monitor.hook("Popen.__init__", "/subprocess.py", follow_children(plan, self.gap))
        if os.environ.get("REALDIFF_CHILD"):
            self._become_child()
        else:
            self.monitor.hook("BaseTestSuite.__init__", "/unittest/suite.py", lambda frame: unittest_runner.adopt(self))
            self._switch_to(LOADING)
        self.writer.flush()
        os.register_at_fork(after_in_child=self._forked)
        atexit.register(self._exiting)
        if plan.is_traced:
            self.monitor.install()
        elif not self.is_child:
            unittest_runner.adopt(self)
        if plan.mode == "harvest":
            from .probing.harvest import Harvest

            Harvest(self.scope, lambda: self.test)

    def gap(self, kind: str, detail: str) -> None:
        if (kind, detail) not in self.gaps:
            self.gaps.add((kind, detail))
            self.writer.emit({"e": "gap", "kind": kind, "detail": detail})

    def become_runner(self) -> bool:
        """Claim the run for a test framework; one that a test starts is only part of that test."""
        if self.is_runner or self.is_child:
            return False
        self.is_runner = True
        os.environ["REALDIFF_CHILD"] = "1"
        self.writer.emit({"e": "runner"})
        self.writer.publish_test(LOADING)
        self.writer.flush()
        return True

    def choose(self, names: Iterable[str]) -> list[Test | None]:
        chosen = select(self.plan, names, self.writer.normalise.text)
        self.writer.emit({"e": "collected", "tests": [test.id for test in chosen if test]})
        self.end_loading()
        return chosen

    def end_loading(self, failure: str = "") -> None:
        if self.test == LOADING:
            self._describe_variables("initial")
            self.end(Test(LOADING, LOADING), "failed" if failure else "passed", failure)
            self.test = ""

    def could_not_load(self, name: str, message: str) -> None:
        self.writer.emit({"e": "unloadable", "test": self.writer.normalise.text(name), "message": message[:2000]})

    def begin(self, test: Test, file: str) -> None:
        if self.test != test.id:
            self.tracing.wide = self.plan.wide or self.plan.exhaustive or file in self.plan.wide_files
            self._switch_to(test.id)
            self.writer.publish_test(test.id)
            self.writer.flush()
            if self.plan.is_traced:
                self.chance.seed(test.slot)

    def _switch_to(self, test: str) -> None:
        plan = self.plan
        self.test, self.began = test, self.clock()
        self.writer.emit({"e": "begin", "test": test})
        self.recorder.allowances.clear()
        self.gaps.clear()
        self.recorder.recording = plan.mode == "record" and (plan.record is None or test in plan.record)
        self.tracing.is_brief = test in plan.brief
        if self.recorder.recording or self.tracing.wide:
            self.monitor.wake()

    def about(self, file: str, function: Any, fixtures: Iterable[str] = (), parameters: Any = None) -> dict[str, Any]:
        """Where a test is written and what it leans on, which tells whether the change edited it."""
        for _ in range(8):
            function = getattr(function, "__func__", function)
            function = getattr(function, "__dict__", {}).get("__wrapped__", function)
        code = getattr(function, "__code__", None)
        about: dict[str, Any] = {"file": file}
        if code is not None and self.plan.tests_edited:
            about["source"] = f"{self.scope.relative(code.co_filename) or file}::{code.co_qualname}"
            about["uses"] = [*fixtures, *SET_UP]
            digest = self.recorder.digest_of
            about["parameters"] = {name: digest(value, STATE_BUDGET) for name, value in (parameters or {}).items()}
        return about

    def end(self, test: Test, result: str, message: str = "", **about: Any) -> None:
        self.tracing.finish_all()
        self._summarise()
        self._describe_new_modules()
        self._report_reach()
        event = {
            "e": "end",
            "test": test.id,
            "slot": test.slot,
            "position": test.position,
            "result": result,
            "message": message[:2000],
        }
        self.writer.emit(event | about | {"seconds": round(self.clock() - self.began, 5)})

    def finish(self) -> None:
        self.end_loading()
        self._describe("final", loaded_modules(self.scope))
        self._describe_variables("final")
        self.writer.emit({"e": "done"})
        self.writer.flush()

    def _summarise(self) -> None:
        summary = self.recorder.summary
        if summary.members or summary.causes or summary.test_data:
            self.recorder.summary = Summary()
            self.writer.emit(
                {
                    "e": "summary",
                    "members": summary.members,
                    "stack": sorted(summary.stack),
                    "unseen": sorted(summary.unseen),
                    "causes": sorted(summary.causes),
                    "exposed": summary.exposed,
                    "testData": summary.test_data,
                }
            )

    def _report_reach(self) -> None:
        if self.reach:
            self.reach.report()

    def _describe_new_modules(self) -> None:
        if len(sys.modules) != self.module_count and self.plan.mode == "survey":
            self.module_count = len(sys.modules)
            fresh = [module for module in loaded_modules(self.scope) if module[1] not in self.described]
            self.described.update(file for _, file, _ in fresh)
            self._describe("initial", fresh)
            if self.test != LOADING and fresh:
                self.writer.emit({"e": "late", "files": [file for _, file, _ in fresh]})

    def state_matters(self) -> bool:
        return self.plan.is_traced and (self.plan.state or self.plan.reach or self.tracing.awoke)

    def _describe(self, moment: str, modules: Iterable[tuple[str, str, dict[str, Any]]]) -> None:
        if self.state_matters():
            self.describe_values(
                moment,
                (
                    (f"{file}::{name}", held)
                    for owner, file, space in modules
                    for name, held in holdings(space, space.get("__name__", ""))
                    if owner is not HARNESS or (is_mutable(held) and not name.endswith("pytestmark"))
                ),
            )

    def _describe_variables(self, moment: str) -> None:
        if self.state_matters():
            theirs = {name: text for name, text in os.environ.items() if self.variables.get(name) != text}
            theirs = {name: text for name, text in theirs.items() if not name.startswith(("PYTEST_", "REALDIFF_"))}
            self.describe_values(moment, [("(process)::environ", theirs)])

    def describe_values(self, moment: str, held: Iterable[tuple[str, Any]]) -> None:
        """Digest state that outlives a test."""
        try:
            digests = {name: self.recorder.digest_of(value, STATE_BUDGET) for name, value in held}
        except Exception as error:
            self.gap("unread", type(error).__name__)
            return
        if digests:
            self.writer.emit({"e": "state", "moment": moment, "digests": digests})

    def _become_child(self) -> None:
        self.is_child, self.is_runner, self.test = True, False, ""
        self._follow_parent()
        self.first_test = self.test
        if self.reach:
            self.reach.become_child()
        self.tracing.before_call = self._follow_parent
        self.tracing.after_call = self._hand_in

    def _follow_parent(self) -> None:
        if not self.tracing.open_seeds:
            test = self.writer.published_test() or self.test or LOADING
            if test != self.test:
                self._switch_to(test)

    def _hand_in(self) -> None:
        # A child may be killed, or leave by os._exit, at any moment.
        self._summarise()
        self.writer.flush()

    def _forked(self) -> None:
        self.writer.reopen()
        self.tracing.stack.open.clear()
        self.tracing.open_seeds = 0
        self.tracing.main_thread = self.tracing.thread()
        self.recorder.summary = Summary()
        self._become_child()

    def _exiting(self) -> None:
        if self.is_runner:
            unittest_runner.conclude(self)
        else:
            self.tracing.finish_all()
            self._summarise()
            self._report_reach()
            if self.writer.published_test() == self.first_test:
                # It served one test only.
                self.writer.emit({"e": "done"})
        self.writer.flush()
