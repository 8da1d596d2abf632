// node:test. Its exports cannot be replaced, but each test is an async resource, which leads to their class.
"use strict";

const { createHook } = require("node:async_hooks");
const { ChildProcess } = require("node:child_process");
const { resolve } = require("node:path");
const { intercept } = require("../patching.cjs");
const { sourceOf, wantsFile } = require("../selection.cjs");

/** In the process that starts one child for each file: an unwanted file gets a child that does nothing. */
function followFiles() {
  let runsAny = false;
  intercept(ChildProcess.prototype, "spawn", (spawn, [options]) => {
    const isTestFile = options.envPairs?.some((pair) => pair.startsWith("NODE_TEST_CONTEXT="));
    if (isTestFile && !wantsFile(sourceOf(resolve(options.args.at(-1))))) {
      return spawn([{ ...options, file: "/bin/sh", args: ["sh", "-c", ""] }]);
    }
    runsAny ||= isTestFile;
    return spawn();
  });
  if (process.execArgv.some((option) => /test-isolation=none/.test(option))) {
    awaitTests();
    return;
  }
  process.on("exit", (status) => {
    if (runsAny || status) return;
    const session = require("../session.cjs");
    session.open();
    session.finish();
  });
}

/** `script` is a test file if `node --test` started it, and else once it declares a test. */
function awaitTests(script) {
  let run;
  const start = () => (run ??= new (require("./node_test_file.cjs").FileRun)(script && sourceOf(script)));
  if (process.env.NODE_TEST_CONTEXT) start();
  const hook = createHook({
    init(id, type, trigger, resource) {
      if (type !== "Test") return;
      hook.disable();
      start().follow(Object.getPrototypeOf(resource));
    },
  }).enable();
}

module.exports = { awaitTests, followFiles };
