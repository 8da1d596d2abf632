"""Fills the cache for one commit ahead of the comparisons that will have it as their base."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from realdiff.comparison import stages
from realdiff.comparison.cache import BaseCache
from realdiff.comparison.rounds import UNKNOWN_LIMIT
from realdiff.comparison.subject import open_subject
from realdiff.comparison.test_runs import Job, Run, run_tests
from realdiff.config import load_config
from realdiff.engine.redaction import Redactor
from realdiff.errors import RefusalError
from realdiff.events import Event
from realdiff.git.repository import find_root
from realdiff.git.request import Request
from realdiff.options import Options
from realdiff.scheduler.pipeline import shipped_pipeline
from realdiff.scheduler.scheduler import Scheduler, usable_cores
from realdiff.sides import Side
from realdiff.trace.events import LOADING
from realdiff.trace.plan import Focus, Selection
from realdiff.trace.runs import TestTrace
from realdiff.workspace.runs import Workspace


@dataclass
class Warmed:
    commit: str
    key: str = ""
    tests: int = 0
    """0 if the cache held the commit already."""


async def _nothing() -> None:
    pass


async def warm(target: str, options: Options, emit: Callable[[Event], None]) -> Warmed:
    root = find_root(options.repo)
    config = load_config(root, os.environ)
    # The cache's key covers a pipeline's own stages, so the comparison's file serves for warming too.
    actions = stages.COMPARE if options.pipeline else stages.WARM
    steps = stages.read_pipeline(options.pipeline or shipped_pipeline("warm"), actions)
    with Workspace.create(root, options.run_id, options.work, options.keep, options.keep_traces) as workspace:
        subject = await open_subject(root, Request(base=target, pr=target), config, workspace)
        subject.sides = ("base",)
        warmed = Warmed(subject.sha("base"))

        async def reach(side: Side) -> str:
            cache = BaseCache(subject, options, stages.shell_commands(steps))
            warmed.key = cache.key
            if not cache.wants_reach:
                return "cached already"
            run, problems = Run(), []

            def take(trace: TestTrace) -> None:
                cache.observe(trace)
                warmed.tests += trace.id != LOADING
                problems.extend([trace.message] if trace.failed else [])

            limit = options.timeout.total_seconds() if options.timeout else UNKNOWN_LIMIT
            job = Job(side, "survey", Focus(), Selection(), lambda test: limit, reach=True)
            await run_tests(subject, subject.toolchain.scope([]), job, run, take)
            if not cache.store([run]):
                cause = f"The tests of {target} did not run, so nothing was cached. {next(iter(problems), '')}"
                raise RefusalError(
                    Redactor(environment=os.environ).scrub(cause.strip()), "Check `test:` with `realdiff detect`."
                )
            return f"{warmed.tests} tests"

        scheduler = Scheduler(options.jobs or usable_cores(), emit)
        stages.schedule(
            scheduler, steps, subject, {"reach": reach, "survey": reach, "focus": _nothing, "confirm": _nothing}
        )
        await scheduler.run()
    return warmed
