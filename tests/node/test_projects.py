"""Package managers, compilers and builds, as projects have them."""

import json
import subprocess

import pytest

from tests.support.project import Project
from tests.support.tools import require

TEST = """
    const { test } = require('node:test');
    test('it', () => require('node:assert').ok(require('../src/shop').cost()));
"""
SHOP = {
    "src/rate.js": "exports.rate = () => <<2|3>>;",
    "src/shop.js": "const { rate } = require('./rate');\nexports.cost = () => rate() * 100;",
    "test/shop.test.js": TEST,
}


@pytest.fixture
def project(tmp_path):
    require("node", "npm")
    return Project(tmp_path).without_python()


def manifest(test="node --test", scripts=None, **fields):
    return json.dumps({"scripts": {"test": test, **(scripts or {})}, **fields})


def check_cost_is_found(run, file="src/shop.js"):
    assert run.exit_code == 1, run
    assert run.members("unexpected") == ["cost"], run
    assert run.member("cost")["filePath"] == file


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("package", "locking", "link"),
    [
        ("npm@10", "npm install --package-lock-only", "*"),
        ("pnpm@10", "pnpm install --lockfile-only", "workspace:*"),
        ("yarn@1", "yarn install", "*"),
        ("@yarnpkg/cli-dist@4", "yarn install --mode=update-lockfile", "workspace:*"),
        ("bun@1", "bun install --lockfile-only", "workspace:*"),
    ],
)
def test_each_side_runs_its_own_workspaces(project, package, locking, link):
    dependencies = {"rates": link, "is-number": "7.0.0"}
    project.write(
        {
            ".gitignore": "node_modules\n.yarn\n",
            "package.json": json.dumps({"private": True, "workspaces": ["packages/*"]}),
            "packages/rates/package.json": json.dumps({"name": "rates", "version": "1.0.0"}),
            "packages/shop/package.json": manifest(name="shop", version="1.0.0", dependencies=dependencies),
        }
        | ({"pnpm-workspace.yaml": "packages: [packages/*]"} if "pnpm" in package else {})
    )
    command = ["npm", "exec", "--yes", f"--package={package}", "--", *locking.split()]
    env = project.env | {"YARN_ENABLE_IMMUTABLE_INSTALLS": "0"}
    subprocess.run(command, cwd=project.root, env=env, check=True)
    shop = "require('is-number');\nconst { rate } = require('rates');\nexports.cost = () => rate() * 100;"
    files = {"rates/index.js": SHOP["src/rate.js"], "shop/src/shop.js": shop, "shop/test/shop.test.js": TEST}
    project.sides({f"packages/{name}": text for name, text in files.items()})
    check_cost_is_found(project.compare(), "packages/shop/src/shop.js")


@pytest.mark.thorough
def test_another_version_of_a_dependency_is_compared(project):
    files = {
        "package.json": manifest(dependencies={"ms": "<<2.0.0|2.1.3>>"}),
        "src/shop.js": "const ms = require('ms');\nexports.cost = () => [ms('1 week')];",
        "test/shop.test.js": TEST,
    }
    run = project.sides(files).compare()
    check_cost_is_found(run)
    assert run.findings["dependencies"] == ["ms 2.0.0 -> 2.1.3"]


@pytest.mark.thorough
def test_a_package_that_is_no_workspace_is_installed_too(project):
    files = {f"client/{name}": text for name, text in SHOP.items()}
    files["client/src/shop.js"] += "\nrequire('ms');"
    files["client/package.json"] = manifest(dependencies={"ms": "2.1.3", "top": "file:.."})
    files |= {"package.json": manifest("npm --prefix client test", name="top"), ".realdiff/config.yml": "workdir: ."}
    check_cost_is_found(project.sides(files).compare(), "client/src/shop.js")


def test_an_edited_code_generator_is_followed(project):
    files = SHOP | {
        "package.json": manifest(scripts={"pretest": "node generate.js"}),
        "src/rate.js": "exports.rate = () => require('./made');",
        "generate.js": """
            const rate = () => <<2|3>>;
            require('fs').writeFileSync('src/made.js', `module.exports = ${rate()};`);
        """,
    }
    run = project.sides(files).compare()
    assert run.members("unexpected") in (["cost"], ["rate"]), run


def test_an_edited_setting_is_followed(project):
    files = {
        "package.json": manifest(imports={"#rate": "./src/<<low|high>>.js"}),
        "src/low.js": "exports.rate = 2;",
        "src/high.js": "exports.rate = 3;",
        "src/shop.js": "const { rate } = require('#rate');\nexports.cost = () => rate * 100;",
        "test/shop.test.js": TEST,
    }
    check_cost_is_found(project.sides(files).compare())


