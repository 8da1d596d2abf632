// Readers for the types of Node itself, whose fields are hidden, or full of handles, ports and counters.
"use strict";

const { apply, getOwnPropertyDescriptor } = Reflect;

const unreadable = (object, name) => ["opaque", name, null, []];
// What stands for a resource has no content to compare.
const handle = (object, name) => ["text", name, null, [""]];
const spelled = (type) => (object, name) => ["text", name, null, [apply(type.prototype.toString, object, [])]];

function byGetters(...names) {
  return (type) => (object, name) => {
    const items = names.map((each) => apply(getOwnPropertyDescriptor(type.prototype, each).get, object, []));
    return ["record", name, [...names], items];
  };
}

const STREAM_INTERNALS = /^[_[]|^(socket|client|rawHeaders|rawTrailers|outputData|outputSize|complete|fd)$/;

/** Applications keep their own fields on streams, requests and responses. */
function stream(object, name, addFields) {
  return addFields(["record", name, [], []], object, (key) => key === "[kOutHeaders]" || !STREAM_INTERNALS.test(key));
}

function headers(type) {
  return (object, name) => {
    const entries = [...apply(type.prototype.entries, object, [])];
    return ["map", name, entries.map(([key]) => key), entries.map(([, item]) => item)];
  };
}

// For each name: the module that has the type, and what makes its reader.
const TYPES = new Map([
  ["URL", ["node:url", spelled]],
  ["URLSearchParams", ["node:url", spelled]],
  ["Socket", ["node:net", () => handle]],
  ["Server", ["node:net", () => handle]],
  ["Agent", ["node:http", () => handle]],
  ["ClientRequest", ["node:http", () => handle]],
  ["ChildProcess", ["node:child_process", () => handle]],
  ["Worker", ["node:worker_threads", () => handle]],
  ["MessagePort", ["node:worker_threads", () => handle]],
  ["AsyncResource", ["node:async_hooks", () => handle]],
  ["AsyncLocalStorage", ["node:async_hooks", () => handle]],
  ["Module", ["node:module", () => handle]],
  ["Console", ["node:console", () => handle]],
  ["Stream", ["node:stream", () => stream]],
  ["Headers", ["", headers]],
  ["Request", ["", byGetters("method", "url", "headers")]],
  ["Response", ["", byGetters("status", "headers")]],
  ["AbortSignal", ["", byGetters("aborted")]],
  ["DOMException", ["", byGetters("name", "message")]],
]);
const handles = new WeakSet([Object.getPrototypeOf(process)]);
const has = (prototype, key) => getOwnPropertyDescriptor(prototype, key) !== undefined;

/** The reader for objects that inherit from `prototype`, whose constructor has this name. */
function platformReader(name, prototype) {
  const isTimer = (name === "Timeout" || name === "Immediate") && has(prototype, "hasRef");
  if (isTimer || handles.has(prototype)) return handle;
  // A simulated DOM's nodes lead to the whole of its window.
  if ((name === "Node" && has(prototype, "ownerDocument")) || (name === "Event" && has(prototype, "bubbles"))) {
    return unreadable;
  }
  const [home, makeReader] = TYPES.get(name) ?? [];
  const type = makeReader && (home ? require(home) : globalThis)[name];
  return type?.prototype === prototype ? makeReader(type) : undefined;
}

/** For a test runner's own objects. */
function treatAsHandle(prototype) {
  handles.add(prototype);
}

module.exports = { platformReader, treatAsHandle };
