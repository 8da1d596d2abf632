"""Whole comparisons of Go projects that are laid out or run in a way of their own."""

import json
import os
import shutil
import subprocess

import pytest

from realdiff.languages.go.standard_library import NEWEST, OLDEST
from tests.support.answers import check_answer
from tests.support.books import read_books
from tests.support.tools import missing, require

SHOP = {
    "go.mod": "module example.com/shop\n\ngo 1.22\n",
    "core.go": "package shop\nfunc rate() int { return <<2|3>> }\n",
    "app.go": "package shop\nfunc Cost() int { return rate() * 100 }\nfunc Bill() int { return Cost() + 1 }\n",
    "app_test.go": 'package shop\nimport "testing"\nfunc TestBill(t *testing.T) { Bill() }\n',
}


@pytest.fixture
def go(project):
    require("go")
    return project.without_python()


def settings(**values):
    return {".realdiff/config.yml": json.dumps(values)}


def test_a_workspace_is_compared_across_its_modules(go):
    files = {
        "go.work": "go 1.22\nuse (\n./lib\n./app\n)\n",
        "lib/go.mod": "module example.com/lib\n\ngo 1.16\n",
        "lib/rate.go": "\ufeffpackage lib\r\n\r\nfunc Rate() int {\r\n\treturn <<2|3>>\r\n}",
        "app/go.mod": SHOP["go.mod"],
        "app/core.go": 'package shop\nimport "example.com/lib"\nfunc rate() int { return lib.Rate() }\n',
        "app/app.go": SHOP["app.go"],
        "app/app_test.go": SHOP["app_test.go"],
    }
    run = go.sides(files | settings(exclude_namespaces=["app/core.go"])).compare()
    assert (run.members("expected"), run.members("unexpected")) == (["Rate"], ["Cost"]), run
    assert run.member("Cost")["evidence"][0]["reproduce"] == "go test ./app -run '^TestBill$'"
    assert go.git("status", "--porcelain") == ""
    assert [path for path in go.temporary.rglob("*") if path.is_file()] == []


def test_spare_slots_run_packages_at_once_though_their_tests_share_state(go):
    """Each package's test waits until the other's has started."""
    meeting = """
        package NAME
        import ("os"; "testing"; "time"; "example.com/shop")
        var visits int
        func TestMeet(t *testing.T) {
            visits++
            os.WriteFile(os.TempDir()+"/NAME", nil, 0o600)
            for range 3000 {
                if _, err := os.Stat(os.TempDir() + "/OTHER"); err == nil { shop.Bill(); return }
                time.Sleep(10 * time.Millisecond)
            }
            t.Fatal("alone")
        }
    """
    files = {
        f"{name}/meet_test.go": meeting.replace("NAME", name).replace("OTHER", other) for name, other in ("ab", "ba")
    }
    unedited = {name: text for name, text in SHOP.items() if name != "app_test.go"}
    run = go.sides(unedited | files | {"core.go": SHOP["core.go"].replace("2|3", "2|1 + 1")}).compare("--jobs", 4)
    tests = run.findings["tests"]
    assert (run.exit_code, tests["compared"], tests["failingOnBoth"], run.findings["notes"]) == (0, 2, 0, []), run


def test_a_package_that_is_tested_twice_is_compared_twice(go):
    files = {
        "flat.go": "//go:build !tiered\n\npackage shop\nfunc rate() int { return 2 }\n",
        "core.go": "//go:build tiered\n\n" + SHOP["core.go"],
    }
    command = "go test -tags tiered -v -count=2 -coverprofile=c.out ./... && go test -json -cover ./..."
    run = go.sides(SHOP | files | settings(test=command)).compare()
    assert run.members("unexpected") == ["Cost"], run
    assert run.findings["tests"]["compared"] == 2


@pytest.mark.thorough
def test_a_script_is_run_whole(go):
    files = {
        "test.sh": 'set -e\necho 5 >"$TMPDIR/ready"\ngo test -covermode atomic ./... | cat\n',
        "app_test.go": """
            package shop
            import ("os"; "testing")
            func TestBill(t *testing.T) { if _, err := os.Stat(os.TempDir() + "/ready"); err == nil { Bill() } }
        """,
    }
    run = go.sides(SHOP | files | settings(test="sh test.sh")).compare()
    assert run.members("unexpected") == ["Cost"], run


@pytest.mark.thorough
def test_a_runner_that_go_starts_is_traced(go):
    runner = """
        package main
        import "os/exec"
        func main() { exec.Command("go", "test", ".").Run() }
    """
    run = go.sides(SHOP | {"runner/main.go": runner} | settings(test="go run ./runner")).compare()
    assert run.members("unexpected") == ["Cost"], run


