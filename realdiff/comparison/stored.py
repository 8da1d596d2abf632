"""Finds the state that differs between the sides, through which later tests can see the change."""

from typing import NamedTuple

from realdiff.comparison.confirmation import Confirmer
from realdiff.comparison.rounds import Round
from realdiff.edits.model import Edits
from realdiff.edits.source import last_name
from realdiff.engine import state
from realdiff.engine.difference import is_cache
from realdiff.engine.ledger import Ledger
from realdiff.engine.survey import differing_members
from realdiff.sides import SIDES


class Stored(NamedTuple):
    names: set[str]
    """Those that code would read it by."""
    is_constant: bool
    """It was all made on loading, and so is reached by name. What a test left may be held anywhere."""


def stored_differences(survey: Round, edits: Edits, ledger: Ledger, confirmer: Confirmer) -> Stored:
    initial, final = (state.differing(*(survey.state(side, moment) for side in SIDES)) for moment in state.MOMENTS)
    # Other tests leave other state, whatever the product does, so then only what the edit names is followed.
    if edits.tests.files or survey.survey.unlike:
        final = {name for name in final if last_name(name) in edits.used_names}
    data_was_read = not edits.files_of("data", "project", "documentation").isdisjoint(survey.survey.causes)
    if ledger.has_changes or data_was_read:
        names = initial | final | confirmer.changed_state
    else:
        # Equal outcomes can still share what they used to copy. A cache may fill otherwise without harm.
        names = initial | {name for name in final if not is_cache(name)}
    loads_otherwise = edits.runs_on_load or edits.loads_otherwise or edits.packages
    late = {file for run in survey.runs["change"] for file in run.facts.loaded_late}
    noisy, loaded = confirmer.noisy_state, {name for name in initial if not state.came_later(name, late)}
    if loads_otherwise or data_was_read or differing_members(*survey.survey.loading.values()):
        # One digest stands for a whole value, so a start time in it would hide the constant beside it.
        noisy = noisy - initial
    else:
        # Both sides loaded alike, so what differed by then is noise.
        names -= loaded if ledger.has_changes else initial
    _trace_aliases(survey, edits, ledger, names)
    followed = survey.focus["change"].names
    left = (state.stored_differences(names - noisy - loaded, edits) | ledger.written_globals) - followed
    return Stored((state.stored_differences(names - noisy, edits) - followed) | left, is_constant=not left)


def _trace_aliases(survey: Round, edits: Edits, ledger: Ledger, names: set[str]) -> None:
    """State that goes from the same old value to the same new one as an edited constant is that constant."""
    before, after = (survey.state(side, "initial") for side in SIDES)
    steps = {name: (before[name], after[name]) for name in sorted(names) if name in before and name in after}
    edited = {step: edits.names[last_name(name)] for name, step in steps.items() if last_name(name) in edits.names}
    ledger.aliases |= {last_name(name): edited[step] for name, step in steps.items() if step in edited}
