"""Where the wall time went."""

from collections.abc import Sequence

from realdiff.comparison.cache import BaseCache
from realdiff.events import StageEvent
from realdiff.findings import StageTiming, Timings

_TEST_RUNS = ("survey", "repeat")
_NOT_BUILDING = (*_TEST_RUNS, "edits", "focus", "confirm", "arguments", "probe")


def timings_of(events: Sequence[StageEvent], seconds: float, engine_seconds: float, cache: BaseCache | None) -> Timings:
    ended = sorted((event for event in events if event.state != "started"), key=lambda each: each.at - each.seconds)
    return Timings(
        build_milliseconds=_covered([event for event in ended if not event.name.startswith(_NOT_BUILDING)]),
        instrumented_run_milliseconds=_covered([event for event in ended if event.name.startswith(_TEST_RUNS)]),
        cache_restore_milliseconds=_milliseconds(cache.restore_seconds if cache else 0),
        cache_store_milliseconds=_milliseconds(cache.store_seconds if cache else 0),
        diff_milliseconds=_milliseconds(engine_seconds),
        measured_total_milliseconds=_milliseconds(seconds),
        stages=[
            StageTiming(
                name=event.name,
                state=event.state,
                start_milliseconds=_milliseconds(event.at - event.seconds),
                milliseconds=_milliseconds(event.seconds),
                lane=event.lane,
                detail=event.detail if event.state == "done" else "",
            )
            for event in ended
        ],
    )


def _covered(events: list[StageEvent]) -> int:
    """The time in which at least one of them ran."""
    total = reached = 0.0
    for event in events:
        total += max(event.at - max(event.at - event.seconds, reached), 0)
        reached = max(reached, event.at)
    return _milliseconds(total)


def _milliseconds(seconds: float) -> int:
    return round(seconds * 1000)
