"""Whole comparisons of crates as people really have them."""

import signal

import psutil
import pytest

from tests.rust.sample import SHOP, manifest, skipped
from tests.support.waiting import wait_until

thorough = pytest.mark.thorough


def test_an_old_crate_without_std_in_a_shared_target_folder(crate):
    """It has a byte order mark and CRLF, a test with no harness, and a member that can take no probe."""
    library = """
        #![no_std]
        pub mod costs;
        pub mod rates;
    """
    files = SHOP | {
        "Cargo.toml": manifest(more='[[test]]\nname = "costs"\nharness = false\n', edition="2015"),
        ".cargo/config.toml": f'[build]\ntarget-dir = "{crate.folder}/configured"\n',
        "src/lib.rs": library,
        "src/rates.rs": "\ufeff#![no_implicit_prelude]\r\npub fn rate() -> u32 {\r\n    <<2|3>>\r\n}\r\n",
        "src/costs.rs": "\ufeffpub fn cost() -> u32 {\r\n    ::rates::rate() * 100\r\n}\r\n",
        "tests/other.rs": "#[test]\nfn it() {}\n",
        "tests/costs.rs": "extern crate shop;\nfn main() { assert!(shop::costs::cost() > 0); }\n",
    }
    run = crate.sides(files).compare(CARGO_TARGET_DIR=str(crate.folder / "shared"))
    assert run.members("unexpected") == ["cost"], run
    assert "its probe does not compile" in skipped(run)["rate"]
    assert not (crate.folder / "shared").exists()
    assert not (crate.folder / "configured").exists()
    assert crate.git("status", "--porcelain", "--ignored") == ""
    assert list(crate.temporary.rglob("*.rs")) == []


def test_dependencies_are_compiled_once_and_each_side_runs_its_own_version(crate):
    files = SHOP | {
        "Cargo.toml": manifest(more='[dependencies]\nitoa = "=1.0.11"\nheck = "=<<0.4.1|0.5.0>>"\n'),
        "src/rates.rs": "pub fn rate() -> u32 { itoa::Buffer::new().format(10).len() as u32 }\n",
        "src/costs.rs": 'pub fn cost() -> usize { heck::ToSnakeCase::to_snake_case("fé").len() }\n',
    }
    run = crate.sides(files).compare("--keep-traces", "1h", "--work", crate.folder / "work")
    assert run.members("unexpected") == ["cost"], run
    logs = {side: next(crate.folder.rglob(f"build-{side}.log")).read_text() for side in ("base", "change")}
    compiled = {
        side: [line.split()[1] for line in log.splitlines() if "Compiling" in line] for side, log in logs.items()
    }
    assert compiled == {"base": ["shop"], "change": ["heck", "shop"]}


def test_a_warning_that_the_project_denies_is_its_own_failure(crate):
    rates = "#![deny(dead_code)]\npub fn rate() -> u32 { 2 }\n<<|const FORGOTTEN: u8 = 0;>>\n"
    run = crate.sides(SHOP | {"src/rates.rs": rates}).compare()
    assert run.exit_code == 5, run
    assert "FORGOTTEN" in run.stdout + run.stderr


def test_a_path_dependency_outside_the_repository_is_named(crate):
    run = crate.sides(SHOP | {"Cargo.toml": manifest(more='[dependencies]\nkit = { path = "../kit" }\n')}).compare()
    assert run.exit_code == 3, run
    assert "takes `kit` from ../kit" in run.findings["refusal"]["reason"]


def test_a_missing_cargo_says_how_to_get_it(crate):
    folders = [each for each in crate.env["PATH"].split(":") if "cargo" not in each and "rust" not in each]
    run = crate.sides(SHOP).compare(PATH=":".join(folders), RUSTC="no-such-rustc")
    assert run.exit_code == 4, run
    assert "rustup" in run.stdout + run.stderr


def test_tests_for_another_target_are_refused(crate):
    run = crate.sides(SHOP | {".cargo/config.toml": '[build]\ntarget = "thumbv7em-none-eabihf"\n'}).compare()
    assert run.exit_code == 3, run
    assert "thumbv7em" in run.findings["refusal"]["reason"]


@thorough
def test_crates_with_a_panic_handler_are_traced_or_else_listed(crate):
    handler = "#[cfg(not(test))]\n#[panic_handler]\nfn halt(_: &core::panic::PanicInfo) -> ! { loop {} }\n"
    library = """#![cfg_attr(not(test), no_std)]
        pub struct Pin(pub u8);
        pub fn PKG() -> u8 { <<1|2>> }
        #[test]
        fn it() { PKG(); }
    """
    files = SHOP | {
        "Cargo.toml": manifest(more='[workspace]\nmembers = ["own", "hidden"]\n'),
        "own/Cargo.toml": manifest("own"),
        "own/src/lib.rs": library.replace("PKG", "own") + handler,
        "hidden/Cargo.toml": manifest("hidden"),
        "hidden/src/lib.rs": library.replace("PKG", "hidden") + 'include!("handler.in");',
        "hidden/src/handler.in": handler,
    }
    run = crate.sides(files).compare()
    assert (run.members("unexpected"), run.members("expected")) == (["cost"], ["own", "rate"]), run
    assert "its package does not compile with probes" in skipped(run)["hidden"]


