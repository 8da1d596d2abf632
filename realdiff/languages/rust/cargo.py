"""Runs cargo and rustc the way that the project's test command would, but in folders of our own."""

import json
import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from realdiff.errors import BuildError, RefusalError, ToolError
from realdiff.languages.rust.command import CargoTest
from realdiff.languages.rust.manifests import configured_target
from realdiff.languages.toolchain import TRACERS, tracer_digest
from realdiff.scheduler.processes import capture, run_process, tail
from realdiff.workspace.store import cached

SCRIPTS = TRACERS / "rust" / "scripts"
OLDEST_MINOR_VERSION = 85


@dataclass(frozen=True)
class Cargo:
    command: CargoTest
    env: Mapping[str, str]
    wrappers: Path
    """A folder for executable copies of the scripts, as an installer may not keep their mode."""

    def install_wrappers(self) -> None:
        self.wrappers.mkdir(parents=True, exist_ok=True)
        for name in ("rustc", "rustdoc"):
            shutil.copyfile(SCRIPTS / name, self.wrappers / name).chmod(0o700)

    def variables(self, target: Path) -> dict[str, str]:
        # Debug information and incremental state take time to write, and nothing here would read them.
        speed = {"CARGO_INCREMENTAL": "0", "CARGO_PROFILE_DEV_DEBUG": "0", "CARGO_PROFILE_TEST_DEBUG": "0"}
        folders = {"CARGO_TARGET_DIR": str(target), "CARGO_BUILD_BUILD_DIR": str(target)}
        return {
            **self.env,
            **self.command.variables,
            **speed,
            **folders,
            "RUSTC_WRAPPER": "",
            "CARGO_TERM_COLOR": "never",
        }

    async def run(self, arguments: Sequence[str], cwd: Path, variables: Mapping[str, str], log: Path) -> None:
        await run_process(["cargo", *self.command.toolchain, *arguments], cwd=cwd, env=variables, log=log)

    async def build_dependencies(self, tree: Path, cwd: Path, target: Path, log: Path) -> bool:
        """Says whether it got as far as the project's own crates, which the wrapper refuses."""
        refusal = {"RUSTC_WRAPPER": str(self.wrappers / "rustc"), "REALDIFF_REFUSED_TREE": str(tree)}
        await self.run(["build", "--keep-going", *self.command.build_flags], cwd, self.variables(target) | refusal, log)
        return "realdiff: not a dependency" in log.read_text(errors="replace")

    def test_variables(self, target: Path, runtime: Path | None) -> dict[str, str]:
        variables = self.variables(target)
        variables |= {
            "REALDIFF_RUSTDOC": variables.get("RUSTDOC", "rustdoc"),
            "RUSTDOC": str(self.wrappers / "rustdoc"),
            "REALDIFF_EXAMPLES": str(target / "doctests"),
            "REALDIFF_RUNTIME": str(runtime or ""),
        }
        return variables | ({"RUSTC_WRAPPER": str(self.wrappers / "rustc")} if runtime else {})

    async def build_tests(self, cwd: Path, variables: Mapping[str, str], host: str, notes: Path, log: Path) -> None:
        """Notes in `notes` how each test program would be run."""
        runner = json.dumps([sys.executable, "-I", "-S", str(SCRIPTS / "recorder.py"), str(notes)], ensure_ascii=False)
        ours = ["--no-fail-fast", "--message-format=json", "--config", f"target.{host}.runner={runner}"]
        await self.run(["test", *ours, *self.command.flags, "--", *self.command.harness_flags], cwd, variables, log)

    async def compiler(self, cwd: Path) -> "Compiler":
        """The one that `cwd` selects, through rustup's files or by default."""
        env = {**self.env, **self.command.variables}
        command = [env["RUSTC"]] if env.get("RUSTC") else ["rustc", *self.command.toolchain]
        done = await capture([*command, "-vV"], cwd=cwd, env=env)
        if done.returncode == 127 or not shutil.which("cargo", path=env.get("PATH")):
            raise ToolError("This is a Rust project, and cargo or rustc is not on PATH.", "Install them with rustup.")
        if done.returncode:
            cause = f"The project's Rust toolchain does not run:\n{done.stderr.decode(errors='replace').strip()}"
            raise BuildError(cause, "Install it with `rustup toolchain install`.")
        compiler = Compiler(command, cwd, env, done.stdout.decode(errors="replace"))
        release = compiler.fact("release")
        if compiler.minor_version < OLDEST_MINOR_VERSION:
            raise RefusalError(
                f"The project uses Rust {release}, and realdiff needs 1.{OLDEST_MINOR_VERSION} or later.",
                "Set `test: cargo +stable test` in .realdiff/config.yml, after `rustup update stable`.",
            )
        host = compiler.fact("host")
        target = self.command.value_of("--target") or env.get("CARGO_BUILD_TARGET") or configured_target(cwd)
        if target not in ("", host, "host-tuple"):
            raise RefusalError(
                f"Tests for another target ({target}) cannot be traced.",
                f"Set `test: cargo test --target {host}` in .realdiff/config.yml.",
            )
        return compiler


@dataclass(frozen=True)
class Compiler:
    command: list[str]
    cwd: Path
    env: Mapping[str, str]
    version: str

    def fact(self, name: str) -> str:
        found = re.search(rf"^{name}: (.*)", self.version, re.MULTILINE)
        return found[1] if found else ""

    @property
    def minor_version(self) -> int:
        return int(self.fact("release").split(".")[1])

    async def runtime(self, log: Path) -> Path:
        """The folder of the runtime, which is compiled once for each compiler."""

        async def build(folder: Path) -> None:
            crate = ["--edition=2021", "--crate-type=rlib", "--crate-name=realdiff_runtime", "--cap-lints=allow"]
            # As one unit, so that its start-up code is linked along with any other part.
            command = [*self.command, *crate, "-O", "-Ccodegen-units=1", str(TRACERS / "rust" / "src" / "lib.rs")]
            env = {**self.env, "RUSTC_BOOTSTRAP": "realdiff_runtime"}
            if await run_process([*command, f"--out-dir={folder}"], cwd=self.cwd, env=env, log=log):
                raise ToolError(
                    f"realdiff's runtime does not compile with Rust {self.fact('release')}:\n{tail(log)}",
                    "Upgrade realdiff, or name another toolchain, as in `test: cargo +1.95 test`.",
                )

        return await cached(f"rust-{sha256((self.version + tracer_digest('rust')).encode()).hexdigest()[:24]}", build)
