// Mocha, from version 8. All of its files load into one process.
"use strict";

const { readFileSync } = require("node:fs");
const { resolve } = require("node:path");
const context = require("../context.cjs");
const { intercept } = require("../patching.cjs");
const { treatAsHandle } = require("../platform_types.cjs");
const { prepareForTests } = require("../realms.cjs");
const { isPartial, mayLeaveOut, sourceOf } = require("../selection.cjs");
const session = require("../session.cjs");

const DECLARES_TESTS = /^\s*(describe|it|suite|test|context)\b/m;
const DECLARES_ROOT_HOOKS = /^(before|after|setup|teardown|suiteSetup)\w*\(/m;

function adjustArguments(argv) {
  // What a suite opens as it loads is closed by its `after`, which does not run if its tests are left out.
  argv.push("--no-parallel", ...(isPartial ? ["--exit"] : []));
}

function open() {
  if (session.isRunner) return false;
  session.open();
  prepareForTests(globalThis);
  return true;
}

/** A file that only sets things up is needed by the others. */
function isNeeded(path) {
  if (!mayLeaveOut(sourceOf(resolve(path)))) return true;
  const source = readFileSync(path, "utf8");
  return !DECLARES_TESTS.test(source) || DECLARES_ROOT_HOOKS.test(source);
}

/** One at a time, so that one that fails is named and the others still run. */
async function loadEach(mocha, loadFiles) {
  const { files } = mocha;
  mocha.files = [];
  await loadFiles();
  for (const path of files.filter(isNeeded)) {
    mocha.files = [path];
    await loadFiles().catch((error) => session.couldNotLoad(sourceOf(resolve(path)), error));
  }
  mocha.files = files;
}

const suitesIn = (suite) => [suite, ...suite.suites.flatMap(suitesIn)];
const entriesIn = (suite) => suitesIn(suite).flatMap((each) => each.tests);

function follow(runner) {
  const entries = entriesIn(runner.suite);
  const files = new Map(entries.map(({ file }) => [file, ""]));
  for (const path of files.keys()) files.set(path, path ? sourceOf(path) : "");
  const chosen = session.collect(entries.map((entry) => ({ file: files.get(entry.file), titles: entry.titlePath() })));
  const tests = new Map(entries.map((entry, index) => [entry, chosen[index]]));
  const testOf = (entry) => tests.get(entry.retriedTest?.() ?? entry);
  const testsIn = (suite) => entriesIn(suite).flatMap((entry) => (entry.isPending() ? [] : (testOf(entry) ?? [])));
  for (const suite of suitesIn(runner.suite)) {
    suite.tests = suite.tests.filter(testOf);
    suite.bail(false);
  }
  runner.on("suite", (suite) => session.begin(testsIn(suite)[0]));
  runner.on("test", (entry) => session.begin(testOf(entry)));
  runner.on("pass", (entry) => session.conclude(testOf(entry), "passed"));
  runner.on("pending", (entry) => session.conclude(testOf(entry), "skipped"));
  runner.on("fail", (entry, error) => {
    if (entry.type === "test" && !testOf(entry)?.isOver) session.conclude(testOf(entry), "failed", error);
    else session.fail(entry.type === "hook" ? testsIn(entry.parent) : [session.active], error);
  });
  runner.prependListener("end", () => session.finish());
}

function patchMocha(exports) {
  const Mocha = exports.Mocha ?? exports.default ?? exports;
  let isFollowing = false;
  for (const type of [Mocha.Context, Mocha.Runnable, Mocha.Suite]) treatAsHandle(type.prototype);
  intercept(Mocha.prototype, "loadFilesAsync", (load, args, mocha) => (open() ? loadEach(mocha, load) : load()));
  intercept(Mocha.prototype, "loadFiles", (load) => (open(), load()));
  intercept(Mocha.Runner.prototype, "run", (run, args, runner) => {
    // One that a test starts is only part of that test.
    if (!isFollowing) {
      isFollowing = true;
      open();
      follow(runner);
    }
    return run();
  });
  // The last callback of one test is what starts the next.
  intercept(Mocha.Runnable.prototype, "run", (run) => context.within(session.active.root, run));
}

module.exports = { adjustArguments, patchMocha };
