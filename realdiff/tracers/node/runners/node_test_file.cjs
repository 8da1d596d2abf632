// Follows the tests of node:test in the process that runs them.
"use strict";

const context = require("../context.cjs");
const { intercept } = require("../patching.cjs");
const { prepareForTests } = require("../realms.cjs");
const { sourceOf } = require("../selection.cjs");
const session = require("../session.cjs");

const isSuite = (entry) => entry.reportedType === "suite";
const titlesOf = (entry) => (entry.parent ? [...titlesOf(entry.parent), entry.name] : []);
const causeOf = (error) => error?.cause ?? error;

class FileRun {
  #file;
  #tests = new Map();
  #uncaught;

  /** Without a file, all files run in this process. */
  constructor(file) {
    this.#file = file;
    // Several files run at once.
    session.board += `-${process.pid}`;
    session.open(file);
    prepareForTests(globalThis);
    process.on("uncaughtExceptionMonitor", (error) => this.#noteUncaught(error));
    process.prependListener("exit", (status) => this.#finish(status));
  }

  follow(prototype) {
    intercept(prototype, "createSubtest", (create) => this.#register(create()));
    intercept(prototype, "run", (run, args, entry) => this.#run(entry, run));
    intercept(prototype, "runHook", (run, [name], entry) => this.#runHook(entry, name, run));
    intercept(prototype, "postRun", (postRun, args, entry) => {
      // This may start the next test, and the results of subtests count only afterwards.
      if (!entry.subtests.length) this.#conclude(entry);
      postRun();
      if (entry.subtests.length) this.#conclude(entry);
    });
  }

  #chosenIn(suite) {
    return suite.subtests.flatMap((entry) => (isSuite(entry) ? this.#chosenIn(entry) : (this.#tests.get(entry) ?? [])));
  }

  #register(entry) {
    if (isSuite(entry)) return entry;
    let parent = entry.parent;
    while (isSuite(parent)) parent = parent.parent;
    const file = this.#file ?? sourceOf(entry.entryFile ?? entry.loc?.file ?? "");
    const [test] = session.collect([{ file, titles: titlesOf(entry), parent: this.#tests.get(parent) }]);
    this.#tests.set(entry, test);
    if (!test) Object.assign(entry, { fn() {}, skipped: true, expectedAssertions: undefined });
    return entry;
  }

  #run(entry, run) {
    const test = this.#tests.get(entry);
    if (!entry.skipped) session.begin(test);
    // A hook works for the test that runs it.
    const frame = test?.root ?? (entry.parent ? undefined : context.current);
    context.enter(entry, frame);
    return context.within(frame, run);
  }

  #runHook(entry, name, run) {
    if (!isSuite(entry) || (name !== "before" && name !== "after")) return run();
    const chosen = this.#chosenIn(entry);
    // With no `before`, an `after` closes what the suite opened as it loaded.
    if (!chosen.length && entry.subtests.length && entry.hooks.before.length) return Promise.resolve();
    if (name === "before") session.begin(chosen[0]);
    return run();
  }

  #conclude(entry) {
    const { error } = entry;
    if (isSuite(entry)) {
      if (!error || error.failureType === "subtestsFailed") return;
      if (entry.subtests.length) session.fail(this.#chosenIn(entry), causeOf(error));
      else this.#uncaught ??= causeOf(error);
      return;
    }
    const isCancelledSetUp = error?.failureType === "cancelledByParent" && entry.parent?.error;
    const result = error ? (entry.isTodo ? "xfailed" : "failed") : entry.skipped ? "skipped" : "passed";
    session.conclude(this.#tests.get(entry), result, causeOf(isCancelledSetUp ? entry.parent.error : error) ?? "");
  }

  #noteUncaught(error) {
    if (!session.isInTest) this.#uncaught ??= error;
  }

  #finish(status) {
    // The test that ended the process is left unfinished, and so counts as crashed.
    if (session.isInTest) return;
    const file = this.#file ?? "(files)";
    if (this.#uncaught || (status && !this.#tests.size)) {
      session.couldNotLoad(file, this.#uncaught ?? `It ended with status ${status}.`);
    }
    session.finish();
  }
}

module.exports = { FileRun };
