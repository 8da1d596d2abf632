import random

import anyio
import pytest

from realdiff.errors import BuildError, ToolError
from realdiff.scheduler.cores import cgroup_quotas
from realdiff.scheduler.scheduler import Scheduler, Stage, usable_cores


async def nothing():
    await anyio.lowlevel.checkpoint()


async def broken():
    raise BuildError("It broke.", "Mend it.")


def scheduler_with(jobs, *stages):
    events = []
    scheduler = Scheduler(jobs, events.append)
    for stage in stages:
        scheduler.add(stage)
    return scheduler, events


def started(events):
    return [event.name for event in events if event.state == "started"]


def endings(events):
    return {event.name: event.state for event in events}


@pytest.mark.asyncio
async def test_higher_priority_goes_first_and_then_the_order_added():
    stages = [Stage(name, nothing, priority=priority) for name, priority in {"a": 0, "b": 5, "c": 0, "d": 5}.items()]
    scheduler, events = scheduler_with(1, *stages)
    await scheduler.run()
    assert started(events) == ["b", "d", "a", "c"]


@pytest.mark.asyncio
async def test_the_result_is_the_detail():
    async def count():
        return "3 tests"

    scheduler, events = scheduler_with(1, Stage("count", count))
    await scheduler.run()
    assert [(event.state, event.detail) for event in events] == [("started", ""), ("done", "3 tests")]


@pytest.mark.asyncio
async def test_a_failure_skips_dependents_and_cancels_the_rest():
    async def broken_in_a_group():
        async with anyio.create_task_group() as group:
            group.start_soon(broken)

    scheduler, events = scheduler_with(
        2,
        Stage("slow", anyio.sleep_forever),
        Stage("build", broken_in_a_group),
        Stage("queued", nothing),
        Stage("test", nothing, needs=["slow", "build"]),
        Stage("report", nothing, needs=["test"]),
    )
    with pytest.raises(BuildError, match="It broke"):
        await scheduler.run()
    assert {event.name: (event.state, event.detail) for event in events} == {
        "slow": ("cancelled", ""),
        "build": ("failed", "It broke."),
        "queued": ("cancelled", ""),
        "test": ("skipped", "build failed"),
        "report": ("skipped", "build failed"),
    }


@pytest.mark.asyncio
async def test_cancelling_the_run_ends_every_stage():
    scheduler, events = scheduler_with(1, Stage("a", anyio.sleep_forever), Stage("b", nothing, needs=["a"]))
    with anyio.move_on_after(0.01) as scope:
        await scheduler.run()
    assert scope.cancelled_caught
    assert endings(events) == {"a": "cancelled", "b": "cancelled"}


@pytest.mark.asyncio
async def test_overdraft_runs_beside_a_full_budget():
    confirmed = anyio.Event()

    async def coordinate():
        await scheduler.complete(*(Stage(f"confirm {n}", nothing, overdraft=True) for n in range(3)))
        confirmed.set()

    scheduler, events = scheduler_with(1, Stage("survey", confirmed.wait), Stage("coordinate", coordinate, slots=0))
    with anyio.fail_after(30):
        await scheduler.run()
    assert set(endings(events).values()) == {"done"}


@pytest.mark.asyncio
async def test_an_exclusive_stage_is_not_starved_by_urgent_ones():
    async def breed():
        await nothing()
        if "alone" not in started(events):
            scheduler.add(Stage(f"urgent {len(events)}", breed, priority=9))

    scheduler, events = scheduler_with(
        2, Stage("a", breed, priority=9), Stage("b", breed, priority=9), Stage("alone", nothing, exclusive=True)
    )
    with anyio.fail_after(30):
        await scheduler.run()
    assert started(events)[:3] == ["a", "b", "alone"]


@pytest.mark.asyncio
async def test_a_cancelled_coordinator_takes_only_its_own_stages_with_it():
    async def coordinate():
        with anyio.move_on_after(0.01):
            await scheduler.complete(Stage("running", anyio.sleep_forever), Stage("queued", nothing))
        assert endings(events)["running"] == "cancelled"
        await scheduler.complete(Stage("later", nothing))
        with pytest.raises(ToolError, match="running was cancelled"):
            await scheduler.complete(Stage("dependent", nothing, needs=["running"]))

    scheduler, events = scheduler_with(1, Stage("coordinate", coordinate, slots=0))
    await scheduler.run()
    assert [endings(events)[name] for name in ("queued", "later", "coordinate")] == ["cancelled", "done", "done"]


