"""Says whether a target with no witness was really compared, and if not, why and what to do."""

from realdiff.probe.inquiry import Result
from realdiff.probe.settings import HOOKS_FILE

_SUPPLY = f"Add type hints, a test that calls it, or a strategy in {HOOKS_FILE}."
_CALLER = "Probe a caller with --target."
_RAISE = "Raise `probe.{}` in .realdiff/config.yml, or narrow the inputs with a strategy."
_CAUSES = {
    "hook": ("{detail}", "Correct that file. This says nothing of the change."),
    "unloadable": (
        "it could not be imported on the {side}: {detail}",
        "Make its module importable with no test runner.",
    ),
    "effect": ("a call was stopped because {detail}", "If that is safe with any input, give --allow-effects."),
    "signature": ("no call suits both sides, as {detail}", _CALLER),
    "form": ("it is called in another way on each side", _CALLER),
    "nameless": ("it has no name by which to call it", "Add a test that reaches it, or probe a caller with --target."),
    "time": ("a call ran past the time limit", _RAISE.format("call_seconds")),
    "memory": ("a call ran past the memory limit", _RAISE.format("call_memory_mib")),
    "recursion": ("a call ran past the recursion limit", "Narrow the inputs with a strategy."),
    "crash": ("a call ended its process with {detail}", "Narrow the inputs with a strategy."),
    "source": ("it lists the project's own source, which differs by the edit itself", _SUPPLY),
    "unbuilt": ("its arguments could not be made: {detail}", _SUPPLY),
}
DOUBTS = {
    "unrepeatable": "the sides differed once, but not on every replay",
    "limit": "only the change was stopped",
    "private": "no caller was seen to differ, so it may never be given this",
}


def why_inconclusive(result: Result) -> tuple[str, str] | None:
    """The cause and the remedy."""
    tally = result.tally
    stops = {why: outcome.note for why, outcome in tally.first_stops.items()}
    if result.obstacle:
        stops = {result.obstacle["stopped"]: result.obstacle} | stops
    doubt = tally.exploratory.doubt if tally.exploratory else ""

    def explained(*kinds: str) -> tuple[str, str] | None:
        for kind in (kind for kind in kinds if kind in stops):
            cause, remedy = _CAUSES[kind]
            return cause.format_map({"side": "base"} | stops[kind]), remedy
        return None

    if found := explained("hook", "unloadable", "effect"):
        return found
    if tally.exploratory and doubt == "limit":
        cause, remedy = _CAUSES[tally.exploratory.trial.change.stopped]
        return (
            f"on the change only, {cause.format_map(tally.exploratory.trial.change.note)}",
            f"Try that input. {remedy}",
        )
    if doubt == "unrepeatable":
        return DOUBTS[doubt], "Look for chance, a clock, or state that is kept between calls."
    if not tally.compared:
        return explained(*_CAUSES) or (_why_rejected(result), _SUPPLY)
    if not result.reaches_edit(tally):
        return explained("time", "memory", "crash") or (
            f"none of {tally.compared:,} inputs ran an edited line",
            _SUPPLY,
        )
    if tally.noisy * 2 > tally.compared:
        return (
            "its result varies between runs of the base",
            f"Reduce it to what is steady with `normalize` in {HOOKS_FILE}.",
        )
    return None


def _why_rejected(result: Result) -> str:
    if rejected := result.tally.first_rejection:
        raised = rejected.base.note.get("raised") or rejected.change.note["raised"]
        return f"it failed on every input that was tried, first with {raised}"
    return "no input that was tried ran it" if result.tally.tried else "no values were found for its parameters"