@pytest.mark.parametrize("loader", ["require", "import"])
def test_code_from_the_users_checkout_is_refused(project, loader):
    test = f"require('node:test').test('it', async () => (await {loader}('{project.root}/src/shop.js')).cost());"
    run = project.sides(SHOP | {"package.json": manifest(), "test/shop.test.js": test}).compare()
    assert run.exit_code == 3, run
    assert "did not run its own source" in run.findings["refusal"]["reason"]


@pytest.mark.parametrize(("forbidden", "exit_code"), [("=> 3", 5), ("finally", 4)])
def test_a_failing_build_is_blamed_on_its_cause(project, forbidden, exit_code):
    files = SHOP | {"package.json": manifest(scripts={"pretest": f"! grep -q '{forbidden}' src/rate.js"})}
    assert project.sides(files).compare().exit_code == exit_code


def test_a_built_base_is_tried_without_probes_where_they_mask_a_regression(project):
    test = """
        const { rate } = require('../dist/rate');
        require('node:test').test('short', () => require('node:assert').deepEqual([rate(), `${rate}`], [2, '() => 2']));
    """
    files = {"package.json": manifest(scripts={"pretest": "cp -r src dist"}), "test/rate.test.js": test}
    run = project.sides(SHOP | files).compare()
    assert [each["testId"] for each in run.findings["tests"]["regressed"]] == ["test/rate.test.js::short"], run


def test_a_file_that_only_probes_keep_from_loading_is_our_failure(project):
    files = SHOP | {"package.json": manifest(), "test/other.test.js": "require('node:test').test('it', () => {});"}
    files["src/shop.js"] += "\nif (`${exports.cost}`.length > 20) throw new Error('changed');"
    files["test/shop.test.js"] = "require('../src/shop');"
    assert project.sides(files).compare().exit_code == 4


def test_another_runner_is_refused_by_name(project):
    run = project.sides(SHOP | {"package.json": manifest("ava")}).compare()
    assert run.exit_code == 3, run
    assert "`ava`" in run.findings["refusal"]["reason"]


@pytest.mark.thorough
def test_a_repeat_starts_with_what_babel_has_compiled(project):
    counter = project.folder / "compiled"
    plugin = (
        f"""() => ({{ pre(file) {{ require('fs').appendFileSync('{counter}', `${{file.opts.filename}}\\n`); }} }})"""
    )
    packages = MOCHA | {"@babel/core": "7.26.0", "@babel/register": "7.25.9"}
    files = SHOP | {
        "package.json": manifest("mocha -r @babel/register", devDependencies=packages),
        "babel.config.js": f"module.exports = {{ plugins: [{plugin}] }};",
        "test/shop.test.js": "it('it', () => { require('../src/shop').cost(); });",
    }
    check_cost_is_found(project.sides(files).compare("--jobs", 1))
    assert counter.read_text().count("shop.test.js") == 2


TYPED = {
    "src/rate.ts": "export const rate = (): number => <<2|3>>;",
    "src/shop.ts": "import { rate } from './rate';\n\nexport function cost(): number { return rate() * 100; }",
    "src/ambient.d.ts": "declare function it(title: string, test: () => void): void;",
    "test/shop.test.ts": "import { cost } from '../src/shop';\nit('it', () => { cost(); });",
    "tsconfig.json": json.dumps(
        {
            "compilerOptions": {"strict": True, "noUnusedLocals": True, "module": "node16", "types": []},
            "ts-node": {"files": True},
        }
    ),
}
MOCHA = {"mocha": "11.7.5"}


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("command", "packages"),
    [
        ("mocha -r ts-node/register test/*.ts", MOCHA | {"ts-node": "10.9.2", "typescript": "5.6.3"}),
        ("mocha --import=tsx test/*.ts", MOCHA | {"tsx": "4.20.6"}),
        ("tsc --outDir dist && mocha dist/test", MOCHA | {"typescript": "7.1.2"}),
        ("esbuild test/shop.test.ts --bundle --minify --outdir=dist && mocha dist", MOCHA | {"esbuild": "0.25.10"}),
    ],
)
def test_a_finding_names_the_source_that_was_compiled(project, command, packages):
    run = project.sides(TYPED | {"package.json": manifest(command, devDependencies=packages)}).compare()
    check_cost_is_found(run, "src/shop.ts")
    assert run.member("cost")["line"] == 3
