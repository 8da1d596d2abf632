"""The agent's reader of values, in a JVM of its own."""

import json
import os
import subprocess
from collections import defaultdict
from pathlib import Path

import anyio
import pytest

from realdiff.engine.values import Value
from realdiff.languages.detection import Project
from realdiff.languages.java.agent import build_agent
from realdiff.languages.java.build_tool import BuildTool
from tests.support.interpreters import ENVIRONMENTS
from tests.support.tools import require


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """For each label: the digest, why it is partial, and the table of each value."""
    require("mvn", "javac")
    folder = tmp_path_factory.mktemp("samples")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REALDIFF_CACHE_HOME", str(ENVIRONMENTS / "realdiff"))
        agent = anyio.run(build_agent, BuildTool(Project("java", test="mvn test")), folder, os.environ, folder / "log")
    source = Path(__file__).with_name("Samples.java")
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-cp", agent.jar, "-d", folder, source], check=True)
    (folder / "plan").write_text('{"mode":"list","trees":"/trees"}')
    options = [f"-Xbootclasspath/a:{folder}", *agent.options(folder / "plan")]
    found = defaultdict(list)
    for line in subprocess.check_output(["java", *options, "realdiff.Samples"]).splitlines():
        label, digest, partial, table = line.split(b"\t")
        found[label.decode()].append((int(digest), int(partial), Value(table)))
    return found


@pytest.mark.parametrize("kind", ["list", "map", "text"])
def test_a_digest_follows_the_content_and_not_its_container_or_addresses(samples, kind):
    digests = [{digest for digest, _, _ in samples[f"{kind} {seed}"]} for seed in range(20)]
    assert [len(each) for each in digests] == [1] * 20
    assert len(set.union(*digests)) == 20


def test_any_text_is_written_as_json_that_utf8_can_hold(samples):
    for _, partial, value in (each for seed in range(20) for each in samples[f"text {seed}"]):
        assert json.dumps(value.table, ensure_ascii=False).encode().startswith(b"[[")
        assert not partial


def test_what_is_cut_or_unreadable_is_marked(samples):
    ((_, cut, value),), ((_, unreadable, _),) = samples["cut"], samples["stream"]
    assert (cut, unreadable) == (2, 1)
    assert (value.node([1]).keys[0], value.node([1]).keys[-1], value.node([1]).size) == (0, 9999, 10_000)


def test_an_exception_has_its_message_and_cause_and_no_stack(samples):
    assert samples["thrown"][0][2].table[1:] == [
        ["record", "java.lang:IllegalStateException", ["message", "cause"], ["outer", [2]]],
        ["record", "java.lang:ArithmeticException", ["message", "cause"], ["inner", None]],
    ]


def test_addresses_and_temporary_names_are_left_out_of_text(samples):
    assert samples["address"][0][2].root.items == ["a@bcdef1.org java.lang.Object@... <tmp>/junit/a"]
