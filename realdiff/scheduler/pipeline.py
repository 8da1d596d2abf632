"""Reads a pipeline file: which stages a run has, and what each one needs."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from realdiff.errors import RefusalError
from realdiff.sides import SIDES, Side
from realdiff.yaml_models import line_of, load_model


@dataclass(frozen=True)
class Step:
    name: str
    """The stage's id, followed by its side if it has one."""
    uses: str | None
    run: str | None
    side: Side | None
    needs: tuple[str, ...]
    priority: int


class _StageEntry(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    uses: str | None = None
    run: str | None = None
    needs: list[str] = []
    priority: int = 0


class _PipelineFile(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    stages: dict[str, _StageEntry]


def shipped_pipeline(name: str) -> Path:
    package = Path(__file__).parent.parent
    in_wheel = package / "pipelines"
    return (in_wheel if in_wheel.is_dir() else package.parent / "pipelines") / f"{name}.yml"


def load_pipeline(path: Path, builtins: Mapping[str, bool]) -> list[Step]:
    """The steps, each after those it needs. `builtins` says of each action whether it runs once per side."""
    stages = load_model(path, _PipelineFile).stages
    if not stages:
        raise _refusal(path, (), "the pipeline has no stages.", "Add one, with `uses` or `run`.")
    for stage_id in stages:
        _check_stage(path, stage_id, stages, builtins)
    sides: dict[str, tuple[Side | None, ...]] = {
        stage_id: SIDES if stage.uses is None or builtins[stage.uses] else (None,) for stage_id, stage in stages.items()
    }
    steps = []
    for stage_id in _in_order(path, stages):
        stage = stages[stage_id]
        for side in sides[stage_id]:
            needs = tuple(
                _step_name(need, its_side)
                for need in dict.fromkeys(stage.needs)
                for its_side in sides[need]
                if side is None or its_side in (side, None)
            )
            steps.append(Step(_step_name(stage_id, side), stage.uses, stage.run, side, needs, stage.priority))
    return steps


def _step_name(stage_id: str, side: Side | None) -> str:
    return f"{stage_id} {side}" if side else stage_id


def _check_stage(path: Path, stage_id: str, stages: Mapping[str, _StageEntry], builtins: Mapping[str, bool]) -> None:
    stage = stages[stage_id]
    if not re.fullmatch(r"\w[\w.-]{0,63}", stage_id):
        remedy = "Use up to 64 letters, digits, dots, hyphens and underscores."
        raise _refusal(path, (stage_id,), f"'{stage_id}' cannot be the id of a stage.", remedy)
    if (stage.uses is None) == (stage.run is None):
        remedy = f"Give either `run` with a shell command, or `uses` with one of: {', '.join(builtins)}."
        raise _refusal(path, (stage_id,), f"stage '{stage_id}' must have exactly one of `uses` and `run`.", remedy)
    if stage.run is not None and not stage.run.strip():
        raise _refusal(path, (stage_id, "run"), f"stage '{stage_id}' has an empty command.", "Give a shell command.")
    if stage.uses is not None and stage.uses not in builtins:
        remedy = _suggest(stage.uses, builtins, "actions")
        raise _refusal(path, (stage_id, "uses"), f"unknown action '{stage.uses}'.", remedy)
    for position, need in enumerate(stage.needs):
        if need not in stages:
            cause = f"stage '{stage_id}' needs the unknown stage '{need}'."
            raise _refusal(path, (stage_id, "needs", position), cause, _suggest(need, stages, "stages"))


def _in_order(path: Path, stages: Mapping[str, _StageEntry]) -> list[str]:
    """The order of the file, except that a stage's needs move ahead of it."""
    ordered: dict[str, None] = {}
    for stage_id in stages:
        trail = [stage_id]
        while trail:
            need = next((need for need in stages[trail[-1]].needs if need not in ordered), None)
            if need is None:
                ordered[trail.pop()] = None
            elif need in trail:
                cause = f"these stages need each other: {' -> '.join([*trail[trail.index(need) :], need])}."
                raise _refusal(path, (trail[-1], "needs"), cause, "Remove one of those needs.")
            else:
                trail.append(need)
    return list(ordered)


def _suggest(name: str, known: Iterable[str], plural: str) -> str:
    names = list(known)
    nearest = difflib.get_close_matches(name, names, n=1, cutoff=0.5)
    return (f"Did you mean '{nearest[0]}'? " if nearest else "") + f"The {plural} are: {', '.join(names)}."


def _refusal(path: Path, keys: tuple[str | int, ...], cause: str, remedy: str) -> RefusalError:
    return RefusalError(f"{path}:{line_of(path, 'stages', *keys)}: {cause}", remedy)
