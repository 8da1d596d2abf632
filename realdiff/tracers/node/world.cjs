// Watches the process touch the world: files read and written, requests made, programs started.
"use strict";

const childProcess = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { basename, dirname, resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const { types } = require("node:util");
const threads = require("node:worker_threads");
const context = require("./context.cjs");
const { noteAction, noteFile } = require("./effects.cjs");
const { intercept } = require("./patching.cjs");
const plan = require("./plan.cjs");
const session = require("./session.cjs");
const { own } = require("./shapes.cjs");
const { reach } = require("./tracing.cjs");
const { randomNames } = require("./writer.cjs");

const { files: editedFiles, testData } = plan.focus;
const INHERITED = Object.entries(process.env).filter(([name]) => /^REALDIFF_(PLAN|PROBES)$/.test(name));
const PRELOAD = `--require ${JSON.stringify(require.resolve("./preload.cjs"))}`;
const caller = () => session.callerAt(context.current);
const testName = () => caller().test.id.replaceAll("\0", "");
const isCompilerCache = (path) => path?.startsWith(plan.probes().cache);
const isInTests = () => session.isRunner || Boolean(process.env.REALDIFF_CHILD);

function pathOf(name) {
  if (typeof name === "string") return resolve(name);
  return !types.isProxy(name) && name instanceof URL ? fileURLToPath(name) : undefined;
}

function textOf(data) {
  if (typeof data === "string") return data;
  return types.isUint8Array(data) ? Buffer.from(data).toString("latin1") : "";
}

/** Runs `observer(args)` before each call. What it is built on, as readFile is on open, is not heard again. */
function observe(owner, name, observer) {
  intercept(owner, name, (callOriginal, args, receiver) => {
    if (observe.isInside) return callOriginal();
    observe.isInside = true;
    try {
      session.guarded(observer, args, receiver);
      return callOriginal();
    } finally {
      observe.isInside = false;
    }
  });
}

function observeFiles(name, observer) {
  observe(fs, name, observer);
  observe(fs, `${name}Sync`, observer);
  observe(fs.promises, name, observer);
}

function noteRead(name, isListing) {
  const file = plan.relative(pathOf(name) ?? "");
  if (file === undefined || file.includes("node_modules/") || file.endsWith(".snap")) return;
  const frame = caller();
  if (plan.reach) frame.test.opened.add(isListing ? `${file}/` : file);
  const causes = editedFiles.filter((each) => (isListing ? dirname(each) : each) === file);
  // A runner reads the manifest, and compiled files, for itself.
  const isTestInput = !frame.site && causes.length && !/(^|\/)package\.json$|\.[cm]?js$/.test(file);
  if (testData.includes(file) || isTestInput) frame.test.summary.testData = true;
  if (causes.length && (frame.site || isTestInput)) reach(frame, causes, true);
}

function noteWrite(name, data, appends) {
  const path = pathOf(name);
  if (path === undefined || path.includes("/node_modules/") || isCompilerCache(path)) return;
  const file = plan.relative(path);
  if (file && plan.selection.shards > 1 && !/(^|\/)\./.test(file)) session.gap("wrote", file);
  noteFile(caller(), path, textOf(data), appends);
}

function watchFiles() {
  if (editedFiles.length || testData.length || plan.reach) {
    for (const name of ["readFile", "open", "createReadStream"]) observeFiles(name, ([file]) => noteRead(file, false));
    for (const name of ["readdir", "opendir"]) observeFiles(name, ([folder]) => noteRead(folder, true));
  }
  observeFiles("writeFile", ([file, data]) => noteWrite(file, data, false));
  observeFiles("appendFile", ([file, data]) => noteWrite(file, data, true));
  observe(fs.WriteStream.prototype, "write", ([data], stream) => noteWrite(own(stream, "path"), data, true));
  for (const [name, count] of Object.entries({ rm: 1, rmdir: 1, unlink: 1, rename: 2, copyFile: 2, symlink: 2 })) {
    observeFiles(name, (args) => {
      const paths = args.slice(0, count).map(pathOf);
      if (!paths.some(isCompilerCache)) noteAction(caller(), [name, ...paths]);
    });
  }
  const remember = (path) => typeof path === "string" && randomNames.add(basename(path));
  for (const [owner, name] of [
    [fs, "mkdtempSync"],
    [fs.promises, "mkdtemp"],
  ]) {
    intercept(owner, name, (callOriginal) => {
      const made = callOriginal();
      if (context.isPromise(made)) context.watch(made, (failed, path) => remember(path));
      else remember(made);
      return made;
    });
  }
}

/** A request that only asks is no effect, as reading a file is none. */
function watchRequests() {
  observe(globalThis, "fetch", ([address, options = {}]) => {
    const method = own(options, "method");
    if (typeof method !== "string" || /^(GET|HEAD)$/i.test(method)) return;
    const path = typeof address === "string" ? address.replace(/:\d+\//, "/") : "";
    noteAction(caller(), ["fetch", method, path, textOf(own(options, "body"))]);
  });
  const { prototype } = require("node:http").OutgoingMessage;
  for (const name of ["write", "end"]) {
    observe(prototype, name, ([data]) => textOf(data) && noteAction(caller(), ["send", textOf(data)]));
  }
}

/** A child is traced for the test that starts it, even if that gives it an environment of its own. */
function traced(environment) {
  const options = environment.NODE_OPTIONS ?? "";
  return {
    ...environment,
    ...Object.fromEntries(INHERITED),
    NODE_OPTIONS: options.includes(PRELOAD) ? options : `${PRELOAD} ${options}`.trim(),
    REALDIFF_CHILD: "1",
    REALDIFF_BOARD: session.board,
    REALDIFF_TEST: testName(),
  };
}

function followChildren() {
  const noteProgram = (words) => {
    if (caller().site) noteAction(caller(), ["spawn", ...words]);
  };
  intercept(childProcess.ChildProcess.prototype, "spawn", (callOriginal, [options]) => {
    if (!isInTests()) return callOriginal();
    const given = Object.fromEntries((options.envPairs ?? []).map((pair) => pair.split(/=(.*)/s, 2)));
    noteProgram(options.args ?? []);
    return callOriginal([{ ...options, envPairs: Object.entries(traced(given)).map((pair) => pair.join("=")) }]);
  });
  for (const name of ["spawnSync", "execSync", "execFileSync"]) {
    intercept(childProcess, name, (callOriginal, [program, ...rest]) => {
      if (!isInTests()) return callOriginal();
      const words = name !== "execSync" && (Array.isArray(rest[0]) || rest.length > 1) ? [rest.shift() ?? []] : [];
      noteProgram([program, ...words.flat()]);
      return callOriginal([program, ...words, { ...rest[0], env: traced(rest[0]?.env ?? process.env) }]);
    });
  }
}

/** A worker takes a copy of the environment, and its preloads from that. */
function followWorkers() {
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, [file, options, ...rest], target) {
      const start = (given) => Reflect.construct(Worker, [file, given, ...rest], target);
      if (!isInTests()) return start(options);
      if (options?.env && options.env !== threads.SHARE_ENV) return start({ ...options, env: traced(options.env) });
      process.env.REALDIFF_TEST = testName();
      return start(options);
    },
  });
}

if (plan.isTraced) {
  watchFiles();
  watchRequests();
  followChildren();
  followWorkers();
  syncBuiltinESMExports();
}
