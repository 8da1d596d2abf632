"""Runs the tests that a plan selects, from the programs that were built once."""

import sys
from pathlib import Path
from typing import Any

import anyio
import msgspec

from realdiff.files import write_atomically
from realdiff.languages.rust.cargo import SCRIPTS
from realdiff.languages.rust.relocation import Relocation
from realdiff.languages.rust.runtime_plan import RuntimePlan
from realdiff.languages.rust.suite import Case, Program, Suite
from realdiff.languages.toolchain import Launch
from realdiff.scheduler.processes import run_process
from realdiff.trace import events
from realdiff.trace.plan import Plan
from realdiff.trace.writer import runner_trace
from realdiff.tracers.python.realdiff_tracer.selection import Test

# Probes deepen the stack, and a recursion that fitted must still fit.
_STACK_FACTOR, _USUAL_STACK_BYTES = 8, 2 << 20
_LIBRARY_PATHS = ("LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH")


async def run_suite(launch: Launch, suite: Suite, built: Path, runtime_plan: RuntimePlan) -> int:
    """`built` is the folder that holds the build's tree and its programs."""
    plan, home = launch.plan, Path(launch.plan.root).parent
    relocation = Relocation(built, home)
    cases = [case for case in suite.cases if case.file not in plan.selection.skip_files]
    with runner_trace(plan, "rust") as trace:
        tests = trace.collect([case.id for case in cases])
        chosen = [(case, test) for case, test in zip(cases, tests, strict=True) if test]
        programs = list(dict.fromkeys(case.program for case, _ in chosen if case.program))
        await anyio.to_thread.run_sync(
            relocation.install, {*suite.executables, *(Path(program.command[0]) for program in programs)}
        )
        trace.write(events.End(events.LOADING, events.LOADING, "passed", 0.0))
    if plan.mode != "plain":
        write_atomically(home / "realdiff-plan", runtime_plan.spell(plan))
    numbers = {program: number for number, program in enumerate(programs)}
    job = {
        "trace": trace.path,
        "current": str(home / "realdiff-test"),
        "output": str(home / "realdiff-output"),
        "programs": [_program(program, launch, relocation) for program in programs],
        "tests": [
            _test(case, test, plan) | {"program": case.program and numbers[case.program]} for case, test in chosen
        ],
    }
    # It holds the environment, so it stays with the tree, which is never kept among the traces.
    write_atomically(home / "realdiff-job", msgspec.json.encode(job))
    command = [sys.executable, "-I", "-S", str(SCRIPTS / "driver.py"), str(home / "realdiff-job")]
    return await run_process(command, cwd=launch.cwd, env={}, log=launch.log)


def _program(program: Program, launch: Launch, relocation: Relocation) -> dict[str, Any]:
    added = {
        name: text if name in _LIBRARY_PATHS else relocation.text(text) for name, text in program.variables.items()
    }
    env = launch.variables | added | {"PWD": relocation.text(program.cwd)}
    if launch.plan.mode != "plain":
        stack = env.get("RUST_MIN_STACK", "")
        env["RUST_MIN_STACK"] = str(_STACK_FACTOR * (int(stack) if stack.isdigit() else _USUAL_STACK_BYTES))
    return {"command": list(map(relocation.text, program.command)), "cwd": relocation.text(program.cwd), "env": env}


def _test(case: Case, test: Test, plan: Plan) -> dict[str, Any]:
    focus, selection = plan.focus, plan.selection
    records = plan.mode == "record" and (selection.record is None or test.id in selection.record)
    is_wide = focus.wide or focus.exhaustive or case.file in focus.wide_files
    return {
        "id": test.id,
        "kind": case.kind,
        "arguments": case.arguments,
        "env": case.variables,
        "verdict": case.verdict,
        "flags": "r" * records + "b" * (test.id in selection.brief) + "w" * is_wide,
        "end": events.End(test.id, test.slot, "passed", 0.0, test.position, file=case.file, source=case.source),
    }
