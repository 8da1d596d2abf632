// One traced call from entry to exit, and what is written about it.
"use strict";

const { digest, sum } = require("./digests.cjs");
const plan = require("./plan.cjs");
const { Ready, addVariables, functionsIn, siteNumberOf } = require("./shapes.cjs");
const { OPAQUE, TRUNCATED } = require("./values.cjs");

// No caller will read what a test's own call left behind.
const DIRECT_FACTOR = 40;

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
    this.seed = this.reached = this.digested = this.valued = this.kept = this.hasEffects = false;
    this.helper = this.effects = this.inputs = this.result = this.causes = this.yields = undefined;
    this.ending = "";
    this.yieldCount = this.stream = this.partial = 0;
    this.place = this.test.openCalls.push(this) - 1;
  }

  /** Says whether any was new. */
  addCauses(causes) {
    const known = this.causes;
    this.reached = true;
    if (known === causes || (known && causes.every((cause) => known.includes(cause)))) return false;
    this.causes = known ? [...new Set([...known, ...causes])] : causes;
    return true;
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
    this.stream = sum(this.stream, digest(value.nodes), ++this.yieldCount);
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
      if (this.locals && !this.site.inEditedFile && functionsIn(this.result).length) {
        const node = ["record", "closure", [], []];
        addVariables(node[2], node[3], this.site.locals, this.locals);
        keys.push("(captured)");
        roots.push(new Ready(node));
      }
    }
    const outcome = this.allowance(this.reached ? "reached" : "out").read(keys, roots);
    this.partial |= outcome.partial;
    if (this.seed && this.returnsForeignFunction()) this.partial |= OPAQUE;
    return outcome;
  }

  /** What a library's function has captured cannot be seen. */
  returnsForeignFunction() {
    const { result } = this;
    return typeof result === "function" && !this.args.includes(result) && siteNumberOf(result) === undefined;
  }

  close() {
    const { test } = this;
    this.isOpen = this.hasEffects = false;
    test.noteClosed(this);
    if (this.seed) test.openSeeds--;
    const effects = this.effects?.read();
    if (effects && this.helper) this.kept = this.valued = true;
    const isWritten = test.isRecorded && this.kept;
    if (this.digested || isWritten) {
      const outcome = this.valued ? this.readOutcome() : undefined;
      const caused = effects && this.seed ? effects.nodes : 0;
      const out = digest([this.ending, outcome ? unnamed(outcome) : 0, this.stream, caused]);
      if (this.digested) test.count(this.site, out, this.partial, this.isOrdered);
      if (isWritten) this.write(out, outcome, effects);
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

  write(out, outcome, effects) {
    const { site, inputs } = this;
    const { parent, via } = this.lineage();
    const unlessEmpty = (items) => (items?.length ? items : undefined);
    this.test.declare(site);
    this.test.emit({
      e: "call",
      id: this.id,
      member: site.name,
      out,
      parent,
      in: inputs && digest(unnamed(inputs)),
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
