"""Puts a pipeline's steps on the scheduler."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from pathlib import Path

from realdiff.comparison.subject import Subject
from realdiff.errors import RefusalError
from realdiff.scheduler.pipeline import Step, load_pipeline
from realdiff.scheduler.scheduler import Scheduler, Stage

Action = Callable[..., Awaitable[str | None]]

# For each action: whether it runs once per side, and the action that must come before it.
ACTIONS: dict[str, tuple[bool, str | None]] = {
    "checkout": (True, None),
    "environment": (False, "checkout"),
    "build": (True, "environment"),
    "focus": (False, "build"),
    "survey": (True, "focus"),
    "confirm": (False, "focus"),
    "reach": (True, "build"),
}
COMPARE = ("checkout", "environment", "build", "focus", "survey", "confirm")
WARM = ("checkout", "environment", "build", "reach")
_COORDINATORS = ("confirm",)


def read_pipeline(path: Path, actions: tuple[str, ...]) -> list[Step]:
    steps = load_pipeline(path, {action: ACTIONS[action][0] for action in actions})
    before: dict[str, set[str]] = {}
    for step in steps:
        before[step.name] = set(step.needs).union(*(before[need] for need in step.needs))
    names = {action: {step.name for step in steps if step.uses == action} for action in actions}
    for action, found in names.items():
        if len(found) != (2 if ACTIONS[action][0] else 1):
            raise RefusalError(f"{path}: exactly one stage must use '{action}'.", "Start from the shipped pipeline.")
    for step in steps:
        required = ACTIONS[step.uses][1] if step.uses else "environment"
        if required and names[required].isdisjoint(before[step.name]):
            stage = step.name.partition(" ")[0]
            raise RefusalError(
                f"{path}: stage '{stage}' must come after the one that uses '{required}'.", "Add that to its `needs`."
            )
        ready = names.get("focus") or names["reach"]
        if step.run and not any(step.name in before[name] for name in ready):
            stage = step.name.partition(" ")[0]
            raise RefusalError(
                f"{path}: the tests would not wait for stage '{stage}'.", "Add it to the `needs` of the build."
            )
    return steps


def shell_commands(steps: list[Step]) -> list[str]:
    return [step.run for step in steps if step.run and step.side == "base"]


def schedule(scheduler: Scheduler, steps: list[Step], subject: Subject, own: Mapping[str, Action]) -> None:
    actions: dict[str, Action] = {
        "checkout": subject.check_out,
        "environment": subject.prepare_environments,
        "build": subject.build,
        **own,
    }
    wanted = {step.name for step in steps if step.side is None or step.side in subject.sides}
    for step in (step for step in steps if step.name in wanted):
        run: Callable[[], Awaitable[str | None]]
        if step.run and step.side:
            run = partial(subject.run_command, step.run, step.side, f"Stage '{step.name.partition(' ')[0]}'")
        else:
            action = actions[step.uses or ""]
            run = partial(action, step.side) if step.side else action
        needs = [need for need in step.needs if need in wanted]
        scheduler.add(Stage(step.name, run, needs, slots=int(step.uses not in _COORDINATORS), priority=step.priority))
