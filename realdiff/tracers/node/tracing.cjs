// Decides which calls are traced. It sleeps until a seed runs: edited code, or a reader of something edited.
"use strict";

const { Call } = require("./calls.cjs");
const context = require("./context.cjs");
const { touchVariables } = require("./effects.cjs");
const plan = require("./plan.cjs");
const session = require("./session.cjs");
const { functionsIn, noteClosure, siteNumberOf } = require("./shapes.cjs");
const { TRUNCATED } = require("./values.cjs");

const UNFINISHED = Symbol("unfinished");
// Readers of shared state are recorded to find the lowest member that a stored value changes.
const STATEFUL_CALLS = 50;

const isOpenSeed = (frame) => frame.call?.seed && frame.call.isOpen;

/** Whether a callback runs outside the call of the member that it is written in, which would answer for it. */
function standsAlone(site) {
  for (let frame = session.callerAt(context.current); frame.site; frame = frame.caller) {
    const isOwner = frame.site.number === site.owner || frame.site.owner === site.owner;
    if (isOwner && (!site.role || isOpenSeed(frame))) return false;
  }
  return true;
}

function start(frame) {
  if (frame.site.role) startSeed(frame);
  else if (!frame.site.excluded) startOther(frame);
  if (frame.test.openSeeds) touchVariables(frame);
}

function startSeed(frame) {
  const { site, test } = frame;
  if (site.excluded) return reach(frame.caller, site.causes, true);
  if (site.role === "one-sided" && !site.isInline && seedServedBy(frame)?.site.inEditedFile) {
    // A helper that one side lacks is answered for by the edited member that runs it.
    return test.count(site);
  }
  reach(frame.caller, site.causes);
  const call = open(frame);
  call.seed = call.digested = call.valued = call.kept = call.reached = true;
  call.addCauses(site.causes);
  if (test.isRecorded && !site.inEditedFile) call.helper = seedServedBy(frame)?.call;
  test.openSeeds++;
  test.isAwake = true;
  call.readInputs();
  call.hasEffects = true;
  return undefined;
}

function startOther(frame) {
  const { site, test } = frame;
  const direct = !frame.caller.site;
  const digested = plan.focus.exhaustive || (direct && test.isWide);
  const wanted = digested || (test.isRecorded && isRecorded(site, test, direct));
  const helper = test.openSeeds && test.isRecorded && !site.inEditedFile ? seedServedBy(frame)?.call : undefined;
  if (!(wanted || helper)) return;
  const call = open(frame);
  call.digested = digested;
  call.kept = wanted && (!test.isBrief || site.differing);
  call.valued = call.kept || digested;
  call.helper = helper;
  if (call.kept) call.readInputs();
  call.hasEffects = Boolean(helper);
}

function isRecorded(site, test, direct) {
  if (test.isBrief) return site.differing;
  if (direct || site.watched || site.differing) return true;
  if (!(site.stateful && session.hasSeeded)) return false;
  const seen = (test.statefulCalls.get(site) ?? 0) + 1;
  test.statefulCalls.set(site, seen);
  return seen <= STATEFUL_CALLS;
}

/** The frame of the seed that calls this one, itself or through more of the edited files. */
function seedServedBy(frame) {
  for (let caller = frame.caller; caller.site; caller = caller.caller) {
    if (isOpenSeed(caller)) return caller;
    if (!caller.site.inEditedFile) break;
  }
  return undefined;
}

function open(frame) {
  return (frame.call = new Call(frame));
}

/** Digests the outcome of a call that is already running. */
function attach(frame) {
  const call = frame.call ?? open(frame);
  call.digested = call.valued = call.kept = true;
  return call;
}

/** Something edited is in use in `frame`: follows its result into the lowest caller outside the edited files. */
function reach(frame, causes, nearest = false) {
  const { summary } = frame.test;
  session.hasSeeded = true;
  for (const cause of causes) summary.causes.add(cause);
  let isSearching = true;
  for (; frame.site; frame = frame.caller) {
    const { site } = frame;
    if (site.excluded) continue;
    summary.stack.add(site.name);
    if (isSearching && (nearest || !site.inEditedFile)) {
      isSearching = nearest && site.inEditedFile;
      nearest = false;
      // One that only scheduled this work has ended, so a survey cannot see its outcome.
      if (frame.hasEnded) summary.unseen.add(site.name);
      else attach(frame);
    }
    if (frame.call?.addCauses(causes) === false && (frame.call.seed || !isSearching)) return;
  }
  summary.exposed ||= isSearching;
}

/** A generator is run by whoever asks for its next value. */
function handOver(frame, consumer) {
  for (let above = consumer; above.site; above = above.caller) if (above === frame) return;
  frame.caller = consumer;
  frame.test = consumer.test;
  const { call, site } = frame;
  if (call?.reached && call.isOpen && (call.seed || site.inEditedFile)) reach(consumer, call.causes ?? []);
}

function addYield(frame, value) {
  if (frame.call.valued && frame.call.isOpen) frame.call.addYield(value);
}

/** What a member passes to its callback is part of its outcome. */
function callBack(frame, args) {
  addYield(frame, args);
  if (frame.hasEnded) finish(frame);
}

/** Edited code can have an unedited factory make another function than before, which shows only in what it captured. */
function noteClosures(frame) {
  const { site, locals } = frame;
  if (site.inEditedFile || !seedServedBy(frame)) return;
  for (const made of functionsIn(frame.v)) {
    if (site.closures.includes(siteNumberOf(made))) noteClosure(made, site.locals, locals);
  }
}

function leave(frame) {
  const { call, v: result } = frame;
  if (!call.isOpen) return;
  if (result !== UNFINISHED) call.settle(frame.t, result);
  if (!frame.t && (call.valued || call.hasEffects) && context.isPromise(result)) {
    call.isOrdered = false;
    context.watch(result, (failed, value) => {
      call.settle(failed, value);
      session.guarded(finish, frame);
    });
    call.unsettle();
  } else if (frame.site.callsBack && call.valued && !frame.t && !call.yieldCount) {
    call.isOrdered = false;
  } else {
    finish(frame);
  }
}

function finish(frame) {
  const { call } = frame;
  if (!call.isOpen) return;
  call.close();
  if (call.partial & TRUNCATED && call.reached && !plan.focus.exhaustive) attachOutermost(frame);
  session.afterCall(call.test);
}

/** What a hot member's reads left out is still there when the test's own call returns. */
function attachOutermost(cut) {
  let outermost;
  for (let frame = cut.caller; frame.site; frame = frame.caller) {
    if (!frame.site.excluded && !frame.hasEnded) outermost = frame;
  }
  if (outermost) attach(outermost).reached = true;
}

module.exports = { UNFINISHED, addYield, callBack, handOver, leave, noteClosures, reach, standsAlone, start };
