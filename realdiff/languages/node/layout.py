"""Tells a Node repository's source from its tests and its settings."""

import re

from realdiff.languages.detection import Project
from realdiff.languages.detection.paths import ancestors

SOURCE_PATTERNS = tuple(f"*.{ending}" for ending in ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"))
_SOURCE = re.compile(r"\.(?:[cm]?[jt]s|[jt]sx)$")
_NOT_WRITTEN_HERE = re.compile(r"(?:^|/)(?:node_modules|\.yarn)/|\.min\.js$|(?:^|/)\.pnp\.")
_TEST_FILE = re.compile(r"\.(?:test|spec|e2e|e2e-spec|test-d)\.\w+$")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|specs?|__tests__|e2e)/")
# A product has these too: commands/test.ts, api-spec.ts, src/spec/parser.js.
_DOUBTFUL_FILE = re.compile(r"(?:^|/)(?:[^/]*[_-](?:test|spec)|test-[^/]*|tests?)\.\w+$")
_DOUBTFUL_FOLDER = re.compile(r"(?:^|(?<=/))(?:src|lib)/(?:[^/]+/)*?specs?/")
_HELPERS = re.compile(
    r"(?:^|/)(?:__(?:mocks|fixtures|snapshots)__/|test-?(?:[uU]til|[hH]elper)s?[/.]"
    r"|(?:(?:jest|vitest|tests?)[.-]setup|setup-?[tT]ests?)\.\w+$)|\.snap$"
)
_SUPPORT = re.compile(r"(?:^|/)_*(?:helpers?|support|fixtures?|utils?|setup|common|mocks?|shared)_*[/.]|/_[^_]")
_PROJECT_FILE = re.compile(
    r"(?:^|/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(?:lock|workspace)\.yaml|bun\.lockb?"
    r"|\.(?:npmrc|yarnrc(?:\.yml)?|nvmrc|node-version|swcrc|babelrc.*|mocharc.*|nycrc.*|c8rc.*|eslintrc.*|prettierrc.*)"
    r"|[tj]sconfig[^/]*\.json|(?:jest|vite|vitest|babel|eslint|prettier|rollup|webpack|tsup|tsdown|build)\."
    r"[^/]*(?:config|workspace)[^/]*)$"
)
_DECLARATION = (
    rb"(?:await )?(?:describe|suite|it|test)(?:\.\w+)*\(\s*['\"`].*['\"`],\s*(?:async\b|function\b|\(|\w+ =>)"
)
_DECLARES_TESTS = re.compile(rb"^" + _DECLARATION, re.MULTILINE)
_USES_RUNNER = re.compile(
    rb"^\s*" + _DECLARATION + rb"|^\s*(?:describe|suite|it)[.(]|['\"](?:node:test|vitest|@jest/globals|chai)['\"]",
    re.MULTILINE,
)


def is_project_file(path: str) -> bool:
    return bool(_PROJECT_FILE.search(path)) and not _TEST_FOLDER.search(path)


def is_source(path: str) -> bool:
    return bool(_SOURCE.search(path)) and not (_NOT_WRITTEN_HERE.search(path) or is_project_file(path))


class Layout:
    """Goes by a file's path, and where that leaves doubt, by what the file holds when it is first seen."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._has_tests: dict[str, bool] = {}

    def learn(self, path: str, contents: list[bytes]) -> None:
        """Takes what each side has there."""
        inside = self._inside(path)
        is_doubtful = _DOUBTFUL_FILE.search(inside) or _DOUBTFUL_FOLDER.search(inside)
        sign = _USES_RUNNER if is_doubtful else _DECLARES_TESTS
        self._has_tests.setdefault(path, any(map(sign.search, contents)))

    def _inside(self, path: str) -> str:
        return path.removeprefix(f"{self._project.workdir}/")

    def is_test(self, path: str) -> bool:
        inside = self._inside(path)
        if _TEST_FOLDER.search(_DOUBTFUL_FOLDER.sub(_without_last_folder, inside)) or _HELPERS.search(inside):
            return True
        if is_source(path) and (_TEST_FILE.search(path) or self._has_tests.get(path)):
            return True
        named = {path, *ancestors(path)} - {".", self._project.workdir}
        return not named.isdisjoint(self._project.test_projects)

    def holds_tests(self, path: str) -> bool:
        if not (is_source(path) and self.is_test(path)) or _HELPERS.search(path):
            return False
        return bool(_TEST_FILE.search(path)) or not _SUPPORT.search(_TEST_FOLDER.split(path)[-1])


def _without_last_folder(found: re.Match[str]) -> str:
    return found[0].rstrip("/").rpartition("/")[0] + "/"
