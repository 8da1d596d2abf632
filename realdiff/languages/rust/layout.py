"""Tells the product's files from those of its tests, by cargo's conventions."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from realdiff.languages.rust.manifests import build_script, is_macro_crate, needed, read_table
from realdiff.languages.rust.outliner import is_only_for_tests

_HARNESS_FOLDERS = ("tests", "benches", "examples")
_SHARED_BY_TESTS = re.compile(r"/(?:test_?)?(?:common|support|utils?|helpers?|macros|fixtures|data)(?:/|\.rs$)")
_TEST_MODULE = re.compile(r"tests?|\w+_tests?|test_\w+")
_TEST_DATA = re.compile(r"(?:^|/)(?:test[-_]?data|proptest-regressions)/|\.snap$")
_PROJECT_FILES = re.compile(r"(?:^|/)(?:Cargo\.(?:toml|lock)|rust-toolchain(?:\.toml)?|\.cargo/config(?:\.toml)?)$")


def is_project_file(path: str) -> bool:
    return bool(_PROJECT_FILES.search(path))


class Layout:
    def __init__(self, repo: Path, files: Sequence[str], workdir: str = ".") -> None:
        self._repo, self._files, self._workdir = repo, files, PurePosixPath(workdir)
        self._vendored = tuple(
            f"{posixpath.dirname(path)}/" for path in files if path.endswith("/.cargo-checksum.json")
        )
        self.manifests = [path for path in files if f"/{path}".endswith("/Cargo.toml") and not self.is_vendored(path)]
        self._packages = {PurePosixPath(path).parent for path in self.manifests}
        self._test_modules: dict[PurePosixPath, bool] = {}

    def is_vendored(self, path: str) -> bool:
        return path.startswith(self._vendored)

    def package_of(self, path: str) -> PurePosixPath | None:
        return next((folder for folder in PurePosixPath(path).parents if folder in self._packages), None)

    def is_source(self, path: str) -> bool:
        return path.endswith(".rs") and not self.is_vendored(path)

    def compile_time_sources(self, tree: Path) -> set[str]:
        """Those of build scripts and procedural macros."""
        tables = {package: read_table(tree / package / "Cargo.toml") for package in self._packages}
        macros = {package for package, table in tables.items() if is_macro_crate(table)}
        scripts = {str(package / build_script(table)) for package, table in tables.items()}
        sources = (path for path in self._files if self.is_source(path) and not self.is_test(path))
        return {path for path in sources if path in scripts or self.package_of(path) in macros}

    def compile_time_packages(self, tree: Path) -> set[PurePosixPath]:
        """The procedural macros, and the project's libraries that those or build scripts use."""
        tables = {package: read_table(tree / package / "Cargo.toml") for package in self._packages}
        named = {table.get("package", {}).get("name"): package for package, table in tables.items()}
        waiting = [name for name, package in named.items() if is_macro_crate(tables[package])]
        waiting += [name for table in tables.values() for name in needed(table, "build-dependencies")]
        found = set()
        while waiting:
            if (package := named.get(waiting.pop())) and package not in found:
                found.add(package)
                waiting += needed(tables[package], "dependencies")
        return found

    def holds_tests(self, path: str) -> bool:
        """Any file may, except what several of the tests' files share."""
        return not (self.is_test(path) and _SHARED_BY_TESTS.search(path))

    def is_test(self, path: str) -> bool:
        file = PurePosixPath(path)
        folders = (folder for folder in file.parents if not self._workdir.is_relative_to(folder))
        if any(folder.name in _HARNESS_FOLDERS and folder.parent in self._packages for folder in folders):
            return True
        if file.suffix != ".rs" and _TEST_DATA.search(path):
            return True
        package = self.package_of(path)
        modules = [file.with_suffix(""), *file.parents] if file.suffix == ".rs" else file.parents
        inside = (module for module in modules if package and package in module.parent.parents)
        return any(map(self._is_test_module, inside))

    def _is_test_module(self, module: PurePosixPath) -> bool:
        if module not in self._test_modules:
            self._test_modules[module] = self._is_declared_for_tests(module)
        return self._test_modules[module]

    def _is_declared_for_tests(self, module: PurePosixPath) -> bool:
        """Where the user's checkout does not declare it, its name has to tell."""
        declaration = re.compile(rf"((?:#\[[^\]]*\]\s*)*)(?:pub(?:\([^)]*\))?\s+)?mod\s+{re.escape(module.name)}\s*;")
        folder = self._repo / module.parent
        for parent in (folder.with_suffix(".rs"), folder / "mod.rs", folder / "lib.rs", folder / "main.rs"):
            with suppress(OSError):
                if found := declaration.search(parent.read_text(errors="replace")):
                    return any(map(is_only_for_tests, re.findall(r"#\[[^\]]*\]", found[1])))
        return module.parent.name != "bin" and bool(_TEST_MODULE.fullmatch(module.name))

    def module_paths(self, path: str) -> list[str]:
        """The ways in which code names the file's module, with dots."""
        package = self.package_of(path) or PurePosixPath()
        parts = PurePosixPath(path).with_suffix("").relative_to(package).parts
        module = [part for part in parts[parts[:1] == ("src",) :] if part not in ("mod", "lib", "main")]
        crate = str(read_table(self._repo / package / "Cargo.toml").get("package", {}).get("name", ""))
        return [".".join([*first, *module]) for first in ([], ["crate"], [crate.replace("-", "_")])]
