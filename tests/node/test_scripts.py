"""What a test command comes to, and which files are the tests'."""

import json

import pytest

from realdiff.languages.detection import Project
from realdiff.languages.node.layout import Layout
from realdiff.languages.node.packages import Packages
from realdiff.languages.node.reproducing import command_for
from realdiff.languages.node.scripts import steps_of


def steps(folder, line, manifests):
    for path, manifest in manifests.items():
        (folder / path).mkdir(parents=True, exist_ok=True)
        (folder / path / "package.json").write_text(json.dumps(manifest))
    packages = Packages(folder, ".", [f"{path}/package.json".removeprefix("./") for path in manifests])
    return steps_of(line, ".", packages, runs_tests=True)


@pytest.mark.parametrize(
    ("scripts", "wanted"),
    [
        ({"test": "jest"}, ["test jest"]),
        ({"pretest": "npm run lint", "lint": "node check.js", "test": "c8 --100 mocha"}, ["test mocha"]),
        ({"test": "tsc --noEmit && tsc && vitest && rimraf dist"}, ["types tsc --noEmit", "build tsc", "test vitest"]),
        ({"test": "cross-env A=1 yarn unit --ci", "unit": "jest"}, ["test A=1 jest --ci"]),
        ({"test": "run-s test:*", "test:a": "mocha a", "test:b": "ava"}, ["test mocha a", "foreign ava"]),
        ({"test": "export A=1; jest"}, ["test export A=1; jest"]),
        ({"test": "node a.test.js && node b.test.js"}, ["test node a.test.js", "test node b.test.js"]),
        ({"test": "node run.js"}, ["test node run.js"]),
        ({"test": "rimraf .jest-cache jest && jest"}, ["build rimraf .jest-cache jest", "test jest"]),
        ({"test": "node scripts/test.js && tsc --noEmit"}, ["test node scripts/test.js", "types tsc --noEmit"]),
        ({"test": "node run.js", "posttest": "rimraf out"}, ["test node run.js"]),
        ({"test": "npm run test:docs && jest", "test:docs": "mocha docs"}, ["test mocha docs", "test jest"]),
    ],
)
def test_a_script_comes_to_steps(tmp_path, scripts, wanted):
    found = steps(tmp_path, "npm test", {".": {"scripts": scripts}})
    assert [f"{step.kind} {step.command}" for step in found if step.kind != "ignored"] == wanted


@pytest.mark.parametrize(
    "line", ["npm test --workspaces", "pnpm -r test", "yarn workspaces foreach -A run test", "turbo run test"]
)
def test_a_workspace_comes_after_those_that_it_needs(tmp_path, line):
    manifests = {
        ".": {"workspaces": ["packages/*"]},
        "packages/app": {"name": "app", "scripts": {"test": "jest"}, "dependencies": {"core": "*"}},
        "packages/core": {"name": "core", "scripts": {"test": "mocha"}},
        "packages/docs": {"name": "docs"},
    }
    assert [step.folder for step in steps(tmp_path, line, manifests)] == ["packages/core", "packages/app"]


@pytest.mark.parametrize(
    ("script", "command"),
    [
        ("A=1 jest", r"A=1 npx jest test/a.js -t 'costs \$5'"),
        ("mocha", r"npx mocha --grep 'costs \$5'"),
        ("node --test", r"node --test --test-name-pattern='costs \$5' test/a.js"),
    ],
)
def test_one_test_has_a_command(tmp_path, script, command):
    assert command_for("test/a.js::shop > costs $5 (2)", steps(tmp_path, script, {".": {}})) == command


DECLARES = b"describe('shop', () => {});"
EXPORTS = b"export class Matcher {\n  test(value) {}\n}"


@pytest.mark.parametrize(
    ("path", "content", "is_test"),
    [
        ("src/shop.test.ts", EXPORTS, True),
        ("spec/helpers/shop.js", EXPORTS, True),
        ("src/__mocks__/shop.js", EXPORTS, True),
        ("src/test-utils.tsx", EXPORTS, True),
        ("src/shop/test.ts", DECLARES, True),
        ("src/spec/shop.js", DECLARES, True),
        ("checks/shop.js", DECLARES, True),
        ("src/commands/test.ts", EXPORTS, False),
        ("src/api-spec.ts", EXPORTS, False),
        ("src/spec/parser.js", EXPORTS, False),
        ("src/latest/shop.js", EXPORTS, False),
    ],
)
def test_a_doubtful_name_is_settled_by_content(path, content, is_test):
    layout = Layout(Project("node"))
    layout.learn(path, [content])
    assert layout.is_test(path) == is_test
