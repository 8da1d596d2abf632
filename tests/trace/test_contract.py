"""The reader keeps the contract that the docs give to other languages' tracers."""

import re
from pathlib import Path

import anyio
import msgspec
import pytest

from realdiff.errors import RefusalError
from realdiff.trace import events, plan
from realdiff.trace.reader import TraceReader
from realdiff.trace.runs import RunFacts

PAGE = (Path(__file__).parents[2] / "docs/trace-contract.md").read_text()
EXAMPLE = re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1]


async def read(folder, text):
    (folder / "1.ndjson").write_text(text)
    reader, exited = TraceReader(folder, RunFacts()), anyio.Event()
    exited.set()
    return reader, [trace async for trace in reader.follow(exited)]


def test_every_field_is_documented():
    defined = [each for module in (events, plan) for each in vars(module).values() if isinstance(each, type)]
    structs = [each for each in defined if issubclass(each, msgspec.Struct) and each is not msgspec.Struct]
    names = {name for struct in structs for name in struct.__struct_encode_fields__}
    assert sorted(name for name in names if f"`{name}`" not in PAGE) == []


@pytest.mark.asyncio
async def test_the_example_is_a_whole_run(tmp_path):
    reader, (trace,) = await read(tmp_path, EXAMPLE)
    assert (trace.id, trace.result, [call.member for call in trace.calls()]) == ("test_cost", "passed", ["rates::rate"])
    assert reader.facts.runners == reader.facts.finished_runners == 1


@pytest.mark.asyncio
async def test_a_torn_tail_leaves_its_test_running(tmp_path):
    reader, traces = await read(tmp_path, EXAMPLE[: EXAMPLE.index('"causes"')])
    assert (traces, reader.running) == ([], "test_cost")


@pytest.mark.asyncio
@pytest.mark.parametrize(("old", "new"), [('"version":1', '"version":2'), ('{"e":"runner"}', '{"e":"run')])
async def test_another_version_or_a_damaged_line_is_refused(tmp_path, old, new):
    with pytest.raises(RefusalError):
        await read(tmp_path, EXAMPLE.replace(old, new))
