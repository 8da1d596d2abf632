"""One suite, with the same answer under every runner."""

import json
import subprocess

import pytest

from tests.support.project import Project
from tests.support.tools import require

SOURCE = {
    "src/rate.js": """
        exports.rate = () => <<2|3>>;
        exports.notify = () => Promise.<<resolve|reject>>(new Error('down'));
    """,
    "src/fragile.js": "<<|throw new Error('no');>>",
    "src/shop.js": """
        const { rate } = require('./rate');
        const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
        exports.cost = (n) => rate() * n;
        exports.prepare = () => rate() * 7;
        exports.later = async (ms) => { await pause(ms); return rate() * 11; };
        exports.idle = async (ms) => pause(ms);
        exports.inChild = () => rate() * 13;
        exports.inWorker = () => rate() * 17;
    """,
}
TESTS = {
    "test/shop.test.js": """
        HEAD
        const shop = require('../src/shop');
        const call = (name) => `require(${JSON.stringify(require.resolve('../src/shop'))}).${name}()`;
        describe('shop', () => {
          it('is exact', () => assert.equal(shop.cost(1), 2));
          for (const n of [2, 3]) it('repeats', () => assert.ok(shop.cost(n)));
          it(`is named by chance ${require('node:crypto').randomUUID()}`, () => assert.ok(shop.cost(4)));
          it.skip('is skipped', () => assert.ok(shop.cost(5)));
          it('spawns', () => { require('node:child_process').execFileSync('node', ['-e', call('inChild')]); });
          it('threads', () => new Promise((resolve) => {
            new (require('node:worker_threads').Worker)(call('inWorker'), { eval: true, env: {} }).on('exit', resolve);
          }));
        });
        describe('prepared', () => {
          BEFORE(() => { shop.prepare(); });
          it('does nothing', () => {});
        });
        describe('at once', () => {
          CONCURRENT('waits', async () => assert.ok(await shop.later(20)));
          CONCURRENT('idles', async () => { await shop.idle(40); });
        });
    """,
    "test/fragile.test.js": """
        HEAD
        require('../src/fragile');
        it('loads', () => {});
    """,
}
COMMON_JS = "const assert = require('assert');"
WORDS = {
    "jest": {"HEAD": COMMON_JS, "BEFORE": "beforeAll", "CONCURRENT": "it.concurrent"},
    "vitest": {
        "HEAD": f"import {{ beforeAll, describe, it }} from 'vitest'; {COMMON_JS}",
        "BEFORE": "beforeAll",
        "CONCURRENT": "it.concurrent",
    },
    "mocha": {"HEAD": COMMON_JS, "BEFORE": "before", "CONCURRENT": "it"},
    "node": {
        "HEAD": f"const {{ before, describe, it }} = require('node:test'); {COMMON_JS}",
        "BEFORE": "before",
        "CONCURRENT": "it",
    },
}


def project_for(folder, command, packages, files, oldest_node=18):
    require("node", "npm")
    if int(subprocess.check_output(["node", "-p", "parseInt(process.versions.node)"])) < oldest_node:
        pytest.skip(f"needs Node {oldest_node}")
    manifest = {"scripts": {"test": command}, "devDependencies": dict(each.rsplit("@", 1) for each in packages.split())}
    for word, text in WORDS[command.split()[0]].items():
        files = {name: source.replace(word, text) for name, source in files.items()}
    return Project(folder).without_python().sides({"package.json": json.dumps(manifest), **files})


def thorough(*values):
    return pytest.param(*values, marks=pytest.mark.thorough)


@pytest.mark.parametrize(
    ("command", "packages", "oldest_node"),
    [
        ("jest --coverage", "jest@30.2.0", 18),
        ("vitest", "vitest@3.2.4 vite@6.3.5", 18),
        thorough("mocha --parallel", "mocha@11.7.5", 18),
        thorough("node --test", "", 18),
        thorough("jest", "jest@27.5.1", 18),
        thorough("jest", "jest@29.7.0", 18),
        thorough("vitest run", "vitest@1.6.1", 18),
        thorough("vitest run --pool=threads --no-isolate", "vitest@2.1.9", 18),
        thorough("vitest run", "vitest@4.0.17 vite@6.3.5", 20),
        thorough("vitest run", "vitest@5.1.2", 22),
        thorough("mocha", "mocha@8.4.0", 18),
        thorough("mocha", "mocha@12.0.3", 20),
    ],
)
def test_each_call_is_tied_to_its_test(tmp_path, command, packages, oldest_node):
    run = project_for(tmp_path, command, packages, SOURCE | TESTS, oldest_node).compare()
    assert run.findings.get("status") == "analyzed", run
    counts = {name: run.member(name)["distinctTestCount"] for name in run.members("unexpected")}
    assert counts == {"cost": 4, "prepare": 1, "later": 1, "inChild": 1, "inWorker": 1}, run
    assert run.member("later")["observingTests"] == ["test/shop.test.js::at once > waits"]
    assert run.tests("regressed") == ["shop > is exact", "test/fragile.test.js"], run
    assert run.tests("disturbed") == run.tests("flaky") == []


@pytest.mark.parametrize("packages", ["jest@30.2.0", thorough("jest@27.5.1")])
def test_jest_compiles_a_file_once_for_each_side(tmp_path, packages):
    """What is compiled holds the checkout's path, which must be each run's own."""
    log = tmp_path / "compiled.log"
    transformer = f"""
        exports.process = (source, path) => {{
          require('fs').appendFileSync('{log}', `${{require('path').basename(path)}}\\n`);
          return {{ code: source.replace('COMPILED_AT', JSON.stringify(path)) }};
        }};
    """
    test = """
        it('runs', () => {
          expect(COMPILED_AT).toBe(__filename);
          require('../src/shop').cost(1);
        });
    """
    settings = "module.exports = { transform: { '[.]js$': './test/transformer.js' } };"
    files = {"jest.config.js": settings, "test/transformer.js": transformer, "test/shop.test.js": test}
    run = project_for(tmp_path, "jest", packages, SOURCE | files).compare()
    assert run.members("unexpected") == ["cost"], run
    assert run.tests("regressed") == run.tests("flaky") == [], run
    assert sorted(log.read_text().split()) == sorted(["rate.js", "shop.js", "shop.test.js"] * 2)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("command", "packages"),
    [("vitest", "vitest@3.2.4 vite@6.3.5"), ("vitest", "vitest@4.0.17 vite@6.3.5")],
)
def test_a_rejection_that_nothing_handles_is_a_regression(tmp_path, command, packages):
    """Mocha passes such a test."""
    test = """
        HEAD
        const { notify } = require('../src/rate');
        it('forgets', () => { notify(); return new Promise((resolve) => setTimeout(resolve, 20)); });
    """
    files = {"src/rate.js": SOURCE["src/rate.js"], "test/rate.test.js": test}
    run = project_for(tmp_path, command, packages, files).compare()
    assert run.findings.get("exitReason") == "tests_regressed", run
