// Follows Vitest's tests in a worker.
"use strict";

const context = require("../context.cjs");
const { prepareForTests } = require("../realms.cjs");
const { sourceOf } = require("../selection.cjs");
const session = require("../session.cjs");

const entriesIn = (suite) => suite.tasks.flatMap((task) => (task.type === "suite" ? entriesIn(task) : [task]));
const titlesOf = (task) => (task && !task.filepath ? [...titlesOf(task.suite), task.name].filter(Boolean) : []);
const isRun = (task) => task.mode === "run" || task.mode === "queued" || task.mode === "only";
const errorOf = (task) => task.result?.errors?.[0];

function skipEmptySuites(suite) {
  for (const inner of suite.tasks.filter((task) => task.type === "suite")) skipEmptySuites(inner);
  if (suite.tasks.length && !suite.tasks.some(isRun)) suite.mode = "skip";
}

function extendRunner(Base, realm) {
  const tests = new WeakMap();
  const testsIn = (suite) => entriesIn(suite).flatMap((task) => (isRun(task) && tests.get(task)) || []);
  prepareForTests(realm);

  function collect(fileTask) {
    const file = sourceOf(fileTask.filepath);
    if (errorOf(fileTask)) return session.couldNotLoad(file, errorOf(fileTask));
    const entries = entriesIn(fileTask);
    session.collect(entries.map((task) => ({ file, titles: titlesOf(task) }))).forEach((test, index) => {
      tests.set(entries[index], test);
      if (!test) entries[index].mode = "skip";
    });
    return skipEmptySuites(fileTask);
  }

  function conclude(task) {
    const state = task.result?.state;
    const passed = task.fails ? "xfailed" : "passed";
    const result = state === "fail" ? "failed" : state === "pass" ? passed : "skipped";
    session.conclude(tests.get(task), result, errorOf(task) ?? "");
  }

  return class extends Base {
    onBeforeCollect(paths) {
      session.open(sourceOf(paths[0]), this.config.name);
      return super.onBeforeCollect?.(paths);
    }

    onCollected(files) {
      files.forEach(collect);
      return super.onCollected?.(files);
    }

    onBeforeRunSuite(suite) {
      session.begin(testsIn(suite)[0]);
      return super.onBeforeRunSuite?.(suite);
    }

    onBeforeRunTask(task) {
      const test = tests.get(task);
      if (test && isRun(task)) {
        session.begin(test);
        // The runner awaits this method, and so goes on in this test's context, among concurrent ones too.
        context.current = test.root;
      }
      return super.onBeforeRunTask?.(task);
    }

    onAfterRunTask(task) {
      conclude(task);
      return super.onAfterRunTask?.(task);
    }

    onAfterRunSuite(suite) {
      const chosen = entriesIn(suite).filter((task) => tests.get(task));
      if (errorOf(suite))
        session.fail(
          chosen.map((task) => tests.get(task)),
          errorOf(suite),
        );
      chosen.forEach(conclude);
      return super.onAfterRunSuite?.(suite);
    }

    onAfterRunFiles(files) {
      session.finish();
      return super.onAfterRunFiles?.(files);
    }
  };
}

module.exports = { extendRunner };
