import os

import pytest

import realdiff
from tests.support.sample import LIBRARY, SILENT_CHANGE
from tests.support.waiting import Gate, leftovers

pytestmark = pytest.mark.asyncio


@pytest.fixture(autouse=True)
def environment(project, monkeypatch):
    for name in os.environ.keys() - project.env.keys() - {"PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    for name, value in project.env.items():
        monkeypatch.setenv(name, value)


async def events_of(**options):
    async with realdiff.compare(realdiff.Options(**options)) as comparison:
        return [event async for event in comparison]


async def test_findings_stream_and_the_verdict_comes_last(library):
    library.change(SILENT_CHANGE)
    *earlier, last = await events_of(repo=library.root, sides=realdiff.Request(base="main", pr="HEAD"))
    streamed = [event.member.member_name for event in earlier if isinstance(event, realdiff.FindingEvent)]
    assert streamed == [member.member_name for member in last.findings.members]
    assert streamed == ["lending.notices::overdue_notice", "lending.fees::billable_days"]


async def test_a_refusal_is_a_verdict_not_an_exception(library):
    events = await events_of(repo=library.root, sides=realdiff.Request(base="absent"))
    assert (events[-1].findings.status, events[-1].findings.exit_code) == ("refused", 3)


async def test_an_error_in_the_block_comes_out_as_itself_and_ends_the_run(project):
    gate = Gate(project)
    project.base(LIBRARY | gate.files).change(SILENT_CHANGE)

    async def fail_on_a_finding():
        options = realdiff.Options(repo=project.root, jobs=2, work=project.temporary)
        async with realdiff.compare(options) as comparison:
            async for event in comparison:
                if isinstance(event, realdiff.FindingEvent):
                    raise LookupError

    with pytest.raises(LookupError):
        await fail_on_a_finding()
    assert (gate.survivors(), leftovers(project)) == ([], [])


async def test_cancelling_still_gives_a_verdict(library):
    library.change(SILENT_CHANGE)
    async with realdiff.compare(realdiff.Options(repo=library.root)) as comparison:
        comparison.cancel()
        events = [event async for event in comparison]
    assert events[-1].findings.exit_reason == "analysis_cancelled"


async def test_warm_and_detect(library):
    warmed = await realdiff.warm("main", realdiff.Options(repo=library.root, cache_dir=library.folder / "warm"))
    assert (warmed.tests, warmed.commit) == (2, library.git("rev-parse", "main"))
    assert (await realdiff.detect(library.root)).language == "python"
