// One traced call from entry to exit, and what is written about it.
"use strict";

const { types } = require("node:util");
const plan = require("./plan.cjs");
const { Ready, own } = require("./shapes.cjs");
const { TRUNCATED } = require("./values.cjs");
const writer = require("./writer.cjs");

// No caller will read what a test's own call left behind.
const DIRECT_FACTOR = 40;

function addVariables(keys, roots, names, get) {
  for (let index = 0; index < names.length; index++) {
    try {
      roots.push(get(index));
      keys.push(names[index]);
    } catch {
      // It is not initialised yet.
    }
  }
}

function holdsFunction(value) {
  if (typeof value !== "object" || value === null) return typeof value === "function";
  if (types.isProxy(value) || ArrayBuffer.isView(value)) return false;
  const keys = Array.isArray(value) ? [0, 1] : Object.keys(value);
  return keys.some((key) => typeof own(value, key) === "function");
}

// Parameter names are left out, as renaming one changes nothing.
const unnamed = ({ nodes }) => [nodes[0][3], nodes.slice(1)];

class Call {
  constructor(frame) {
    this.id = frame.id;
    this.site = frame.site;
    this.test = frame.test;
    this.frame = frame;
    // The frame lets go of these when it ends, and a promise may settle later.
    this.self = frame.self;
    this.args = frame.args;
    this.captured = frame.captured;
    this.locals = undefined;
    this.direct = !frame.caller.site;
    this.isOrdered = !frame.isConcurrent;
    this.isOpen = true;
    // seed: it is edited, or reads what is. reached: a seed ran in it.
    this.seed = this.reached = this.digested = this.valued = this.kept = false;
    this.helper = this.effects = this.inputs = this.result = this.causes = this.yields = undefined;
    this.ending = "";
    this.yieldCount = this.stream = this.partial = 0;
    this.test.openCalls.add(this);
  }

  /** Says whether any was new. */
  addCauses(causes) {
    const before = this.causes?.size ?? -1;
    this.causes ??= new Set();
    for (const cause of causes) this.causes.add(cause);
    this.reached = true;
    return this.causes.size > before;
  }

  allowance(purpose) {
    const pool = plan.focus.pool * (this.direct && this.seed ? DIRECT_FACTOR : 1);
    // A caller that is neither compared by the survey nor called by the test can only be a consequence.
    const isBystander = !(this.seed || this.direct || this.digested || this.site.differing);
    return this.test.allowance(this.site, purpose, pool, isBystander);
  }

  addArguments(keys, roots) {
    const { site, args } = this;
    if (site.hasReceiver) {
      keys.push("this");
      roots.push(this.self);
    }
    for (let index = 0; index < args.length; index++) {
      keys.push(site.parameters[index]);
      roots.push(args[index]);
    }
    addVariables(keys, roots, site.captured, this.captured);
  }

  readInputs() {
    if (!this.test.isRecorded) return;
    const [keys, roots] = [[], []];
    this.addArguments(keys, roots);
    this.inputs = this.allowance("in").read(keys, roots);
  }

  addYield(item) {
    const value = this.allowance("yield").read(["yield"], [item]);
    this.stream = writer.sum(this.stream, writer.digest(value.nodes), ++this.yieldCount);
    this.partial |= value.partial;
    if (this.test.isRecorded) (this.yields ??= []).push(value.nodes);
  }

  settle(failed, result) {
    this.ending = failed ? "raise" : "return";
    this.result = result;
    this.locals ??= this.frame.locals;
  }

  unsettle() {
    this.ending = "";
    this.result = undefined;
  }

  readOutcome() {
    const [keys, roots] = [[], []];
    if (this.ending) {
      keys.push(this.ending);
      roots.push(this.result);
      this.addArguments(keys, roots);
      // What a returned function has captured is part of it. Edited code may arrange that as it likes.
      if (this.locals && !this.site.inEditedFile && holdsFunction(this.result)) {
        const node = ["record", "closure", [], []];
        addVariables(node[2], node[3], this.site.locals, this.locals);
        keys.push("(captured)");
        roots.push(new Ready(node));
      }
    }
    const outcome = this.allowance(this.reached ? "reached" : "out").read(keys, roots);
    this.partial |= outcome.partial;
    return outcome;
  }

  close() {
    const { test } = this;
    this.isOpen = false;
    test.openCalls.delete(this);
    if (this.seed) test.openSeeds--;
    const effects = this.effects?.read();
    if (effects && this.helper) this.kept = this.valued = true;
    const isWritten = test.isRecorded && this.kept;
    if (this.digested || isWritten) {
      const outcome = this.valued ? this.readOutcome() : undefined;
      const caused = effects && this.seed ? effects.nodes : 0;
      const digest = writer.digest([this.ending, outcome ? unnamed(outcome) : 0, this.stream, caused]);
      if (this.digested) test.count(this.site, digest, this.partial, this.isOrdered);
      if (isWritten) this.write(digest, outcome, effects);
    }
    this.self = this.args = this.captured = this.locals = this.result = undefined;
    this.effects = this.inputs = this.yields = undefined;
  }

  /** The nearest caller that is written too, and the members on the way there. */
  lineage() {
    const via = [];
    for (let frame = this.frame.caller; frame.site; frame = frame.caller) {
      const { call } = frame;
      if (call && call.id < this.id && call.test === this.test && (call.isOpen || call.kept)) {
        call.kept = true;
        return { parent: call.id, via: via.reverse() };
      }
      via.push(frame.site.name);
    }
    return { via: via.reverse() };
  }

  write(digest, outcome, effects) {
    const { site, inputs } = this;
    const { parent, via } = this.lineage();
    const unlessEmpty = (items) => (items?.length ? items : undefined);
    this.test.declare(site);
    this.test.emit({
      e: "call",
      id: this.id,
      member: site.name,
      out: digest,
      parent,
      in: inputs && writer.digest(unnamed(inputs)),
      inputs: inputs?.nodes,
      outcome: outcome?.nodes,
      effects: effects?.nodes,
      replaced: unlessEmpty(this.effects?.replaced),
      yields: this.yields,
      via: unlessEmpty(via),
      causes: this.causes && [...this.causes].sort(),
      helper: this.helper?.id,
      seed: this.seed || undefined,
      cut: Boolean(this.partial & TRUNCATED) || undefined,
      direct: this.direct || undefined,
      concurrent: !this.isOrdered || undefined,
      stateful: site.stateful || undefined,
    });
  }
}

module.exports = { Call };
