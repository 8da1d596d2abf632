// Writes this thread's trace file, with whatever differs from run to run by accident taken out.
"use strict";

const { openSync, writeSync } = require("node:fs");
const { threadId } = require("node:worker_threads");
const plan = require("./plan.cjs");

// Tests replace these.
const { stringify } = JSON;
const { from: bytesOf } = Buffer;
const exit = process.reallyExit ?? process.exit;

const LOADING = "(loading)";
const FLUSH_CHARACTERS = 1 << 20;
const SHORTEST_ACCIDENT = "$rd0".length;
const EXIT_CANNOT_WRITE = 74;
const CHECKOUT = new RegExp(`${plan.trees.replace(/[^\w/]/g, "\\$&")}/\\w+/(src|tmp)`, "g");
const PLACE_IN_STACK = /(<root>\/[^\s:"\\]+):\d+:\d+/g;
const PROBE_NUMBERS = /\$rd\d+(\(\d+)?/g;
const ESCAPE = /\\(?:\\|(ud[89a-f]))/g;

const path = `${plan.output}/${process.pid}-${threadId}-${process.hrtime.bigint()}.ndjson`;
const randomNames = new Set();
let descriptor;
let pending = `${stringify({ e: "hello", version: 1, language: "node" })}\n`;
let owner = LOADING;

function normalise(text) {
  if (text.length < SHORTEST_ACCIDENT) return text;
  if (text.includes(plan.trees)) {
    text = text.replace(CHECKOUT, (_, folder) => (folder === "src" ? "<root>" : "<tmp>"));
    text = text.replace(PLACE_IN_STACK, "$1");
    for (const name of randomNames) text = text.replaceAll(name, `${name.slice(0, -6)}XXXXXX`);
  }
  return text.includes("$rd") ? text.replace(PROBE_NUMBERS, "$$rd") : text;
}

/** The line belongs to `test`, if one is given. */
function emit(event, test = owner) {
  if (test !== owner && event.e !== "begin") emit({ e: "resume", test: (owner = test) });
  owner = test;
  const line = normalise(stringify(event));
  // Half a surrogate pair is no character, so its escape becomes text.
  pending += `${line.includes("\\ud") ? line.replace(ESCAPE, (whole, half) => (half ? `\\${whole}` : whole)) : line}\n`;
  if (pending.length > FLUSH_CHARACTERS) flush();
}

function flush() {
  const data = bytesOf(pending);
  pending = "";
  try {
    descriptor ??= openSync(path, "a", 0o600);
    for (let written = 0; written < data.length; ) written += writeSync(descriptor, data, written);
  } catch {
    // Going on would leave a trace with a silent hole in it.
    exit.call(process, EXIT_CANNOT_WRITE);
  }
}

module.exports = { LOADING, emit, flush, normalise, randomNames, stringify };
