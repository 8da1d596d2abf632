"""What is read from Go's source and commands, and what is written into it."""

import random
import subprocess

import pytest

from realdiff.errors import RefusalError
from realdiff.languages.detection.go import commands
from realdiff.languages.go.binaries import only_runs_go_test
from realdiff.languages.go.definitions import parse
from realdiff.languages.go.embedding import embedded_by
from realdiff.languages.go.modules import changed_modules, read_modules
from realdiff.languages.go.probes import with_probes
from realdiff.languages.go.sites import Functions
from realdiff.languages.go.standard_library import NEWEST, OLDEST, hooked_files, release_of
from realdiff.languages.instrumented.product import Product
from tests.support.sources import both_sides
from tests.support.tools import require


def outline(text):
    return parse(text.encode(), is_test=False).outline()


def digests(marked):
    sides = [outline(side["a.go"]) for side in both_sides({"a.go": marked})]
    assert not any(side.error for side in sides)
    return [side.digest for side in sides]


def probed(files):
    product = Product({file: parse(text.encode(), False) for file, text in files.items()}, "{}::{}".format)
    live = Functions(product).live()
    return {file: with_probes(file, text.encode(), product.sources[file], live[file]) for file, text in files.items()}


@pytest.mark.parametrize(
    "marked",
    [
        "package a\n<<|// Rate is so.\n>>func Rate() int { return 1 }",
        "package a\nfunc f() int {<< |\n\t>>return 1<< |\n>>}",
        "package a\n//go:generate <<one|two>>\nfunc f() {}",
        "package a\nfunc (b Box) Map[U <<| >>any](u U) {}",
    ],
)
def test_comments_and_layout_are_no_edit(marked):
    before, after = digests(marked)
    assert before == after


@pytest.mark.parametrize(
    "marked",
    [
        "//go:build <<linux|darwin>>\n\npackage a\nfunc f() {}",
        "//go:debug panicnil=<<0|1>>\npackage main",
        "package a\n//go:embed <<a|b>>.txt\nvar text string",
        'package a\n// #define RATE <<2|3>>\nimport "C"',
        'package a\nimport (\n// #define RATE <<2|3>>\n"C"\n)',
        'package a\n/*\n#define RATE <<2|3>>\n*/\nimport "C"',
        "package a\nfunc Example() {\n// Output:\n// <<2|3>>\n}",
        "package a\nvar text = `a<< |  >>b`",
        "package a\nfunc f() *int { return new(<<1|2>>) }",
        "package a\nfunc (b Box) Map[U ~[]<<int|string>>](u U) {}",
    ],
)
def test_what_the_compiler_reads_is_an_edit(marked):
    before, after = digests(marked)
    assert before != after


def test_a_byte_order_mark_and_carriage_returns_are_no_edit():
    text = "//go:build linux\n\npackage a\n\n//go:embed a.txt\nvar text = `a\nb`\n\nfunc f() {\n\treturn\n}\n"
    assert outline("\ufeff" + text.replace("\n", "\r\n")).digest == outline(text).digest


def test_members_are_named_by_their_owner():
    text = """package a
func (b *Box[K, V]) Put() {}
func (b Box[K, V]) Map[U any](u U) {}
var handler = func() {}
var root = Command{Run: func() {}}
func external()
"""
    assert list(outline(text).members) == ["Box.Put", "Box.Map", "handler", "root.Run"]


def random_function(chance, number):
    types = ["int", "any", "io.Reader", "*T", "[]T", "func(\nint) (a, b int)", "struct{ a int }", "<-chan T"]

    def declarations():
        is_named = chance.random() < 0.5
        names = [chance.choice(["_", f"v{position}", f"w{position}, _"]) for position in range(chance.randrange(4))]
        return chance.choice([", ", ",\n", ", /* so */ "]).join(
            f"{name * is_named} {chance.choice(types)}" for name in names
        )

    receiver = chance.choice(["", "(T) ", "(_ *T) ", "(t T[_, V]) "])
    result = chance.choice(["", chance.choice(types[:5]), f"({declarations()})"])
    body = chance.choice(["", " panic(1) ", " // so\n", "\nx := 1\ngo func() (_ int) { return x }()\n"])
    return f"func {receiver}f{number}({declarations()}) {result} {{{body}}} // end {number}\n"


