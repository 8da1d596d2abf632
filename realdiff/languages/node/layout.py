"""Tells a Node repository's source from its tests and its settings."""

import re

from realdiff.languages.detection import Project
from realdiff.languages.detection.paths import ancestors

SOURCE_PATTERNS = tuple(f"*.{ending}" for ending in ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"))
_SOURCE = re.compile(r"\.(?:[cm]?[jt]s|[jt]sx)$")
_NOT_WRITTEN_HERE = re.compile(r"(?:^|/)(?:node_modules|\.yarn)/|\.min\.js$|(?:^|/)\.pnp\.")
_TEST_FILE = re.compile(r"(?:^|/)(?:[^/]*[._-](?:test|spec|e2e|test-d)|test-[^/]*|tests?)\.\w+$")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|specs?|__tests__|e2e)/")
_HELPERS = re.compile(
    r"(?:^|/)(?:__(?:mocks|fixtures|snapshots)__/|(?:(?:jest|vitest|tests?)[.-]setup|setup-?[tT]ests?)\.\w+$)|\.snap$"
)
_SUPPORT = re.compile(r"(?:^|/)_*(?:helpers?|support|fixtures?|utils?|setup|common|mocks?|shared)_*[/.]|/_[^_]")
_PROJECT_FILE = re.compile(
    r"(?:^|/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(?:lock|workspace)\.yaml|bun\.lockb?"
    r"|\.(?:npmrc|yarnrc(?:\.yml)?|nvmrc|node-version|swcrc|babelrc.*|mocharc.*|nycrc.*|c8rc.*|eslintrc.*|prettierrc.*)"
    r"|[tj]sconfig[^/]*\.json|(?:jest|vite|vitest|babel|eslint|prettier|rollup|webpack|tsup|tsdown|build)\.[^/]*"
    r"(?:config|workspace)[^/]*|(?:jest|vite|vitest|babel|eslint|prettier|rollup|webpack|tsup)\.config\.\w+)$"
)


def is_project_file(path: str) -> bool:
    return bool(_PROJECT_FILE.search(path)) and not _TEST_FOLDER.search(path)


def is_source(path: str) -> bool:
    return bool(_SOURCE.search(path)) and not (_NOT_WRITTEN_HERE.search(path) or is_project_file(path))


def is_test(project: Project, path: str) -> bool:
    inside = path.removeprefix(f"{project.workdir}/")
    if _TEST_FOLDER.search(inside) or _HELPERS.search(inside) or (_TEST_FILE.search(inside) and is_source(path)):
        return True
    return not set(project.test_projects).isdisjoint({path, *ancestors(path)} - {".", project.workdir})


def holds_tests(project: Project, path: str) -> bool:
    if not (is_source(path) and is_test(project, path)) or _HELPERS.search(path):
        return False
    return bool(_TEST_FILE.search(path)) or not _SUPPORT.search(_TEST_FOLDER.split(path)[-1])
