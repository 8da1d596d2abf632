// Knows which call is running, and carries that into the callbacks and continuations that it schedules.
"use strict";

const { createHook, executionAsyncResource } = require("node:async_hooks");
const { types } = require("node:util");
const { promiseHooks } = require("node:v8");

const { apply, getPrototypeOf, getOwnPropertyDescriptor } = Reflect;
const { then } = Promise.prototype;
const ignore = () => {};

class Itself {
  constructor(object) {
    return object;
  }
}

/** Private fields can be put on any object, and no code can see them there. */
class Origin extends Itself {
  #frame;

  static set(resource, frame) {
    if (!(#frame in resource)) new Origin(resource);
    resource.#frame = frame;
  }

  static get(resource) {
    return #frame in resource ? resource.#frame : undefined;
  }
}

/** Whether the subject handles a promise, and the promises through which we watch it. */
class Handling extends Itself {
  #state = { isHandled: false, watchers: [] };

  static of(promise) {
    if (!(#state in promise)) new Handling(promise);
    return promise.#state;
  }
}

const context = { current: undefined, enable, enter, isPromise, watch, within };
const interrupted = [];
let isEnabled = false;
let isOurs = false;

function enable() {
  if (isEnabled) return;
  isEnabled = true;
  createHook({
    init: (id, type, trigger, resource) => Origin.set(resource, context.current),
    before() {
      interrupted.push(context.current);
      context.current = Origin.get(executionAsyncResource());
    },
    after() {
      context.current = interrupted.pop();
    },
  }).enable();
  promiseHooks.onInit((promise, parent) => {
    if (parent && !isOurs) noteHandled(Handling.of(parent));
  });
}

function noteHandled(handling) {
  handling.isHandled = true;
  while (handling.watchers.length) chain(handling.watchers.pop(), undefined, ignore);
}

function chain(promise, onValue, onError) {
  isOurs = true;
  try {
    return apply(then, promise, [onValue, onError]);
  } finally {
    isOurs = false;
  }
}

/** Of any realm. Chaining to a subclass's would run its constructor. */
function isPromise(value) {
  if (!types.isPromise(value) || getOwnPropertyDescriptor(value, "constructor")) return false;
  const prototype = getPrototypeOf(value);
  return !types.isProxy(prototype) && getOwnPropertyDescriptor(prototype, Symbol.toStringTag)?.value === "Promise";
}

/** Hears how a promise settles. A rejection that the subject leaves unhandled stays so, through the watcher. */
function watch(promise, onSettled) {
  const handling = Handling.of(promise);
  const watcher = chain(
    promise,
    (value) => void onSettled(false, value),
    (error) => {
      onSettled(true, error);
      if (!handling.isHandled) throw error;
    },
  );
  if (!handling.isHandled) handling.watchers.push(watcher);
}

/** Makes `frame` the caller of whatever runs in the scope of an async resource. */
function enter(resource, frame) {
  Origin.set(resource, frame);
}

function within(frame, action) {
  const outer = context.current;
  context.current = frame;
  try {
    return action();
  } finally {
    context.current = outer;
  }
}

module.exports = context;
