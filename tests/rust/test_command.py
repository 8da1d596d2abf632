"""The `test:` command, and the files that are taken for tests."""

import random

import pytest

from realdiff.errors import RefusalError
from realdiff.languages.detection.rust import commands
from realdiff.languages.rust.command import parse_command
from realdiff.languages.rust.layout import Layout


def test_flags_go_to_cargo_or_to_the_harness():
    command = parse_command("A=1 cargo +beta test -q -p shop --features='a b' cart -- --nocapture --skip slow")
    assert (command.variables, command.toolchain) == ({"A": "1"}, ["+beta"])
    assert command.flags == ["-p", "shop", "--features", "a b"]
    assert command.harness_flags == ["cart", "--skip", "slow"]
    assert command.feature_flags == ["--features", "a b"]
    assert [name for name in ("cart::add", "cart::slow", "bill") if command.selects(name)] == ["cart::add"]


def test_nextest_runs_no_examples():
    assert parse_command("cargo nextest run --workspace").flags == ["--tests", "--workspace"]


@pytest.mark.parametrize("command", ["make test", "cargo test && echo", "cargo test $FLAGS", "cargo test 'a", ""])
def test_any_other_command_is_refused(command):
    with pytest.raises(RefusalError, match="must be one `cargo test` command"):
        parse_command(command)


def test_the_order_of_flags_and_our_own_among_them_make_no_difference():
    chance = random.Random(8)
    theirs = ["--lib", "-p shop", "--features=x", "--release", "--locked"]
    for _ in range(50):
        words = [*theirs, "--target-dir out", "--color=always", "-v", "--no-fail-fast"]
        chance.shuffle(words)
        options = parse_command(f"cargo test {' '.join(words)}").options
        assert sorted(options) == sorted(parse_command(f"cargo test {' '.join(theirs)}").options)


@pytest.mark.parametrize(
    ("manifest", "command"),
    [
        ("[package]", "cargo test"),
        ("[workspace]", "cargo test"),
        ("\ufeff[package]\r\n[workspace]", "cargo test --workspace"),
        ("[package]\n[workspace]\ndefault-members = []", "cargo test"),
    ],
)
def test_the_default_command_covers_the_workspace(manifest, command):
    assert commands("Cargo.toml", set(), lambda path: manifest.encode()) == (None, command)


@pytest.mark.parametrize(
    ("path", "is_test"),
    [
        ("tests/api.rs", True),
        ("kit/benches/speed.rs", True),
        ("src/checks.rs", True),
        ("src/checks/deep.rs", True),
        ("src/cart/tests.rs", True),
        ("src/snapshots/shop__cart.snap", True),
        ("src/test_runner.rs", False),
        ("src/bin/test_tool.rs", False),
        ("src/examples/basic.rs", False),
        ("src/table.txt", False),
    ],
)
def test_a_file_belongs_to_the_tests_by_its_folder_or_its_declaration(tmp_path, path, is_test):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/lib.rs").write_text("pub mod test_runner;\n#[cfg(all(unix, test))]\nmod checks;\n")
    assert Layout(tmp_path, ["Cargo.toml", "kit/Cargo.toml", path]).is_test(path) == is_test
