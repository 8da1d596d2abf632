// Divides what happens in this thread among the tests, and reports each as it ends.
"use strict";

const { openSync, readFileSync, writeSync } = require("node:fs");
const { reseed } = require("./chance.cjs");
const context = require("./context.cjs");
const plan = require("./plan.cjs");
const { Chooser } = require("./selection.cjs");
const { omitFields } = require("./shapes.cjs");
const { Test } = require("./tests.cjs");
const writer = require("./writer.cjs");

const { LOADING } = writer;
const { parse } = JSON;
const COLOURS = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]*m`, "g");
const startedBy = process.env.REALDIFF_TEST;

function describeError(error) {
  if (typeof error !== "object" || error === null) return `${error}`;
  const message = typeof error.message === "string" ? error.message : "";
  const name = typeof error.name === "string" && !message.startsWith(error.name) ? `${error.name}: ` : "";
  return `${name}${message}`.replace(COLOURS, "").trim();
}

class Session {
  isRunner = false;
  hasSeeded = false;
  /** The file through which other processes learn which tests are running. */
  board = process.env.REALDIFF_BOARD ?? `${plan.output}/running`;
  onTestEnd = () => {};
  onFinish = () => {};
  #boardDescriptor;
  #loading = new Test(LOADING);
  #running = [];
  #collected = [];
  #served = new Map();
  #gaps = new Set();
  #chooser;

  /** The test that code belongs to when nothing else says. */
  get active() {
    return this.isRunner ? (this.#running.at(-1) ?? this.#loading) : this.#parentsTest();
  }

  /** What an earlier test left running, such as a server, works for the present one. */
  callerAt(frame) {
    if (frame && !frame.hasEnded && !frame.test.isOver && frame.test !== this.#loading && frame.site) return frame;
    const { active } = this;
    const isLive = frame && (frame.test === active || this.#running.includes(frame.test));
    return isLive ? frame : active.root;
  }

  /** A fault of ours must never reach the subject. */
  guarded = (action, first, second, third) => {
    try {
      action(first, second, third);
    } catch (error) {
      this.gap("unread", error.name);
    }
  };

  gap(kind, detail) {
    const key = `${this.active.id} ${kind} ${detail}`;
    if (!this.#gaps.has(key)) this.active.emit({ e: "gap", kind, detail });
    this.#gaps.add(key);
  }

  /** Starts a runner's work: on one file, if each has a world of its own, or else on all. */
  open(isolatedFile, variant) {
    if (!this.isRunner) this.#handIn();
    this.isRunner = true;
    process.env.REALDIFF_BOARD = this.board;
    process.env.REALDIFF_CHILD = "1";
    this.#chooser = new Chooser(isolatedFile, variant);
    this.#loading = new Test(LOADING);
    this.#loading.began = process.hrtime.bigint();
    if (plan.isTraced) context.enable();
    writer.emit({ e: "runner" }, LOADING);
    this.#publish();
    reseed(isolatedFile ?? LOADING);
  }

  /** Takes each test's file and titles, in order. Gives a `Test` for each that is to run. */
  collect(entries) {
    const tests = entries.map(({ file, titles, parent }) => {
      const { id, about, isChosen } = this.#chooser.choose(file, titles, parent);
      return isChosen ? new Test(id, about) : undefined;
    });
    const chosen = tests.filter(Boolean);
    for (const test of chosen) this.#collected.push(test);
    writer.emit({ e: "collected", tests: chosen.map((test) => test.id) });
    return tests;
  }

  couldNotLoad(file, error) {
    writer.emit({ e: "unloadable", test: file, file, message: describeError(error).slice(0, 2000) });
  }

  /** A test lasts until the next begins, so that what a suite does between two belongs to one of them. */
  begin(test) {
    if (!test || test.began || test.isOver) return;
    this.#endLoading();
    for (const earlier of this.#running.filter((each) => each.result)) this.#end(earlier);
    this.#running.push(test);
    test.begin();
    this.#publish();
    reseed(test.about.slot);
  }

  /** A failure stands, whatever is said later. */
  conclude(test, result, error = "") {
    if (!test || test.isOver || test.result === "failed") return;
    test.result = result;
    test.message = describeError(error);
    if (!test.began) this.#end(test);
  }

  /** A suite's set-up or tear-down failed. That fails those of its tests that have not been reported. */
  fail(tests, error) {
    for (const test of tests) this.conclude(test, "failed", error);
  }

  get isInTest() {
    return this.#running.some((test) => !test.result);
  }

  finish() {
    this.#endLoading();
    for (const test of this.#collected.filter((each) => !each.isOver)) {
      test.result ||= "skipped";
      this.#end(test);
    }
    this.#collected = [];
    this.#loading.report();
    this.guarded(this.onFinish);
    writer.emit({ e: "done" });
    this.#publish();
  }

  /** Another process or thread may be killed at any moment. */
  afterCall(test) {
    if (!this.isRunner && !test.openCalls.length) this.#handIn();
  }

  exit() {
    if (!this.isRunner) {
      for (const test of this.#served.values()) this.guarded(() => test.closeCalls());
      this.#handIn();
      if (this.#served.size === 1 && this.#served.has(startedBy)) writer.emit({ e: "done" });
    }
    writer.flush();
  }

  #endLoading() {
    if (!this.#loading.isOver) this.#end(this.#loading);
  }

  #end(test) {
    this.#running = this.#running.filter((each) => each !== test);
    this.guarded(() => test.closeCalls());
    if (test.began) this.guarded(this.onTestEnd, test);
    test.report();
    test.end();
  }

  #handIn() {
    for (const test of this.#served.values()) test.report();
    writer.flush();
  }

  #publish() {
    writer.flush();
    this.#boardDescriptor ??= openSync(this.board, "w", 0o600);
    const running = this.#running.map((test) => [test.id, test.about.file]);
    writeSync(this.#boardDescriptor, `${writer.stringify(running)}\n`, 0);
  }

  #parentsTest() {
    let running = [];
    try {
      running = parse(readFileSync(this.board, "utf8").split("\n")[0]);
    } catch {
      // No runner has started yet.
    }
    const [id, file] = running.find(([each]) => each === startedBy) ?? running.at(-1) ?? [LOADING];
    if (!this.#served.has(id)) this.#served.set(id, new Test(id, { file }));
    return this.#served.get(id);
  }
}

omitFields(plan.focus.fields);
const session = new Session();
process.on("exit", () => session.exit());

module.exports = session;
