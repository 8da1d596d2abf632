// The product's loaded files and their variables: the state that outlives a test.
"use strict";

const { types } = require("node:util");
const context = require("./context.cjs");
const { digest } = require("./digests.cjs");
const plan = require("./plan.cjs");
const session = require("./session.cjs");
const { own } = require("./shapes.cjs");
const { read } = require("./values.cjs");
const writer = require("./writer.cjs");

const STATE_BUDGET = 20_000;
let fresh = [];
let described = [];

function noteModule(number, get) {
  const { file, site, variables, held } = plan.probes().files[number];
  const module = { file, held, variables: variables.map((name, index) => variable(name, () => get(index))) };
  fresh.push(module);
  if (plan.reach) session.callerAt(context.current).test.reached.add(site);
  return module;
}

function variable(name, get) {
  return {
    name,
    get() {
      try {
        return get();
      } catch {
        // It is not initialised yet, or a mock of its module lacks it.
        return undefined;
      }
    },
  };
}

/** Code reads what a CommonJS module exports by the name of each export. */
function* holdings({ variables, held }) {
  for (const { name, get } of variables.slice(0, held)) {
    const value = get();
    const isExports = name === "exports" && typeof value === "object" && value !== null && !types.isProxy(value);
    if (isExports) for (const key of Object.keys(value)) yield [key, own(value, key)];
    else yield [name, value];
  }
}

function describe(moment, module) {
  const digests = {};
  for (const [name, value] of holdings(module)) {
    const { nodes } = read([""], [value], STATE_BUDGET);
    const isCode = typeof value === "function" && nodes[1][3].length <= 1;
    const isEmpty = value === undefined || value === null;
    if (!isCode) digests[`${module.file}::${name}`] = isEmpty ? 0 : digest(nodes);
  }
  if (Object.keys(digests).length) writer.emit({ e: "state", moment, digests });
}

/** For those that have been loaded since this was last called. */
function describeInitialState(isLate) {
  const modules = fresh;
  fresh = [];
  if (!modules.length || plan.mode !== "survey" || !(plan.focus.state || plan.reach || session.hasSeeded)) return;
  for (const module of modules) describe("initial", module);
  described.push(...modules);
  if (isLate) writer.emit({ e: "late", files: modules.map((module) => module.file) });
}

function describeFinalState() {
  // A test may load a file afresh. Each copy counts at both moments.
  for (const module of described) describe("final", module);
  described = [];
}

session.onTestEnd = (test) => describeInitialState(test.id !== writer.LOADING);
session.onFinish = describeFinalState;

module.exports = { noteModule };
