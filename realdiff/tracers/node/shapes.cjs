// Turns one object into one node. No getter, proxy trap or other code of the subject's runs, whatever its realm.
"use strict";

const { types } = require("node:util");
const { platformReader } = require("./platform_types.cjs");

const { getOwnPropertyDescriptor, getPrototypeOf, ownKeys, apply } = Reflect;
const { isArray } = Array;
const { toString: sourceOf } = Function.prototype;
const { getTime, toISOString } = Date.prototype;
const { entries: entriesOf } = Map.prototype;
const { values: membersOf } = Set.prototype;
const getter = (owner, name) => getOwnPropertyDescriptor(owner, name).get;
const TypedArray = getPrototypeOf(Uint8Array.prototype);
const [lengthOf, bufferOf, offsetOf] = ["length", "buffer", "byteOffset"].map((name) => getter(TypedArray, name));
const [patternOf, mapSize, setSize] = [
  getter(RegExp.prototype, "source"),
  getter(Map.prototype, "size"),
  getter(Set.prototype, "size"),
];
const FLAGS = Object.entries({ g: "global", i: "ignoreCase", m: "multiline", s: "dotAll", u: "unicode", y: "sticky" });

// The start of a probe, whatever a compiler has done to its names and spaces.
const PROBE = /&&\s*[\w$]+\((\d+),\s*(?:0|_?this\d*),\s*\[/;
const CONTENT = "*";
// Bookkeeping of Node, React and the test runners, which differs by accident.
const INCIDENTAL_SYMBOL = /async_id|kResourceStore|^vitest|^\$\$jest|^jest/;
const INCIDENTAL_IN_ELEMENTS = /^_/;
const LONGEST_SEARCHED = 1000;
const READABLE_NATIVES =
  /^(Object|Function|Array|Map|Set|Date|RegExp|\w*Error|\w+Array|String|Number|Boolean|DataView)$/;

/** An item whose node is already made. */
class Ready {
  #brand;

  constructor(node) {
    this.node = node;
  }

  static is(item) {
    return typeof item === "object" && #brand in item;
  }
}

const opaque = (name) => ["opaque", name, null, []];
const text = (name, content) => ["text", name, null, [content]];
const shapes = new WeakMap();
const privateFields = new WeakMap();
const closures = new WeakMap();
const oneSidedFields = new Map();

/** An own data property. */
function own(object, key) {
  return types.isProxy(object) ? undefined : getOwnPropertyDescriptor(object, key)?.value;
}

function nameOf(callable) {
  const name = own(callable, "name");
  return typeof name === "string" ? name : "";
}

/** What all objects with this prototype have in common. */
function learn(prototype) {
  const shape = { name: "", reader: undefined, hides: false, owners: [], omitted: new Set(), isPlain: true };
  for (let link = prototype; link !== null; link = getPrototypeOf(link)) {
    if (types.isProxy(link)) return { ...shape, reader: () => opaque("Proxy") };
    const maker = own(link, "constructor");
    if (typeof maker !== "function" || types.isProxy(maker)) continue;
    const name = nameOf(maker);
    const source = apply(sourceOf, maker, []);
    shape.name ||= name;
    shape.isPlain &&= name === "Object";
    shape.reader ??= platformReader(name, link);
    if (source.endsWith("{ [native code] }") && !READABLE_NATIVES.test(name)) shape.reader ??= () => opaque(shape.name);
    if (privateFields.has(link)) shape.owners.push(privateFields.get(link));
    else shape.hides ||= source.startsWith("class") && /this\.#\w+ ?=[^=]/.test(source);
    for (const field of oneSidedFields.get(name) ?? []) shape.omitted.add(field);
  }
  return shape;
}

const BARE = learn(null);

function shapeOf(object) {
  const prototype = getPrototypeOf(object);
  if (prototype === null) return BARE;
  let shape = shapes.get(prototype);
  if (!shape) shapes.set(prototype, (shape = learn(prototype)));
  return shape;
}

function addFields(node, object, isWanted, keys = ownKeys(object)) {
  for (const key of keys) {
    const isSymbol = typeof key === "symbol";
    const name = isSymbol ? `[${key.description}]` : key;
    if ((isSymbol && INCIDENTAL_SYMBOL.test(key.description)) || !isWanted(name)) continue;
    const field = getOwnPropertyDescriptor(object, key);
    // What a library hides on an object is seldom its content.
    if (!field.enumerable && (field.get || isSymbol || node[0] === "map")) continue;
    node[2].push(name);
    node[3].push(field.get || field.set ? new Ready(opaque("getter")) : field.value);
  }
  return node;
}

function addVariables(keys, items, names, get) {
  for (let index = 0; index < names.length; index++) {
    try {
      items.push(get(index));
      keys.push(names[index]);
    } catch {
      // It is not initialised yet.
    }
  }
}

function addPrivateFields(node, object, { names, get }, omitted) {
  names.forEach((name, index) => {
    if (omitted?.has(name)) return;
    try {
      node[3].push(get(object, index));
      node[2].push(name);
    } catch {
      // Its constructor has not come that far.
    }
  });
}

function sequence(name, size, budget, itemAt) {
  const items = [];
  if (size <= budget) {
    for (let index = 0; index < size; index++) items.push(itemAt(index));
    return ["list", name, null, items];
  }
  // Both ends: a growing list changes at its tail.
  const half = (budget >> 2) + 1;
  const indices = Array.from({ length: 2 * half }, (_, at) => (at < half ? at : size - 2 * half + at));
  return ["list", name, indices, indices.map(itemAt), size];
}

function first(iterator, count) {
  const taken = [];
  for (const item of iterator) if (taken.push(item) >= count) break;
  return taken;
}

const sized = (node, size) => (node[3].length < size ? [...node, size] : node);

function bytes(name, buffer, start, length) {
  return text(name, Buffer.from(buffer, start, length).latin1Slice());
}

/** The node of what a built-in type holds apart from its fields. */
function contentOf(object, name, budget) {
  if (isArray(object) || types.isArgumentsObject(object)) {
    const type = name === "Array" || name === "Object" ? "list" : name;
    return sequence(type, own(object, "length"), budget, (index) => getOwnPropertyDescriptor(object, index)?.value);
  }
  if (types.isMap(object)) {
    const entries = first(apply(entriesOf, object, []), budget);
    const node = ["map", name, entries.map(([key]) => key), entries.map(([, item]) => item)];
    return sized(node, apply(mapSize, object, []));
  }
  if (types.isSet(object)) {
    return sized(["set", name, null, first(apply(membersOf, object, []), budget)], apply(setSize, object, []));
  }
  if (types.isDate(object)) {
    return text("Date", Number.isNaN(apply(getTime, object, [])) ? "invalid" : apply(toISOString, object, []));
  }
  if (types.isRegExp(object)) {
    const flags = FLAGS.map(([flag, property]) => (apply(getter(RegExp.prototype, property), object, []) ? flag : ""));
    return text("RegExp", `/${apply(patternOf, object, [])}/${flags.join("")}`);
  }
  if (types.isTypedArray(object)) {
    const length = apply(lengthOf, object, []);
    if (name === "Buffer") return bytes(name, apply(bufferOf, object, []), apply(offsetOf, object, []), length);
    return sequence(name, length, budget, (index) => object[index]);
  }
  if (types.isDataView(object)) {
    const parts = ["buffer", "byteOffset", "byteLength"].map((each) => getter(DataView.prototype, each));
    return bytes(name, ...parts.map((part) => apply(part, object, [])));
  }
  if (types.isBoxedPrimitive(object)) return text(name, apply(globalThis[name].prototype.toString, object, []));
  return undefined;
}

function readFunction(callable) {
  const node = ["record", "function", [CONTENT], [nameOf(callable) || "<lambda>"]];
  // The runner's own getter gives the calls that a mock has had.
  if (own(callable, "_isMockFunction") === true) return ["record", "mock", ["calls"], [callable.mock.calls]];
  if (own(callable, "isSinonProxy") === true) return ["record", "mock", ["calls"], [own(callable, "args")]];
  if (privateFields.has(callable)) addPrivateFields(node, callable, privateFields.get(callable));
  if (closures.has(callable)) addVariables(node[2], node[3], ...closures.get(callable));
  return addFields(node, callable, (key) => typeof own(callable, key) !== "function", Object.keys(callable));
}

function readPlain(object, budget) {
  const keys = ownKeys(object);
  const isElement = keys[0] === "$$typeof";
  const isWanted = (key) => !(isElement && INCIDENTAL_IN_ELEMENTS.test(key));
  const node = addFields(
    ["map", "dict", [], []],
    object,
    isWanted,
    keys.length > budget ? keys.slice(0, budget) : keys,
  );
  return keys.length > budget ? sized(node, keys.length) : node;
}

function readInstance(object, shape, content, keys) {
  const node = ["record", shape.name || "Object", content ? [CONTENT] : [], content ? [new Ready(content)] : []];
  const isError = types.isNativeError(object);
  const isWanted = (key) => !(shape.omitted.has(key) || (isError && key === "stack"));
  addFields(node, object, isWanted, keys);
  for (const owner of shape.owners) addPrivateFields(node, object, owner, shape.omitted);
  if (shape.hides) {
    node[2].push("#");
    node[3].push(new Ready(opaque("private fields")));
  }
  return node;
}

function readUnguarded(object, budget) {
  if (typeof object === "symbol") return text("Symbol", object.description ?? "");
  if (types.isProxy(object)) return opaque("Proxy");
  if (typeof object === "function") return readFunction(object);
  if (types.isGeneratorObject(object) || types.isMapIterator(object) || types.isSetIterator(object)) {
    return opaque("Iterator");
  }
  if (types.isAnyArrayBuffer(object)) return bytes("ArrayBuffer", object);
  if (own(object, "globalThis") !== undefined) return text("globalThis", "");
  const shape = shapeOf(object);
  if (shape.reader) return shape.reader(object, shape.name, addFields);
  const content = contentOf(object, shape.name, budget);
  if (!content) return shape.isPlain ? readPlain(object, budget) : readInstance(object, shape);
  const keys = keysBeside(content, object);
  return keys.length || shape.owners.length ? readInstance(object, shape, content, keys) : content;
}

/** A collection may have fields too, as a page of rows has a total. */
function keysBeside([kind, type, indices, items], object) {
  if (kind === "map" || kind === "set") return ownKeys(object);
  // Finding them takes a string for each index.
  if (!isArray(object) || indices || (type === "list" && items.length > LONGEST_SEARCHED)) return [];
  const keys = Object.keys(object);
  return keys.slice(keys.findLastIndex((key) => key >= 0) + 1);
}

/** A node whose items are still to be read. At most about `budget` of them are taken. */
function readObject(object, budget) {
  try {
    return readUnguarded(object, budget);
  } catch {
    return opaque("");
  }
}

/** Reflection cannot see private fields, so a class with a probe hands over a reader: `get(object, index)`. */
function notePrivateFields(owner, names, get) {
  privateFields.set(owner, { names, get });
}

/** The functions that a value is, or holds at its top. */
function functionsIn(value) {
  if (typeof value !== "object" || value === null) return typeof value === "function" ? [value] : [];
  if (types.isProxy(value) || ArrayBuffer.isView(value)) return [];
  const keys = isArray(value) ? [0, 1] : Object.keys(value);
  return keys.map((key) => own(value, key)).filter((item) => typeof item === "function");
}

/** The site of a function's probe, if it has one. */
function siteNumberOf(callable) {
  const found = types.isProxy(callable) ? null : PROBE.exec(apply(sourceOf, callable, []));
  return found ? Number(found[1]) : undefined;
}

/** From now on, the function is read with these variables, which it has captured. */
function noteClosure(callable, names, get) {
  if (!closures.has(callable)) closures.set(callable, [names, get]);
}

/** Takes the plan's fields that only one side declares. */
function omitFields(fields) {
  for (const [type, names] of Object.entries(fields)) oneSidedFields.set(type.split(/::|\./).at(-1), names);
}

module.exports = {
  Ready,
  addVariables,
  functionsIn,
  noteClosure,
  notePrivateFields,
  omitFields,
  own,
  readObject,
  siteNumberOf,
};
