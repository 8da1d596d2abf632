"""How a Java project's files, commands and tests are understood, without starting a JVM."""

import random
from pathlib import Path

import pytest

from realdiff.edits.model import Edits
from realdiff.errors import RefusalError
from realdiff.languages.detection import Project
from realdiff.languages.java.build_tool import BuildTool
from realdiff.languages.java.indirect_edits import add_build_edits, changed_libraries
from realdiff.languages.java.layout import package_of
from realdiff.languages.java.listing import Entry, Jvm, Suite, complaints, told_apart, without_forks
from realdiff.languages.java.selecting import in_order_of, selectors, skipped_files
from realdiff.languages.java.toolchain import JavaToolchain
from realdiff.trace.plan import Selection


def toolchain(test="mvn -B test", **settings):
    return JavaToolchain(Project("java", test=test, **settings), Path(), [], {})


def suite(names, *options):
    jvm = Jvm("jdk", "module", f"fork {names}", list(options), [], {}, {}, True)
    return Suite("platform", [Entry(name, [f"{name}.java"], [f"{name}#one"]) for name in names], {}, jvm)


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("src/main/java/shop/Cart.java", "product"),
        ("src/main/java/shop/test/SmokeTest.java", "product"),
        ("src/main/java/shop/gradle/Plugin.java", "product"),
        ("src/shop/Cart.java", "product"),
        ("core/src/test/java/shop/Fixtures.java", "test"),
        ("src/integrationTest/java/shop/Fixtures.java", "test"),
        ("src/testFixtures/java/shop/Fixtures.java", "test"),
        ("test/shop/Fixtures.java", "test"),
        ("src/test/resources/Sample.java", "test data"),
        ("src/test/resources/project/pom.xml", "test data"),
        ("src/main/resources/Template.java", "data"),
        ("core/pom.xml", "build"),
        ("gradle/libs.versions.toml", "build"),
        ("buildSrc/src/main/java/Conventions.java", "build"),
    ],
)
def test_files_are_told_apart(path, kind):
    java = toolchain()
    kinds = {(True, False): "product", (True, True): "test", (False, True): "test data", (False, False): "data"}
    assert ("build" if java.is_project_file(path) else kinds[java.is_source(path), java.is_test(path)]) == kind


def test_source_roots_say_what_the_product_is():
    java = toolchain(source_roots=("lib",))
    assert [java.is_test(path) for path in ("lib/test/SmokeTest.java", "checks/Cart.java")] == [False, True]


def test_a_package_is_found_past_comments_and_a_byte_order_mark():
    assert package_of(b"\xef\xbb\xbf/* package wrong; */\r\n// package worse;\r\npackage a.b;\r\n") == "a.b"
    assert package_of(b"\xef\xbb\xbfpackage a;") == "a"
    assert package_of(b"class A {}") == ""


@pytest.mark.parametrize(
    ("command", "is_needed"),
    [
        ("mvn -B test", False),
        ("TZ=UTC ./mvnw -pl core -am -P fast clean package -Dtest=A", False),
        ("./gradlew check", False),
        ("mvn verify", True),
        ("mvn docker:start test", True),
        ("./start-db && mvn test", True),
        ("make test", True),
    ],
)
def test_a_command_that_may_serve_its_tests_is_run_each_time(command, is_needed):
    assert BuildTool(Project("java", test=command)).is_needed_by_tests == is_needed


def test_the_users_own_options_are_kept():
    given = {"JAVA_TOOL_OPTIONS": "-Xmx1g", "MAVEN_OPTS": "-Da=b"}
    variables = BuildTool(Project("java", test="mvn install")).variables(given, ["-javaagent:/a b/agent.jar"])
    assert variables["JAVA_TOOL_OPTIONS"] == '-Xmx1g "-javaagent:/a b/agent.jar"'
    assert variables["MAVEN_OPTS"].startswith("-Da=b -Dmaven.install.skip=true")


@pytest.mark.parametrize(
    ("command", "test", "wanted"),
    [
        ("mvn -B test", "src/test/java/a/BTest.java::BTest.c(int, String)[2]", "mvn test '-Dtest=BTest#c'"),
        ("./gradlew test", "x/y/src/test/java/a/BTest.java::BTest.In.c", "./gradlew :x:y:test --tests 'a.BTest$In.c'"),
        ("./gradlew test", "a.Generated.c", "./gradlew test --tests a.Generated.c"),
    ],
)
def test_the_command_for_one_test(command, test, wanted):
    assert toolchain(command).command_for(test) == wanted


@pytest.mark.parametrize("seed", range(10))
def test_shards_run_each_class_once_and_in_the_bases_order(seed):
    chance = random.Random(seed)
    names, shards = [f"T{number}" for number in chance.sample(range(99), 20)], chance.randint(1, 5)
    (change,) = in_order_of([suite(names)], [suite(chance.sample(names, len(names)))])
    parts = [selectors(change, skipped_files([change], Selection(shard=n, shards=shards))) for n in range(shards)]
    assert sorted(name for part in parts for name in part) == sorted(names)
    assert all(part == sorted(part, key=names.index) for part in parts)


@pytest.mark.parametrize(
    ("forks", "wanted"),
    [
        ([suite("AC"), suite("B")], ["ACB"]),
        ([suite("A"), suite("B")], ["A", "B"]),
        ([suite("AC"), suite("B", "-Xmx1g")], ["AC", "B"]),
        ([suite("AB"), suite("AB")], ["AB", "AB (run 2)"]),
    ],
)
def test_only_forks_that_share_out_their_classes_by_chance_are_joined(forks, wanted):
    found = told_apart(without_forks(forks))
    assert ["".join(selectors(each, frozenset())) + each.suffix for each in found] == wanted


def test_company_is_the_classes_up_to_the_last_that_is_asked_for():
    selection = Selection(only=frozenset(["B.java::B.one"]), company=True)
    assert skipped_files([suite("ABC")], selection) == {"C.java"}


def test_changed_libraries_are_named_with_their_versions():
    base, change = ({Path(f"/m2/{name}.jar") for name in names} for names in (["a-b-1.0", "c-2"], ["a-b-1.1", "c-2"]))
    assert changed_libraries(base, change) == ["a-b 1.0 -> 1.1"]


def test_an_edit_in_another_language_of_the_jvm_is_refused():
    with pytest.raises(RefusalError, match=r"Cart\.kt"):
        add_build_edits(Edits(kinds={"src/main/kotlin/Cart.kt": "data"}), {})


def test_a_failed_build_is_shown_in_the_compilers_words():
    output = (
        "Picked up X\n[INFO] Building\n[ERROR] A.java:[1,2] cannot find symbol\n  symbol: b\n[ERROR] -> [Help 1]\nMore"
    )
    assert complaints(output) == "[ERROR] A.java:[1,2] cannot find symbol\n  symbol: b"


@pytest.mark.parametrize(("version", "exit_code", "cause"), [("11.0.2", 3, "too old"), (None, 4, "no javac")])
def test_a_missing_or_old_jdk_is_named(project, version, exit_code, cause):
    home = project.folder / "jdk"
    (home / "bin").mkdir(parents=True)
    if version:
        (home / "bin/javac").touch(mode=0o755)
        (home / "release").write_text(f'JAVA_VERSION="{version}"\n')
    files = {"pom.xml": "<project/>", "src/test/java/ATest.java": "class ATest { int a = <<1|2>>; }"}
    run = project.without_python().sides(files).compare(JAVA_HOME=str(home))
    assert (run.exit_code, cause in run.stderr) == (exit_code, True), run
