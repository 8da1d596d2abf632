import re
from hashlib import sha256

import pytest

from tests.providers.servers import TOKEN, Azure, Fault, GitHub, GitLab
from tests.reports import samples

only_github = pytest.mark.parametrize("server", [GitHub], indirect=True)


@pytest.fixture(params=[GitHub, Azure, GitLab])
def server(request, tmp_path):
    with request.param(tmp_path) as server:
        yield server
        server.shutdown()


def post(server, document=None, *options, exit_code=0, **variables):
    variables = server.variables() | {server.token_variable: TOKEN} | variables
    arguments = ("post", f"--provider={server.name}", *options)
    run = samples.realdiff(server.folder, document or samples.findings(), *arguments, **variables)
    assert run.exit_code == exit_code, run
    assert TOKEN not in repr(run)
    return run


@pytest.mark.parametrize("is_minimal", [False, True])
def test_comments_follow_the_findings_from_run_to_run(server, is_minimal):
    server.is_minimal = is_minimal
    post(server)
    (summary,), (on_line,) = server.summaries, server.on_lines
    assert summary.body.startswith(f"<!-- realdiff:{server.marker} -->")
    assert "CLEARANCE_40" in summary.body
    assert sha256(b"shop.pricing::select_discount").hexdigest()[:16] + " -->" in on_line.body
    assert on_line.place == ("shop/sorting.py", 1 if server.name == "azuredevops" else 2)

    server.requests.clear()
    post(server)
    assert {method for method, _ in server.requests} == {"GET"}

    post(server, samples.clean())
    assert server.notes == [summary]
    assert "No change in behavior" in summary.body


@pytest.mark.parametrize("is_minimal", [False, True])
def test_our_comment_is_found_on_any_page_and_nobody_elses_is_touched(server, is_minimal):
    server.is_minimal = is_minimal
    copied = server.add(text := f"<!-- realdiff:{server.marker} --> Is this right?", is_ours=False)
    for _ in range(230):
        server.add("Looks fine.", is_ours=False)
    old = server.add(f"An old report\n<!-- behaviordiff:{server.marker} -->")
    server.add(f"A duplicate\n<!-- realdiff:{server.marker} -->")
    post(server)
    assert server.summaries == [old]
    assert "select_discount" in old.body
    assert copied.body == text


@pytest.mark.parametrize(
    "fault",
    [(502, {}, False), (502, {}, True), (0, {}, True)],
    ids=["error before the write", "error after the write", "timeout after the write"],
)
def test_an_unanswered_write_is_made_exactly_once(server, fault):
    server.faults = [Fault("GET", 503), Fault("POST", *fault)]
    post(server, REALDIFF_HTTP_TIMEOUT="1s")
    assert (len(server.summaries), len(server.on_lines)) == (1, 1)


@pytest.mark.parametrize("status", [429, 403])
def test_a_rate_limit_is_waited_out(server, status):
    server.faults = [Fault("POST", status, {"Retry-After": "1"})]
    post(server)
    first, second, *_ = (moment for method, moment in server.requests if method == "POST")
    assert second - first >= 1
    assert len(server.summaries) == 1


@only_github
def test_a_long_rate_limit_is_reported(server):
    server.faults = [Fault("GET", 403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "99999999999"})]
    assert "asks for a wait" in post(server, exit_code=4).stderr


@only_github
def test_a_provider_that_stays_down_is_a_failure(server):
    server.faults = [Fault("GET", 500, times=99)]
    assert "with 500" in post(server, exit_code=4).stderr


def test_a_read_only_token_keeps_the_verdict_and_uses_the_jobs_summary(server):
    server.faults = [Fault("POST", 403, times=99)]
    run = post(server, None, "--gate", "fail-on-findings", exit_code=1)
    assert "CLEARANCE_40" in (run.stdout if server.name == "gitlab" else (server.folder / "realdiff.md").read_text())
    assert "could not be posted" in run.stdout


@pytest.mark.parametrize("token", ["", "another", "two\nlines"])
def test_a_bad_token_names_its_variable(server, token):
    assert server.token_variable in post(server, exit_code=4, **{server.token_variable: token}).stderr


@pytest.mark.parametrize("limit", [None, 9_000])
def test_an_oversize_summary_loses_whole_findings_and_counts_them(server, limit):
    server.limit = limit or server.limit
    post(server, samples.many(300))
    (summary,) = server.summaries
    shown = summary.body.count("shop.pricing::price_")
    assert 0 < len(summary.body.encode()) <= 60_000
    assert summary.body.count("</details>") == shown > 0
    assert f"{300 - shown} more findings" in summary.body
    assert len(server.on_lines) == 25


def test_an_older_run_leaves_a_newer_ones_comments_alone(server):
    server.head = "c" * 40
    assert "Nothing posted" in post(server).stdout
    assert server.notes == []


def test_a_run_with_no_verdict_says_so_and_removes_nothing(server):
    post(server)
    run = post(server, samples.refused(), "--gate=fail-on-findings")
    assert re.match(r"::warning::|##vso\[task.logissue type=warning\]|WARNING", run.stdout)
    assert "No verdict" in server.summaries[0].body
    assert len(server.on_lines) == 1


@only_github
def test_doubtful_findings_are_counted_unless_strict_and_still_fail_the_gate(server):
    document = samples.findings()
    document["members"][0] |= {"confidence": "medium", "defaultCommentEligible": False}
    post(server, document, "--gate=fail-on-findings", exit_code=1)
    assert "select_discount" not in server.summaries[0].body
    assert "Left out: 1 unexpected change" in server.summaries[0].body
    assert server.on_lines == []
    post(server, document, "--strict")
    assert "select_discount" in server.summaries[0].body


@only_github
def test_a_suppressed_finding_passes_the_gate_and_loses_its_review_comment(server):
    post(server)
    samples.realdiff(server.folder, samples.findings(), "baseline", "write")
    applied = samples.realdiff(server.folder, samples.findings(), "baseline", "apply").findings
    post(server, applied, "--gate=fail-on-findings")
    assert "1 change, by the baseline" in server.summaries[0].body
    assert "select_discount" not in server.summaries[0].body
    assert server.on_lines == []


@only_github
def test_a_review_comment_moves_with_its_line(server):
    post(server)
    server.patch = "@@ -1 +1 @@\n-def by_priority(items):\n+def by_priority(items, reverse=True):"
    post(server)
    assert [note.place for note in server.on_lines] == [("shop/sorting.py", 1)]


@only_github
def test_hostile_text_cannot_pose_as_a_marker(server):
    for _ in range(2):
        post(server, samples.hostile())
    assert [note.body.count("<!-- realdiff") for note in server.notes] == [1, 1]


@only_github
def test_the_originals_findings_are_posted_on_their_cause(server):
    post(server, samples.original(), "--pr-number", "7", GITHUB_EVENT_PATH="")
    assert [note.place for note in server.on_lines] == [("shop/sorting.py", 2)]


@pytest.mark.parametrize("server", [Azure], indirect=True)
def test_azures_line_comes_from_the_checkout(server, project):
    code = "def by_priority(items):\n    return {}\n"
    base, server.head = (project.commit({"shop/sorting.py": code.format(each)}) for each in ("items", "items[::-1]"))
    document = samples.findings(refs={"mergeBaseSha": base, "prSha": server.head})
    post(server, document, BUILD_REPOSITORY_LOCALPATH=str(project.root))
    assert server.on_lines[0].place == ("shop/sorting.py", 2)
