// Every Node process of a test run starts here. Most are launchers and tools, so little is loaded until it is needed.
"use strict";

const { appendFileSync, existsSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

function hookRunners() {
  const { whenLoaded } = require("./patching.cjs");
  const runner = (name) => require(`./runners/${name}.cjs`);
  const script = (isMainThread && process.argv[1]) || "";

  whenLoaded(/\/jest-config\/build\/index\.js$/, (exports) => runner("jest").patchSettings(exports));
  whenLoaded(/\/jest-runner\/build\/index\.js$/, (exports) => runner("jest").patchScheduling(exports));
  whenLoaded(/\/jest-circus\/(build\/)?runner\.js$/, (exports) => runner("jest").patchAdapter(exports));
  whenLoaded(/\/@jest\/transform\/build\/index\.js$/, (exports) => runner("jest_transforms").patchTransforms(exports));
  whenLoaded(/\/mocha\/lib\/mocha\.c?js$/, (exports) => runner("mocha").patchMocha(exports));
  Object.defineProperty(process, Symbol.for("realdiff.vitest"), { value: () => runner("vitest") });

  if (/\/(\.bin|mocha\/bin)\/_?mocha(\.c?js)?$/.test(script)) runner("mocha").adjustArguments(process.argv);
  else if (/\/vitest(\.mjs)?$/.test(script)) runner("vitest").adjustArguments(process.argv);
  else if (isMainThread && process.execArgv.includes("--test")) runner("node_test").followFiles();
  else if (script && !script.includes("/node_modules/")) runner("node_test").awaitTests(script);
}

/** In a build, probes only say which files ran. */
function noteLoadedFiles(list) {
  const connect = (fileNumber) => (appendFileSync(list, `${fileNumber}\n`), () => undefined);
  Object.defineProperty(globalThis, "__realdiff", { value: connect });
}

// A stray child may outlive its run.
if (existsSync(process.env.REALDIFF_PLAN ?? "")) {
  const { expose } = require("./realms.cjs");
  expose(globalThis);
  require("./outside.cjs");
  require("./typescript.cjs");
  if (process.env.REALDIFF_CHILD) require("./world.cjs");
  else hookRunners();
} else if (process.env.REALDIFF_LOADED) {
  noteLoadedFiles(process.env.REALDIFF_LOADED);
}
