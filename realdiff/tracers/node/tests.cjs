// One test, and all that is gathered while it runs.
"use strict";

const { sum } = require("./digests.cjs");
const plan = require("./plan.cjs");
const { Allowance } = require("./values.cjs");
const writer = require("./writer.cjs");

const { bigint: now } = process.hrtime;
const { focus, selection } = plan;
const recorded = selection.record && new Set(selection.record);
const brief = new Set(selection.brief);

const newSummary = () => ({
  members: new Map(),
  stack: new Set(),
  unseen: new Set(),
  causes: new Set(),
  exposed: false,
  testData: false,
});

class Test {
  /** `about` holds further fields of its `end` line. */
  constructor(id, about = {}) {
    this.id = id;
    this.about = { slot: id, ...about };
    this.result = "";
    this.message = "";
    this.began = undefined;
    this.isOver = false;
    this.isRecorded = plan.mode === "record" && (!recorded || recorded.has(id));
    this.isBrief = brief.has(id);
    this.isWide = focus.wide || focus.wideFiles.includes(about.file);
    this.isAwake = this.isRecorded || this.isWide || focus.exhaustive;
    /** The frame that stands for the test's own code. */
    this.root = { site: undefined, test: this, depth: 0, hasEnded: false, isConcurrent: false };
    this.openSeeds = 0;
    this.openCalls = [];
    this.allowances = new Map();
    this.statefulCalls = new Map();
    this.reached = new Set();
    this.opened = new Set();
    this.summary = newSummary();
    this.summary.testData = focus.testData.length > 0 && plan.probes().dataReaders.includes(about.file);
  }

  emit(event) {
    writer.emit(event, this.id);
  }

  begin() {
    this.began = now();
    this.emit({ e: "begin", test: this.id });
  }

  allowance(site, purpose, pool, isSmall) {
    let own = this.allowances.get(site);
    if (!own) this.allowances.set(site, (own = {}));
    return (own[purpose] ??= new Allowance(pool, isSmall ? pool : undefined));
  }

  declare(site) {
    if (!site.isDeclared) writer.emit({ e: "member", name: site.name, file: site.file, line: site.line });
    site.isDeclared = true;
  }

  /** Without a digest, the call is only counted. */
  count(site, digest, partial = 0, isOrdered = false) {
    const { members, causes } = this.summary;
    let entry = members.get(site.name);
    if (!entry) {
      members.set(site.name, (entry = [0, 0, 0]));
      for (const cause of site.causes) causes.add(cause);
      this.declare(site);
    }
    entry[1]++;
    if (digest !== undefined) entry[0] = sum(entry[0], digest, isOrdered ? entry[1] : 0);
    entry[2] |= partial;
  }

  /** Writes what has been gathered so far. */
  report() {
    const { members, stack, unseen, causes, exposed, testData } = this.summary;
    if (members.size || causes.size || testData) {
      this.summary = newSummary();
      const sets = { stack: [...stack], unseen: [...unseen], causes: [...causes] };
      this.emit({ e: "summary", members: Object.fromEntries(members), ...sets, exposed, testData });
    }
    if (this.reached.size || this.opened.size) {
      this.emit({ e: "reach", code: [...this.reached], files: [...this.opened] });
      this.reached.clear();
      this.opened.clear();
    }
  }

  noteClosed(call) {
    const last = this.openCalls.pop();
    if (last !== call) this.openCalls[(last.place = call.place)] = last;
  }

  /** Callees first. */
  closeCalls() {
    for (const call of [...this.openCalls].sort((a, b) => b.id - a.id)) call.close();
  }

  end() {
    this.isOver = true;
    this.allowances.clear();
    const seconds = this.began ? Number(now() - this.began) / 1e9 : 0;
    const message = this.message.slice(0, 2000);
    writer.emit({ e: "end", test: this.id, result: this.result || "passed", message, seconds, ...this.about });
  }
}

module.exports = { Test };
