// Names the tests the same way in every run, and picks those that this run is to execute.
"use strict";

const plan = require("./plan.cjs");
const { LOADING, normalise } = require("./writer.cjs");

const { selection } = plan;
const only = selection.only && new Set(selection.only);
const skipped = new Set(selection.skip);
const isPartial = Boolean(only) || skipped.size > 0 || selection.shards > 1;
const stem = (path) => path.replace(/\.[^./]+$/, "").split("/");

function keyOf(name) {
  return require("node:crypto").createHash("sha256").update(name).digest("hex").slice(0, 16);
}

const shardOf = (name) => Number(BigInt(`0x${keyOf(name)}`) % BigInt(selection.shards));

/** The source file of a test file, which may have been compiled into another folder. */
function sourceOf(path) {
  const file = plan.relative(path) ?? path;
  if (plan.harness.has(file)) return file;
  const compiled = stem(file);
  let [best, bestScore] = [file, 0];
  for (const candidate of plan.harness) {
    const parts = stem(candidate);
    let [start, end] = [0, 0];
    while (end < parts.length && parts.at(-1 - end) === compiled.at(-1 - end)) end++;
    while (start < parts.length - end && parts[start] === compiled[start]) start++;
    // All of its path is accounted for, but for one folder such as `src`.
    if (end && start + end >= parts.length - 1 && start + end > bestScore) [best, bestScore] = [candidate, start + end];
  }
  return best;
}

const isIn = (file, id) => id === file || id.startsWith(`${file}::`);

/** For a runner that gives each file a world of its own, where a test's company is its file. */
function wantsFile(file) {
  if (selection.skipFiles.includes(file) || (selection.shards > 1 && shardOf(file) !== selection.shard)) return false;
  return !only || only.has(LOADING) || selection.only.some((id) => isIn(file, id));
}

/** For a runner that loads all files into one world. */
function mayLeaveOut(file) {
  return selection.skipFiles.includes(file) || Boolean(selection.onlyFiles && !selection.onlyFiles.includes(file));
}

/** The name of the test's definition, which the table of probes has for the edited test files. */
function definitionOf(file, title) {
  const patterns = plan.focus.testsEdited ? (plan.probes().titles[file] ?? []) : [];
  const exact = patterns.find(([name]) => name === title);
  return `${file}::${(exact ?? patterns.find(([, pattern]) => new RegExp(pattern, "s").test(title)))?.[0] ?? title}`;
}

class Chooser {
  #repeats = new Map();
  #counts = new Map();
  #position = 0;
  #isolatedFile;
  #awaited;

  /** `variant` tells apart the runs of one file under several configurations. */
  constructor(isolatedFile, variant = "") {
    this.variant = [process.env.REALDIFF_VARIANT, variant].map((part) => (part ? `(${part}) ` : "")).join("");
    this.#isolatedFile = isolatedFile;
    const ours = (selection.only ?? []).filter((id) => id !== LOADING && (!isolatedFile || isIn(isolatedFile, id)));
    this.#awaited = new Set(selection.company ? ours : []);
  }

  #next(counts, key) {
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return counts.get(key);
  }

  /** To be called for each test in the suite's order. `parent` is what it gave for the test that made this one. */
  choose(file, titles, parent) {
    const title = normalise(titles.join(" > "));
    const name = `${file}::${this.variant}${title}`;
    const repeat = this.#next(this.#repeats, name);
    const unique = repeat === 1 ? name : `${name} (${repeat})`;
    // The slot finds a test again whose title holds something that differs from run to run.
    const within = parent ? `${parent.about.slot.slice(0, -1)}.` : `${file}::${this.variant}[#`;
    const slot = `${within}${this.#next(this.#counts, within)}]`;
    const id = only?.has(slot) ? slot : unique;
    const about = { slot, file, position: this.#position++, source: definitionOf(file, title) };
    const isNamed = Boolean(parent) || this.#isNamed(id, name, slot);
    return { id, about, isChosen: isNamed && this.#isOurs(id, slot, parent) };
  }

  #isNamed(id, name, slot) {
    // An error outside any test is reported under the file's name, and needs all of its tests to recur.
    if (!only || only.has(this.#isolatedFile)) return true;
    const isAwaited = this.#awaited.size > 0;
    const holds = (other) =>
      other === id || other.startsWith(`${name} > `) || other.startsWith(`${slot.slice(0, -1)}.`);
    const held = selection.only.filter(holds);
    for (const each of held) this.#awaited.delete(each);
    return isAwaited || held.length > 0;
  }

  #isOurs(id, slot, parent) {
    if (skipped.size && skipped.has(keyOf(id))) return false;
    if (parent || this.#isolatedFile || selection.shards === 1) return true;
    return (selection.assigned[keyOf(id)] ?? shardOf(slot)) % selection.shards === selection.shard;
  }
}

module.exports = { Chooser, isPartial, mayLeaveOut, sourceOf, wantsFile };