def test_probes_move_no_line_and_keep_the_syntax():
    require("gofmt")
    chance = random.Random(1)
    text = "package a\n" + "".join(random_function(chance, number) for number in range(300))
    result = probed({"a.go": text})["a.go"].decode()

    def ends(source):
        return [(number, line.partition("// end")[2]) for number, line in enumerate(source.splitlines())]

    assert ends(result) == ends(text)
    assert result.count(".Enter(") == 300 + text.count("go func")
    assert subprocess.run(["gofmt", "-e"], input=result, capture_output=True, text=True).stderr == ""


def test_a_file_gets_the_same_probes_whatever_the_others_hold():
    """Or the build cache could share nothing between the sides."""
    own = {"m/own.go": "package m\nfunc f() { func() {}() }"}
    others = {"a/other.go": "package a\nfunc g() {}\nfunc h() {}"}
    assert probed(own)["m/own.go"] == probed(others | own)["m/own.go"]


@pytest.mark.parametrize(
    ("patterns", "held"),
    [
        ("*.txt", ["p/a.txt"]),
        ("all:sub", ["p/sub/b.txt", "p/sub/c d.md"]),
        ('"sub/c d.md" `a.txt`', ["p/a.txt", "p/sub/c d.md"]),
        ("[^a]*", ["p/sub/b.txt", "p/sub/c d.md"]),
        ("su", []),
    ],
)
def test_embedded_files_are_matched_as_the_go_command_does(patterns, held):
    (variable,) = parse(f"package p\n//go:embed {patterns}\nvar files FS".encode(), False).definitions
    assert embedded_by(variable, "p/p.go", ["a.txt", "p/a.txt", "p/sub/b.txt", "p/sub/c d.md"]) == held


@pytest.mark.parametrize(
    ("command", "is_plain"),
    [
        ("go test ./...", True),
        ("CGO_ENABLED=0 go test -run 'A|B' ./a && cd b && go test .", True),
        ("go test $(go list ./...)", True),
        ("gotestsum -- ./...", True),
        ("make test", False),
        ("./start-database && go test ./...", False),
        ("go test ./... | tee log", False),
        ("go test ./... -args -port=80$REALDIFF_SLOT", False),
    ],
)
def test_a_command_that_does_more_than_go_test_is_run_whole(command, is_plain):
    assert only_runs_go_test(command) == is_plain


def test_a_workspace_tests_each_of_its_own_modules():
    work = b'go 1.22\nuse (\n\t. // the root\n\t"./a b"\n\t../outside\n)\nuse ./c\n'
    assert commands("go.work", set(), {"go.work": work}.get) == (None, "go test ./... './a b/...' ./c/...")


def test_dependencies_differ_by_version_or_replacement(tmp_path):
    marked = "module m\nrequire (\na v1.0.<<0|1>>\nb v1.0.0\nc v1.0.0\n)\n<<|replace b => d v2.0.0>>\n"
    modules = {}
    for side, files in zip(("base", "change"), both_sides({"go.mod": marked}), strict=True):
        (tmp_path / "go.mod").write_text(files["go.mod"])
        modules[side] = read_modules(tmp_path, ["go.mod"], tmp_path / "origin")
    assert changed_modules(modules) == {"a": "a v1.0.0 -> v1.0.1", "b": "b v1.0.0 -> d v2.0.0"}


def test_a_replacement_by_the_users_own_checkout_is_refused(tmp_path):
    (tmp_path / "go.mod").write_text(f"module m\nreplace a => {tmp_path}/origin/a\n")
    with pytest.raises(RefusalError, match="your own checkout"):
        read_modules(tmp_path, ["go.mod"], tmp_path / "origin")


@pytest.mark.parametrize("version", ["go1.{}.3", "go1.{}rc1", "go1.{}.0 X:boringcrypto"])
def test_only_the_releases_that_were_tried_are_traced(version):
    assert [release_of(version.format(each)) for each in (OLDEST, NEWEST)] == [OLDEST, NEWEST]
    for release in (OLDEST - 1, NEWEST + 1):
        with pytest.raises(RefusalError):
            release_of(version.format(release))


def test_a_standard_library_that_a_hook_does_not_fit_is_refused(tmp_path):
    with pytest.raises(RefusalError, match="is not as it was released"):
        list(hooked_files(tmp_path, f"go1.{NEWEST}.0"))