@pytest.mark.asyncio
async def test_a_coordinator_does_not_go_on_after_its_stage_failed():
    async def coordinate():
        await scheduler.complete(Stage("build", broken))

    scheduler, events = scheduler_with(1, Stage("coordinate", coordinate, slots=0))
    with pytest.raises(BuildError):
        await scheduler.run()
    assert endings(events) == {"coordinate": "cancelled", "build": "failed"}


@pytest.mark.asyncio
async def test_a_reporter_that_fails_ends_the_run():
    def closed_pipe(event):
        raise BrokenPipeError

    scheduler = Scheduler(1, closed_pipe)
    scheduler.add(Stage("a", anyio.sleep_forever))
    with pytest.raises(BrokenPipeError):
        await scheduler.run()


@pytest.mark.asyncio
async def test_mistakes_in_the_graph_are_rejected():
    scheduler, _ = scheduler_with(1, Stage("a", nothing))
    with pytest.raises(ValueError, match="twice"):
        scheduler.add(Stage("a", nothing))
    with pytest.raises(ValueError, match="added first"):
        scheduler.add(Stage("b", nothing, needs=["c"]))
    await scheduler.run()
    with pytest.raises(ValueError, match="after the run"):
        scheduler.add(Stage("d", nothing))


@pytest.mark.asyncio
@pytest.mark.parametrize("first_seed", range(0, 400, 100))
async def test_random_graphs_keep_every_rule(first_seed):
    for seed in range(first_seed, first_seed + 100):
        await check_random_graph(seed)


async def check_random_graph(seed):
    chance = random.Random(seed)
    budget, failure_rate = chance.randint(1, 4), chance.choice([0, 0, 0.05])
    scheduler, events = scheduler_with(budget)
    stages = {}

    def invent(possible_needs):
        async def run():
            for _ in range(chance.randrange(4)):
                await nothing()
            if chance.random() < failure_rate:
                await broken()
            if len(stages) < 40 and stage.slots == 0:
                await scheduler.complete(invent([]), invent([]))
            elif len(stages) < 40 and chance.random() < 0.3:
                scheduler.add(invent(list(stages)))

        needs = chance.sample(possible_needs, min(len(possible_needs), chance.randrange(3)))
        flags = {"overdraft": chance.random() < 0.3, "exclusive": chance.random() < 0.15}
        stage = Stage(f"s{len(stages)}", run, needs, chance.choice([0, 1, 1, 1, 2, 9]), chance.randrange(3), **flags)
        stages[stage.name] = stage
        return stage

    for _ in range(12):
        scheduler.add(invent(list(stages)))
    failed = False
    with anyio.fail_after(30):
        try:
            await scheduler.run()
        except BuildError:
            failed = True

    lanes, ended = {}, {}
    for event in events:
        assert event.name not in ended, seed
        if event.state != "started":
            lanes.pop(event.name, None)
            ended[event.name] = event.state
            continue
        assert all(ended.get(need) == "done" for need in stages[event.name].needs), seed
        assert "failed" not in ended.values(), seed
        assert event.lane == min(set(range(len(lanes) + 1)) - set(lanes.values())), seed
        lanes[event.name] = event.lane
        holders = [stages[name] for name in lanes if stages[name].slots]
        assert sum(min(it.slots, budget) for it in holders) <= budget + any(it.overdraft for it in holders), seed
        assert len(holders) == 1 or not any(it.exclusive for it in holders), seed
    assert ended.keys() == stages.keys(), seed
    assert "failed" in ended.values() if failed else set(ended.values()) == {"done"}, seed


@pytest.mark.parametrize(
    ("membership", "files", "quotas"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "150000 100000"}, [2]),
        ("0::/", {"cpu.max": "max 100000"}, []),
        (
            "3:cpu,cpuacct:/docker/1\n2:memory:/",
            {"cpu,cpuacct/cpu.cfs_quota_us": "300000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            [3],
        ),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, []),
    ],
)
def test_container_quotas(tmp_path, membership, files, quotas):
    for name, text in {"membership": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert list(cgroup_quotas(tmp_path / "membership", tmp_path)) == quotas


def test_there_is_always_a_core():
    assert usable_cores() >= 1
