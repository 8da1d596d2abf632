"""Tells a Java project's files apart, and finds the names by which a JVM knows them."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from realdiff.languages.detection import Project

OTHER_LANGUAGES = (".kt", ".groovy", ".scala")
_TEST_SET = re.compile(r"(^|/)(src/(test\w*|\w+Tests?|[\w-]+-tests?|it|jmh)|target/generated-test-sources)/")
_MAIN_SET = re.compile(r"(^|/)src/main/")
_TEST_FOLDER = re.compile(r"(^|/)(tests?|testsrc|test-src)/")
_TEST_NAME = re.compile(r"Test([A-Z_]\w*)?|\w+(Tests?|TestCase|IT|Spec)")
_RESOURCE = re.compile(r"(?:^|/)(?:src/[\w-]+/)?resources/(.+)")
_BUILD_FILE = re.compile(
    r"(^|/)(pom\.xml|[^/]+\.gradle(\.kts)?|gradle\.(properties|lockfile)|(\.mvn|gradle|buildSrc|build-logic)/.+|(mvn|gradle)w(\.cmd|\.bat)?)$"
)
_GENERATED = ("target/generated-sources", "build/generated")
_BUILD_OUTPUT = re.compile(r"(^|/)(target|build|\.gradle)/")
_COMMENT = re.compile(rb"/\*.*?\*/|//[^\n]*", re.DOTALL)
_PACKAGE = re.compile(rb"(?:^|[\s;]|\xef\xbb\xbf)package\s+([^\s;{]+)")
_TOP_LEVEL = re.compile(rb"^(?:[a-z]+ )*(?:class|interface|enum|record|object) ([\w$]+)", re.MULTILINE)


@dataclass(frozen=True)
class Layout:
    project: Project

    def is_source(self, path: str) -> bool:
        is_data = re.search(r"(^|/)src/[\w-]+/resources/", path)
        return path.endswith(".java") and not is_data and not is_build_file(path)

    def is_test(self, path: str) -> bool:
        if roots := [root for root in self.project.source_roots if root != self.project.workdir]:
            if any(path.startswith(f"{root}/") for root in roots) and not _TEST_SET.search(path):
                return False
            if path.endswith(".java") and not is_build_output(path):
                return True
        if _MAIN_SET.search(path) and not _TEST_SET.search(_MAIN_SET.split(path)[0] + "/"):
            return False
        return bool(_TEST_SET.search(path) or _TEST_FOLDER.search(path)) or _has_test_name(path)

    def holds_tests(self, path: str) -> bool:
        return self.is_test(path) and _has_test_name(path)


def _has_test_name(path: str) -> bool:
    stem, suffix = posixpath.splitext(posixpath.basename(path))
    return suffix in (".java", *OTHER_LANGUAGES) and bool(_TEST_NAME.fullmatch(stem))


def is_build_file(path: str) -> bool:
    """Below a source set, folders are packages and files are data, whatever their names."""
    above, inside = re.subn(r"(?<![^/])src/[\w-]+/.*", "src", path, count=1)
    return bool(_BUILD_FILE.search(above)) and (not inside or "buildSrc/" in above or "build-logic/" in above)


def is_build_output(path: str) -> bool:
    return bool(_BUILD_OUTPUT.search(path.partition("src/")[0]))


def generated_sources(tree: Path, files: Iterable[str]) -> list[str]:
    modules = {posixpath.dirname(file) for file in files if is_build_file(file)}
    folders = (tree / module / folder for module in sorted(modules) for folder in _GENERATED)
    return [file.relative_to(tree).as_posix() for folder in folders for file in sorted(folder.rglob("*.java"))]


def package_of(content: bytes) -> str:
    found = _PACKAGE.search(_COMMENT.sub(b" ", content))
    return found[1].decode(errors="replace") if found else ""


def test_classes(tree: Path, files: Iterable[str]) -> dict[str, list[str]]:
    """For each top-level class, the files that declare one of that name."""
    found: dict[str, list[str]] = {}
    for file in files:
        if file.endswith((".java", *OTHER_LANGUAGES)) and (tree / file).is_file():
            content = (tree / file).read_bytes()
            package = package_of(content)
            for name in {Path(file).stem, *(each.decode() for each in _TOP_LEVEL.findall(content))}:
                found.setdefault(f"{package}.{name}".lstrip("."), []).append(file)
    return found


def resources(files: Iterable[str]) -> dict[str, list[str]]:
    """For each name on the class path, the files that the build may have copied to it."""
    found: dict[str, list[str]] = {}
    for file in files:
        if named := _RESOURCE.search(file):
            found.setdefault(named[1], []).append(file)
    return found
