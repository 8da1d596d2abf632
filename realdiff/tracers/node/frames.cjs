// What probes talk to. Every running member has a frame; tracing.cjs decides which of them have their values read.
"use strict";

const context = require("./context.cjs");
const { noteOutput } = require("./effects.cjs");
const { noteModule } = require("./modules.cjs");
const plan = require("./plan.cjs");
const session = require("./session.cjs");
const { notePrivateFields, own } = require("./shapes.cjs");
const { siteAt } = require("./sites.cjs");
const tracing = require("./tracing.cjs");

const { apply } = Reflect;
const { guarded } = session;
// These numbers are in the probes: see languages/node/probes.py.
const [AWAITING, RESUMING, YIELDING, ITERATING, DELEGATING, CALLING_BACK, LOGGING, WRITING] = [0, 1, 2, 3, 4, 5, 6, 7];
const [LOADED, PRIVATE_FIELDS] = [-1, -2];
// A loop of callbacks, each scheduled by the last, must not keep them all.
const LONGEST_CHAIN = 200;
let lastId = 0;

/** Probes set `v` to the result, and `t` if it was thrown. */
class Frame {
  constructor(site, module, self, args, captured) {
    const outer = context.current;
    const caller = session.callerAt(outer);
    this.id = ++lastId;
    this.site = site;
    this.module = module;
    this.self = self;
    this.args = args;
    this.captured = captured;
    this.locals = undefined;
    this.outer = outer;
    this.test = caller.test;
    this.caller = caller.hasEnded && caller.depth > LONGEST_CHAIN ? caller.test.root : caller;
    this.depth = this.caller.depth + 1;
    this.isConcurrent = site.suspends || caller.isConcurrent || caller.hasEnded;
    this.isRunning = true;
    this.hasEnded = false;
    this.call = undefined;
    this.v = tracing.UNFINISHED;
    this.t = false;
  }

  end() {
    this.suspend();
    this.hasEnded = true;
    if (this.locals && this.test.openSeeds) guarded(tracing.noteClosures, this);
    if (this.call) guarded(tracing.leave, this);
    this.self = this.args = this.captured = this.locals = this.outer = this.v = undefined;
  }

  /** Returns `value`, or what stands in for it. */
  on(event, value) {
    if (event === RESUMING) this.resume();
    else if (event === AWAITING) this.suspend();
    else if (event === YIELDING) this.yield(value);
    else if (event === ITERATING || event === DELEGATING) return this.iterate(value, event === DELEGATING);
    else if (event === CALLING_BACK && this.call) guarded(tracing.callBack, this, value);
    else IDLE.on(event, value);
    return value;
  }

  suspend() {
    if (this.isRunning) context.current = this.outer;
    this.isRunning = false;
  }

  resume() {
    if (!this.isRunning) {
      this.outer = context.current;
      this.isRunning = true;
      if (this.site.yields && this.outer !== this.caller) guarded(tracing.handOver, this, session.callerAt(this.outer));
    }
    context.current = this;
  }

  yield(value) {
    if (this.call) guarded(tracing.addYield, this, value);
    this.suspend();
  }

  /** `for await` and `yield*` suspend the frame between the steps of an iterator, which must run inside it. */
  iterate(iterable, delegates) {
    const asyncMethod = this.site.awaits ? iterable?.[Symbol.asyncIterator] : undefined;
    const method = asyncMethod ?? iterable?.[Symbol.iterator];
    if (typeof method !== "function") return iterable;
    const iterator = apply(method, iterable, []);
    const stepper = (step) => step && ((...args) => this.step(iterator, step, args, delegates));
    const follower = {
      next: stepper(iterator.next),
      get return() {
        return stepper(iterator.return);
      },
      get throw() {
        return stepper(iterator.throw);
      },
    };
    return { [asyncMethod ? Symbol.asyncIterator : Symbol.iterator]: () => follower };
  }

  step(iterator, step, args, delegates) {
    this.resume();
    const result = apply(step, iterator, args);
    if (delegates && this.call) guarded(noteDelegated, this, result);
    this.suspend();
    return result;
  }
}

function noteDelegated(frame, result) {
  if (context.isPromise(result)) context.watch(result, (failed, step) => failed || guarded(noteDelegated, frame, step));
  else if (frame.call && !own(result, "done")) tracing.addYield(frame, own(result, "value"));
}

/** For a callback that is only part of the member that it is written in. */
const IDLE = {
  v: undefined,
  t: false,
  end() {
    this.v = undefined;
  },
  on(event, value) {
    if (event === LOGGING) guarded(noteOutput, context.current, value, "\n");
    if (event === WRITING) guarded(noteOutput, context.current, value.slice(0, 1), "");
    return value;
  },
};

/** Gives a file the function that its probes call. `get` reads the file's variables by number. */
function connect(fileNumber, get) {
  context.enable();
  const module = noteModule(fileNumber, get);
  return (number, self, args, captured) => {
    if (number === LOADED) return undefined;
    if (number === PRIVATE_FIELDS) return notePrivateFields(self, args, captured);
    const site = siteAt(number);
    if (plan.reach) session.callerAt(context.current).test.reached.add(number);
    if (site.isInline && !tracing.standsAlone(site)) return IDLE;
    const frame = new Frame(site, module, self, args, captured);
    if (site.role || frame.test.isAwake) guarded(tracing.start, frame);
    context.current = frame;
    return frame;
  };
}

module.exports = { connect };
