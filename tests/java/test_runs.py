"""Whole runs of Java projects, for what the contract suite's books cannot say."""

import signal
from pathlib import Path

import psutil
import pytest

from tests.support.books import read_books
from tests.support.tools import require
from tests.support.waiting import wait_until

pytestmark = pytest.mark.thorough
POM = next(book for book in read_books() if book.name == "java").project["pom.xml"]
CORE, TEST = "src/main/java/shop/Core.java", "src/test/java/shop/AppTest.java"


def class_with(members):
    return f"package shop;\nimport org.junit.jupiter.api.*;\nclass AppTest {{ {members} }}"


SHOP = {
    "pom.xml": POM,
    CORE: "package shop;\nclass Core { static int rate() { return <<2|3>>; } }",
    "src/main/java/shop/App.java": "package shop;\nclass App { static int cost() { return Core.rate() * 100; } }",
    TEST: class_with("@Test void costs() { App.cost(); }"),
}


@pytest.fixture
def shop(project):
    require("mvn", "javac")
    return project.without_python()


def test_a_script_is_run_whole_and_its_install_installs_nothing(shop):
    files = {
        "pom.xml": POM.replace("<artifactId>shop<", "<artifactId>never-installed<"),
        ".realdiff/config.yml": "test: 'touch served && mvn -B -q -DforkCount=0 install; rm served'",
        TEST: class_with('@Test void costs() { if (new java.io.File("served").exists()) App.cost(); }'),
    }
    run = shop.sides(SHOP | files).compare()
    assert run.members("unexpected") == ["App.cost"], run
    assert not (Path.home() / ".m2/repository/com/example/never-installed").exists()


def test_an_edited_method_that_is_too_large_for_a_probe_shows_at_its_caller(shop):
    additions = "n += 1;\n" * 21843
    files = {
        CORE: f"package shop;\nclass Core {{ static int rate(int n) {{ n += <<1|2>>; {additions[8:]} return n; }} }}",
        "src/main/java/shop/App.java": "package shop;\nclass App { static int cost() { return Core.rate(0); } }",
    }
    run = shop.sides(SHOP | files).compare()
    assert run.members("unexpected") == ["App.cost"], run
    assert any("Core.rate(int) is too large" in note for note in run.findings["notes"])


def test_a_set_up_that_ends_the_jvm_and_a_test_that_hangs_regress_alone(shop):
    files = {
        TEST: class_with(
            "@Test void hangs() throws Exception { if (Core.rate() > 2) Thread.sleep(1_000_000); }"
            "@Test void costs() { App.cost(); }"
            "@Nested class Inner { @BeforeAll static void end() { if (Core.rate() > 2) System.exit(0); }"
            "@Test void never() {} }"
        )
    }
    run = shop.sides(SHOP | files).compare("--timeout", "10s")
    assert run.tests("regressed") == ["AppTest.Inner.never", "AppTest.hangs"], run
    assert run.members("unexpected") == ["App.cost"]


def test_a_change_that_does_not_compile_is_its_own_fault(shop):
    run = shop.sides(SHOP | {CORE: SHOP[CORE].replace("|3", "|missing")}).compare()
    assert run.exit_code == 5, run
    assert f"{CORE}:[2," in run.stderr


def test_cancelling_ends_the_jvms(shop):
    started = shop.folder / "started"
    waits = f'new java.io.File("{started}").createNewFile(); Thread.sleep(1_000_000);'
    shop.sides(SHOP | {TEST: class_with(f"@Test void waits() throws Exception {{ {waits} }}")})
    with shop.start() as process:
        wait_until(started.exists, 300)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == 130
    assert [child for child in children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE] == []
