// Jest, from version 27. Its files run one after another in its main process.
"use strict";

const context = require("../context.cjs");
const { intercept, withExports } = require("../patching.cjs");
const plan = require("../plan.cjs");
const { prepareForTests } = require("../realms.cjs");
const { isPartial, sourceOf, wantsFile } = require("../selection.cjs");
const session = require("../session.cjs");

function patchSettings(exports) {
  const fixed = { coverage: false, collectCoverage: false, watch: false, watchAll: false, watchman: false, bail: 0 };
  const shared = { cacheDirectory: `${plan.probes().cache}/jest`, seed: 1 };
  // What a file opens as it loads may be closed only by tests that are left out.
  if (isPartial) shared.forceExit = true;
  const readConfigs = (argv, ...rest) => exports.readConfigs({ ...shared, ...argv, ...fixed }, ...rest);
  return withExports(exports, { readConfigs });
}

/** Several of Jest's projects may run one file. */
function variantOf(file, files) {
  const runs = files.filter((each) => each.path === file.path);
  return runs.length > 1 ? (file.context.config.displayName?.name ?? `${runs.indexOf(file) + 1}`) : "";
}

function patchScheduling(exports) {
  intercept((exports.default ?? exports).prototype, "runTests", async (runTests, [files, ...rest], runner) => {
    const args = rest.map((each) => (each && "serial" in each ? { ...each, serial: true } : each));
    runner.on("test-file-failure", ([{ path }, error]) => session.couldNotLoad(sourceOf(path), error));
    // Jest's own order follows the files' sizes and earlier times.
    const ordered = files.map((file) => [sourceOf(file.path), file]).sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
    const wanted = ordered.filter(([source]) => wantsFile(source));
    for (const [source, file] of wanted) {
      session.open(source, variantOf(file, files));
      await runTests([[file], ...args]);
      session.finish();
    }
    if (!wanted.length) {
      session.open();
      session.finish();
    }
  });
}

function testsIn(block) {
  return block.children.flatMap((child) => (child.type === "test" ? [child] : testsIn(child)));
}

function titlesOf(entry) {
  return entry.parent ? [...titlesOf(entry.parent), entry.name] : [];
}

const firstError = (errors) => (Array.isArray(errors[0]) ? (errors[0][0] ?? errors[0][1]) : errors[0]);

/** Follows the events of jest-circus for one file. */
class FileRun {
  #tests = new Map();

  constructor(file, realm) {
    this.file = file;
    this.realm = realm;
  }

  #chosenIn(block) {
    return testsIn(block).flatMap((entry) => this.#tests.get(entry) ?? []);
  }

  /** Older versions start a concurrent test as it is declared, where it can be neither chosen nor told apart. */
  setup({ runtimeGlobals: { test } = this.realm }) {
    if (`${test?.concurrent}`.includes("mutex")) test.concurrent = test;
  }

  run_start(event, state) {
    const entries = testsIn(state.rootDescribeBlock);
    const tests = session.collect(entries.map((entry) => ({ file: this.file, titles: titlesOf(entry) })));
    entries.forEach((entry, index) => {
      const test = tests[index];
      if (!test) entry.mode = "skip";
      else if (entry.mode === "skip" || entry.mode === "todo") session.conclude(test, "skipped");
      else {
        this.#tests.set(entry, test);
        // A concurrent test starts before its events are sent.
        intercept(entry, "fn", (run) => (session.begin(test), context.within(test.root, run)));
      }
    });
  }

  hook_start({ hook }) {
    if (hook.type === "beforeAll") session.begin(this.#chosenIn(hook.parent)[0]);
  }

  hook_failure({ hook, error }) {
    if (hook.type === "afterAll") session.fail(this.#chosenIn(hook.parent), error);
  }

  test_start({ test }) {
    session.begin(this.#tests.get(test));
  }

  test_skip({ test }) {
    session.conclude(this.#tests.get(test), "skipped");
  }

  test_done({ test }) {
    const isRetried = test.invocations <= (this.realm[Symbol.for("RETRY_TIMES")] ?? 0);
    if (!test.errors.length) session.conclude(this.#tests.get(test), test.failing ? "xfailed" : "passed");
    else if (!isRetried) session.conclude(this.#tests.get(test), "failed", firstError(test.errors));
  }

  run_finish(event, state) {
    if (state.unhandledErrors.length) session.fail(this.#tests.values(), firstError(state.unhandledErrors));
  }
}

function patchAdapter(exports) {
  const adapter = exports.default ?? exports;
  return (globalConfig, config, environment, runtime, path, ...rest) => {
    const run = new FileRun(sourceOf(path), environment.global);
    const theirs = environment.handleTestEvent;
    prepareForTests(environment.global);
    environment.handleTestEvent = (event, state) => {
      run[event.name]?.(event, state);
      return theirs?.call(environment, event, state);
    };
    return adapter(globalConfig, config, environment, runtime, path, ...rest);
  };
}

module.exports = { patchAdapter, patchScheduling, patchSettings };