@pytest.mark.thorough
def test_a_command_that_goes_round_the_stand_in_is_refused(go):
    run = go.sides(SHOP | settings(test=f"{shutil.which('go')} test ./...")).compare()
    assert run.exit_code == 3, run
    assert "started no test runner" in run.findings["refusal"]["reason"]


def test_their_own_build_failure_is_told_in_the_compilers_words(go):
    run = go.sides(SHOP | {"core.go": "package shop\nfunc rate() int { return <<2|unknown>> }\n"}).compare()
    assert run.exit_code == 5, run
    assert "core.go:2:26: undefined: unknown" in run.findings["refusal"]["reason"]


@pytest.mark.thorough
def test_a_vendored_dependency_that_changes_is_followed(go):
    files = {
        "go.mod": SHOP["go.mod"] + "require example.com/lib v1.0.<<0|1>>\n",
        "vendor/modules.txt": "# example.com/lib v1.0.<<0|1>>\n## explicit; go 1.22\nexample.com/lib\n",
        "vendor/example.com/lib/lib.go": "package lib\nfunc Rate() int { return <<2|3>> }\n",
        "core.go": 'package shop\nimport "example.com/lib"\nfunc rate() int { return lib.Rate() }\n',
    }
    run = go.sides(SHOP | files).compare()
    assert run.members("unexpected") == ["rate"], run
    assert run.findings["dependencies"] == ["example.com/lib v1.0.0 -> v1.0.1"]


def test_a_header_in_another_folder_is_compiled_for_each_side(go):
    """The build cache does not know of it."""
    require("cc")
    files = {
        "include/rate.h": "#define RATE <<2|3>>\n",
        "core.go": """
            package shop

            // #include "include/rate.h"
            // static int native(void) { return RATE; }
            import "C"

            func rate() int { return int(C.native()) }
        """,
    }
    run = go.sides(SHOP | files).compare(CGO_ENABLED="1")
    assert (run.exit_code, run.members("unexpected")) == (1, ["rate"]), run


@pytest.mark.thorough
def test_the_race_detector_sees_the_programs_races_and_not_the_tracers(go):
    require("cc")
    tests = """
        package shop
        import ("sync"; "testing")
        func together(work func()) {
            var group sync.WaitGroup
            for range 4 { group.Add(1); go func() { defer group.Done(); work() }() }
            group.Wait()
        }
        func TestGuarded(t *testing.T) { table := &Table{}; together(table.Book) }
        func TestRacing(t *testing.T) { together(count) }
    """
    files = {
        "core.go": SHOP["core.go"] + "var counted int\nfunc count() { <<|counted++>> }\n",
        "table.go": """
            package shop
            import "sync"
            type Table struct { sync.Mutex; sum int }
            func (t *Table) Book() { cost := Cost(); t.Lock(); defer t.Unlock(); t.sum += cost }
        """,
        "app_test.go": tests,
    }
    run = go.sides(SHOP | files | settings(test="go test -race ./...")).compare(CGO_ENABLED="1")
    assert run.members("unexpected") == ["Cost"], run
    assert (run.tests("regressed"), run.tests("disturbed")) == (["TestRacing"], [])


def with_go_as(go, script):
    program = go.folder / "bin/go"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    return f"{program.parent}{os.pathsep}{os.environ['PATH']}"


def test_an_unsupported_release_is_refused_with_the_remedy(go):
    answer = json.dumps({"GOROOT": str(go.folder), "GOVERSION": f"go1.{OLDEST - 1}.13"})
    run = go.sides(SHOP).compare(PATH=with_go_as(go, f"echo '{answer}'"))
    assert run.exit_code == 3, run
    assert f"go1.{OLDEST - 1}.13" in run.findings["refusal"]["reason"]
    assert "GOTOOLCHAIN" in run.findings["refusal"]["remedy"]


@pytest.mark.thorough
@pytest.mark.parametrize("release", range(OLDEST, NEWEST + 1))
def test_every_supported_release_gives_the_same_answers(go, release):
    """The go command fetches each one, and compiles its standard library."""
    go.env["GOTOOLCHAIN"] = f"go1.{release}.0"
    if subprocess.run(["go", "version"], env=go.env, capture_output=True).returncode:
        missing(go.env["GOTOOLCHAIN"])
    book = next(book for book in read_books() if book.name == "go-idioms")
    # That case ranges over a function.
    cases = [
        each for each in book.cases if each.group in ("main", "broken") and (each.name, release) != ("iterator", 22)
    ]
    run = go.sides(book.marked_files(cases) | {"go.mod": f"module example.com/shop\n\ngo 1.{release}\n"}).compare()
    for case in cases:
        check_answer(case, run)
