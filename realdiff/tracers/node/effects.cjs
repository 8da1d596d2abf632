// What a call does besides returning: its output, its I/O and the module variables that it writes.
"use strict";

const { types } = require("node:util");
const { digest } = require("./digests.cjs");
const { own } = require("./shapes.cjs");
const { read } = require("./values.cjs");

const MOST_ACTIONS = 10_000;
const { get: sizeOf } = Object.getOwnPropertyDescriptor(Map.prototype, "size");
const { values: valuesOf } = Map.prototype;
const memos = new Set();

const isObject = (value) => (typeof value === "object" && value !== null) || typeof value === "function";
const isCode = (value) => typeof value === "function" && (types.isProxy(value) || !Object.keys(value).length);

/** Whether a write only stored what the call worked out and returned, in a place that was empty. */
function isMemo(name, held, before, result) {
  if (/cache|memo(?!ry)/i.test(name)) return true;
  if (result === undefined || result === null || types.isProxy(held)) return false;
  if (before.held === undefined || before.held === null) return held === result;
  const [, table] = before.nodes;
  if (table?.[0] !== "map" || !before.looksFirst) return false;
  const size = table[4] ?? table[3].length;
  if (types.isMap(held)) return sizeOf.call(held) > size && [...valuesOf.call(held)].includes(result);
  const keys = isObject(held) ? Object.keys(held) : [];
  return keys.length > size && keys.some((key) => own(held, key) === result);
}

/** Collects for one call, its callees included. */
class Effects {
  constructor(call) {
    this.call = call;
    this.variables = new Map();
    this.printed = [];
    this.actions = [];
    this.files = new Map();
    this.replaced = [];
  }

  /** Notes what a variable holds before this call, or something in it, can write it. */
  touch(variable, held, looksFirst) {
    if (this.variables.has(variable) || memos.has(variable.name)) return;
    const allowance = this.call.allowance("globals");
    const budget = allowance.next;
    // What cannot be changed in place can only be replaced, which shows without reading it.
    const nodes = isObject(held) ? allowance.read([`global ${variable.name}`], [held]).nodes : undefined;
    this.variables.set(variable, { held, nodes, budget, looksFirst });
  }

  changedVariables() {
    const found = new Map();
    for (const [variable, before] of this.variables) {
      const held = variable.get();
      if (!isObject(held) && Object.is(held, before.held)) continue;
      const key = `global ${variable.name}`;
      before.nodes ??= read([key], [before.held], before.budget).nodes;
      if (digest(read([key], [held], before.budget).nodes) === digest(before.nodes)) continue;
      if (isMemo(variable.name, held, before, this.call.result)) {
        memos.add(variable.name);
      } else {
        found.set(key, held);
        this.replaced.push(before.nodes);
      }
    }
    return found;
  }

  /** A value, if there were any. */
  read() {
    if (!(this.variables.size || this.printed.length || this.actions.length || this.files.size)) return undefined;
    const found = this.changedVariables();
    if (this.printed.length) found.set("output", this.printed.every(isText) ? this.printed.join("") : this.printed);
    if (this.actions.length) found.set("io", this.actions);
    if (this.files.size) found.set("files", [...this.files]);
    const keys = [...found.keys()].sort();
    const roots = keys.map((key) => found.get(key));
    return keys.length ? this.call.allowance("effects").read(keys, roots) : undefined;
  }
}

const isText = (item) => typeof item === "string";

/** Runs `action` on the effects of each call that answers for what happens in `frame`. */
function collect(frame, action) {
  if (!frame?.test.openSeeds) return;
  for (; frame.site; frame = frame.caller) {
    const { call } = frame;
    if (call?.hasEffects) action((call.effects ??= new Effects(call)));
  }
}

function touchVariables(frame) {
  for (const number of frame.site.variables) {
    const variable = frame.module.variables[number];
    const held = variable.get();
    if (!isCode(held)) collect(frame, (effects) => effects.touch(variable, held, frame.site.looksUp));
  }
}

/** `parts` are the arguments of `console.log`, or of a standard stream's `write`. */
function noteOutput(frame, parts, ending) {
  const isPlain = parts.every((part) => !isObject(part) && typeof part !== "symbol");
  collect(frame, ({ printed }) => {
    if (printed.length < MOST_ACTIONS) printed.push(isPlain ? parts.map(String).join(" ") + ending : parts);
  });
}

function noteAction(frame, action) {
  collect(frame, (effects) => effects.actions.length < MOST_ACTIONS && effects.actions.push(action));
}

function noteFile(frame, path, content, appends) {
  collect(frame, ({ files }) => files.set(path, (appends ? (files.get(path) ?? "") : "") + content));
}

module.exports = { noteAction, noteFile, noteOutput, touchVariables };
