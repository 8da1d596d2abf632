"""Ties the standard library's test runner, and those built on it, to the trace."""

import functools
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .selection import Test

if TYPE_CHECKING:
    from .session import Session

# Makes unittest leave these frames out of tracebacks.
__unittest = True
_runners: list["Runner"] = []


def adopt(session: "Session") -> None:
    if not _runners and not session.is_runner:
        _runners.append(
            Runner(session, import_module("unittest.suite").TestSuite, import_module("unittest.case").TestCase)
        )


def conclude(session: "Session") -> None:
    if _runners and _runners[0].completed:
        session.finish()


class Runner:
    def __init__(self, session: "Session", suite_class: Any, case_class: Any) -> None:
        self.session = session
        self.waiting: dict[int, tuple[Test, Any]] = {}
        self.claimed = self.running = self.completed = False
        run_suite, run_case = suite_class.run, case_class.run

        @functools.wraps(run_suite)
        def suite_run(suite: Any, result: Any, *arguments: Any, **named: Any) -> Any:
            self.claimed = self.claimed or session.become_runner()
            if self.running or not self.claimed:
                return run_suite(suite, result, *arguments, **named)
            self._start(suite, result)
            returned = run_suite(suite, result, *arguments, **named)
            self._stop(result)
            return returned

        @functools.wraps(run_case)
        def case_run(case: Any, result: Any = None) -> Any:
            entry = self.waiting.pop(id(case), None)
            if entry is None or not hasattr(result, "errors"):
                return run_case(case, result)
            self._begin(*entry)
            before = _counts(result)
            returned = run_case(case, result)
            self._report(entry[0], case, *_verdict(result, before))
            return returned

        suite_class.run, case_class.run = suite_run, case_run

    def _start(self, suite: Any, result: Any) -> None:
        self.running, self.completed, result.failfast = True, False, False
        cases = []
        for case in _cases(suite):
            if type(case).__name__ == "_FailedTest":
                self.session.could_not_load(case._testMethodName, _last_line(str(case._exception)))
            else:
                cases.append(case)
        chosen = self.session.choose(case.id() for case in cases)
        self.waiting = {id(case): (test, case) for case, test in zip(cases, chosen, strict=True) if test}
        _prune(suite, self.waiting)
        self._anticipate()

    def _anticipate(self) -> None:
        # Class and module set-up runs before the test that needs it starts, and belongs to it.
        if self.waiting:
            self._begin(*next(iter(self.waiting.values())))

    def _begin(self, test: Test, case: Any) -> None:
        self.session.begin(test, self._file_of(case))

    def _file_of(self, case: Any) -> str:
        module = sys.modules.get(type(case).__module__)
        return self.session.scope.relative(getattr(module, "__file__", None) or "") or ""

    def _report(self, test: Test, case: Any, result: str, message: str) -> None:
        function = getattr(type(case), getattr(case, "_testMethodName", ""), None)
        self.session.end(test, result, message, **self.session.about(self._file_of(case), function))
        self._anticipate()

    def _stop(self, result: Any) -> None:
        """Account for the tests whose class or module failed, or was skipped, in set-up."""
        if result.shouldStop:
            return
        errors = [(holder.id(), text) for holder, text in result.errors if type(holder).__name__ == "_ErrorHolder"]
        while self.waiting:
            test, case = self.waiting.pop(next(iter(self.waiting)))
            owners = (f"({type(case).__module__})", f"({type(case).__module__}.{type(case).__qualname__})")
            message = next((_last_line(text) for name, text in errors if name.endswith(owners)), "")
            self._begin(test, case)
            self._report(test, case, "failed" if message else "skipped", message)
        self.running, self.completed = False, True


def _cases(suite: Any) -> Iterator[Any]:
    for test in suite._tests:
        if hasattr(test, "_tests"):
            yield from _cases(test)
        else:
            yield test


def _prune(suite: Any, wanted: dict[int, Any]) -> None:
    suite._tests = [test for test in suite._tests if hasattr(test, "_tests") or id(test) in wanted]
    for test in suite._tests:
        if hasattr(test, "_tests"):
            _prune(test, wanted)


def _lists(result: Any) -> list[list[Any]]:
    return [result.errors, result.failures, result.unexpectedSuccesses, result.expectedFailures, result.skipped]


def _counts(result: Any) -> list[int]:
    return [len(entries) for entries in _lists(result)]


def _verdict(result: Any, before: list[int]) -> tuple[str, str]:
    errors, failures, surprises, expected, skipped = (
        entries[count:] for entries, count in zip(_lists(result), before, strict=True)
    )
    if errors or failures:
        return "failed", _last_line((errors or failures)[0][1])
    if surprises:
        return "failed", "passed, though marked as an expected failure"
    whole_test_skipped = any(type(case).__name__ != "_SubTest" for case, _ in skipped)
    return "xfailed" if expected else "skipped" if whole_test_skipped else "passed", ""


def _last_line(traceback: str) -> str:
    """The exception, which follows the last indented line of a traceback's frames."""
    lines = traceback.strip().splitlines()
    frames = [position for position, line in enumerate(lines) if line.startswith('  File "')]
    return next((line for line in lines[frames[-1] if frames else 0 :] if not line.startswith(" ")), "")
