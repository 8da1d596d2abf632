// Vitest, from version 1. A reporter adjusts its settings in the main process, which gives the workers our runner.
"use strict";

const { writeFileSync } = require("node:fs");
const { join, resolve } = require("node:path");
const plan = require("../plan.cjs");
const { sourceOf, wantsFile } = require("../selection.cjs");

function adjustArguments(argv) {
  const kept = argv.filter((word) => !/^(-w|--(coverage|typecheck|watch|ui|run)(\.enabled)?(=.*)?)$/.test(word));
  const reporter = require.resolve("./vitest_reporter.mjs");
  argv.splice(0, argv.length, ...kept, "--run", "--coverage.enabled=false", `--reporter=${reporter}`);
}

/** It lies in the project, so that it imports the project's own Vitest. */
function writeRunner(config, version) {
  const [major, minor] = version.split(".").map(Number);
  const standard =
    major * 100 + minor > 400
      ? 'TestRunner as Base } from "vitest"'
      : 'VitestTestRunner as Base } from "vitest/runners"';
  const base = config.runner ? `Base from ${JSON.stringify(config.runner)}` : `{ ${standard}`;
  const path = join(config.root, `.realdiff-runner-${Buffer.from(`${config.name}`).toString("hex")}.mjs`);
  const extended = 'process[Symbol.for("realdiff.vitest")]().extendRunner(Base, globalThis)';
  writeFileSync(path, `import ${base};\nexport default ${extended};\n`);
  return path;
}

function pickFiles(specifications) {
  const pathOf = (specification) => specification.moduleId ?? specification[1];
  const wanted = specifications.filter((each) => wantsFile(sourceOf(pathOf(each))));
  if (!wanted.length) {
    const session = require("../session.cjs");
    session.open();
    session.finish();
  }
  // Vitest's own order follows the files' sizes and earlier results.
  return wanted.sort((a, b) => (pathOf(a) < pathOf(b) ? -1 : Number(pathOf(a) > pathOf(b))));
}

function configure(vitest) {
  const { installed } = plan.probes();
  // For a simulated browser Vite reads only what is in the project, and the packages lie outside it.
  for (const project of vitest.projects) (project.vite ?? project.server).config.server.fs.allow.push(...installed);
  const projects = new Set(vitest.projects.map((project) => project.config));
  for (const config of projects) {
    config.runner = writeRunner(config, vitest.version ?? "1.0");
    if (plan.isTraced && config.typecheck) config.typecheck.enabled = false;
  }
  for (const config of new Set([vitest.config, ...projects])) {
    Object.assign(config, { bail: 0, fileParallelism: false, maxWorkers: 1, minWorkers: 1 });
    config.sequence.seed = 1;
  }
  vitest.config.sequence.sequencer = class extends vitest.config.sequence.sequencer {
    async sort(specifications) {
      return pickFiles(specifications);
    }
  };
}

const blamed = new Set();

/** A rejection or an exception that no test caught fails the run, though every test passes. */
function reportUnhandled(errors = []) {
  for (const error of errors.filter((each) => each?.VITEST_TEST_PATH)) {
    if (blamed.has(error.VITEST_TEST_PATH)) continue;
    blamed.add(error.VITEST_TEST_PATH);
    const session = require("../session.cjs");
    session.open();
    session.couldNotLoad(sourceOf(resolve(error.VITEST_TEST_PATH)), error);
    session.finish();
  }
}

const extendRunner = (Base, realm) => require("./vitest_runner.cjs").extendRunner(Base, realm);

module.exports = { adjustArguments, configure, extendRunner, reportUnhandled };