@thorough
def test_a_library_that_runs_in_a_macro_or_a_build_script(crate):
    tools = 'kit = { path = "../kit" }\n'
    files = SHOP | {
        "Cargo.toml": manifest(more='[dependencies]\nmagic = { path = "magic" }\n'),
        "build.rs": 'mod steps;\nfn main() { println!("cargo:rustc-env=STEP={}", steps::step()); }\n',
        "steps.rs": "pub fn step() -> u8 { <<1|2>> }\n",
        "kit/Cargo.toml": manifest("kit"),
        "kit/src/lib.rs": "pub fn rate() -> u32 { <<2|3>> }\n",
        "magic/Cargo.toml": manifest("magic", f"[lib]\nproc-macro = true\n[dependencies]\n{tools}"),
        "magic/src/lib.rs": """
            use proc_macro::TokenStream;
            #[proc_macro]
            pub fn rate(_: TokenStream) -> TokenStream { kit::rate().to_string().parse().unwrap() }
        """,
        "src/rates.rs": 'pub fn step() -> &\'static str { env!("STEP") }\n',
        "src/costs.rs": "pub fn cost() -> u32 { magic::rate!() * 100 }\n",
        "tests/costs.rs": "#[test]\nfn it() { shop::costs::cost(); shop::rates::step(); }\n",
    }
    crate.sides(files)
    for file, member in (("kit/src/lib.rs", "step"), ("steps.rs", "cost")):
        crate.git("checkout", "main", "--", file)
        run = crate.compare()
        assert run.members("unexpected") == [member], run
        crate.git("checkout", "HEAD", "--", file)


@thorough
def test_tasks_of_tokio_and_derived_code_of_serde(crate):
    more = """
        [dependencies]
        async-trait = "0.1"
        anyhow = "1"
        serde = { version = "1", features = ["derive"] }
        serde_json = "1"
        tokio = { version = "1", features = ["macros", "rt-multi-thread", "sync", "time"] }
    """
    costs = """
        use crate::rates::{Rates, Standard};
        #[derive(serde::Serialize)]
        pub struct Price { pub amount: u32 }
        pub async fn cost() -> anyhow::Result<serde_json::Value> {
            let tasks: Vec<_> = (0..3).map(|_| tokio::spawn(async { Standard.rate().await })).collect();
            let mut amount = 0;
            for task in tasks { amount += task.await?; }
            Ok(serde_json::to_value(Price { amount })?)
        }
        pub async fn bill() -> anyhow::Result<String> { Ok(cost().await?.to_string()) }
    """
    rates = """
        #[async_trait::async_trait]
        pub trait Rates { async fn rate(&self) -> u32; }
        pub struct Standard;
        #[async_trait::async_trait]
        impl Rates for Standard {
            async fn rate(&self) -> u32 { tokio::task::yield_now().await; <<2|3>> }
        }
    """
    tests = """
        #[tokio::test]
        async fn alone() { shop::costs::bill().await.unwrap(); }
        #[tokio::test(flavor = "multi_thread")]
        async fn pooled() { shop::costs::bill().await.unwrap(); }
    """
    files = {"Cargo.toml": manifest(more=more), "src/costs.rs": costs, "src/rates.rs": rates, "tests/costs.rs": tests}
    run = crate.sides(SHOP | files).compare()
    assert run.members("unexpected") == ["cost"], run
    assert run.member("cost")["distinctTestCount"] == 2


@thorough
def test_the_commands_flags_and_exclusions_hold(crate):
    files = SHOP | {
        ".realdiff/config.yml": "test: cargo test --features extra -- --skip slow\nexclude_namespaces: [shop::rates]\n",
        "Cargo.toml": manifest(more="[features]\nextra = []\n"),
        "tests/costs.rs": """
            #![cfg(feature = "extra")]
            #[test] fn quick() { shop::costs::cost(); }
            #[test] fn slow() { assert_eq!(shop::costs::cost(), 200); }
            #[test] #[ignore] fn later() { assert_eq!(shop::costs::cost(), 200); }
        """,
    }
    run = crate.sides(files).compare()
    assert (run.members("unexpected"), run.members("expected"), run.tests("regressed")) == (["cost"], [], []), run
    assert "cargo test --features extra -p shop --test costs -- --exact quick" in str(run.member("cost"))


@thorough
def test_a_test_that_hangs_is_a_regression_and_the_rest_still_run(crate):
    tests = "#[test] fn first() { while shop::rates::rate() == 3 {} }\n#[test] fn second() { shop::costs::cost(); }\n"
    run = crate.sides(SHOP | {"tests/costs.rs": tests}).compare("--timeout", "3s")
    assert (run.tests("regressed"), run.members("unexpected")) == (["first"], ["cost"]), run


@thorough
def test_cancelling_leaves_no_test_running(crate):
    mark = crate.folder / "pid"
    tests = f"""
        #[test]
        fn waits() {{
            std::fs::write("{mark}", std::process::id().to_string()).unwrap();
            loop {{ std::thread::park(); }}
        }}
    """
    with crate.sides(SHOP | {"tests/costs.rs": tests}).start() as process:
        wait_until(lambda: mark.exists() and mark.read_text(), 300)
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == 130
    assert not psutil.pid_exists(int(mark.read_text()))


@thorough
def test_a_crate_with_no_tests_is_not_clean(crate):
    run = crate.sides(SHOP | {"tests/costs.rs": '#[cfg(feature = "absent")]\n#[test]\nfn it() {}\n'}).compare()
    assert run.exit_code == 3, run
