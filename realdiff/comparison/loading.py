"""Finds the state that differs each time the product loads, such as a start time, by loading the base once more."""

from functools import partial

from realdiff.comparison.rounds import Context, Round
from realdiff.comparison.test_runs import Job, Run, run_tests
from realdiff.edits.source import last_name
from realdiff.engine import state
from realdiff.engine.survey import differing_members
from realdiff.scheduler.scheduler import Stage
from realdiff.trace.plan import Selection


async def without_loading_noise(context: Context, survey: Round, stored: set[str]) -> set[str]:
    """Noise may hide a change in the same value, so it is set aside only in files that name nothing edited."""
    edits = context.edits
    only_names_differ = not (edits.unbounded or edits.packages or edits.files_of("data") or edits.generated)
    if not (edits.names and only_names_differ) or differing_members(*survey.survey.loading.values()):
        return stored
    initial = state.differing(survey.state("base", "initial"), survey.state("change", "initial"))
    initial = {name for name in initial if last_name(name) in stored}
    distant = await _distant(context, initial, set(edits.names))
    if not distant:
        return stored
    run = Run()
    selection = Selection(only=frozenset(), skip_files=survey.selection.skip_files)
    job = Job("base", "survey", survey.focus["base"], selection, partial(survey.limit, "base"), seed=1)
    load = partial(run_tests, context.subject, context.scope, job, run, lambda trace: None)
    await context.scheduler.complete(Stage(f"{survey.name} base, loading alone", load))
    noisy = distant & state.differing(survey.runs["base"][0].facts.state["initial"], run.facts.state["initial"])
    # What is made from a constant that follows the edit is near it too.
    while near := noisy - await _distant(context, noisy, {*edits.names, *map(last_name, initial - noisy)}):
        noisy -= near
    return stored - (set(map(last_name, noisy)) - set(map(last_name, initial - noisy)))


async def _distant(context: Context, state_names: set[str], changed: set[str]) -> set[str]:
    near = await context.subject.mentions(sorted(changed), [])
    files = {name: name.partition("::")[0] for name in state_names}
    return {name for name, file in files.items() if file not in near and not context.edits.is_edited(file)}
