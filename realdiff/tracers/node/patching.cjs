// Ways to get between a library and its users.
"use strict";

const Module = require("node:module");

const { apply } = Reflect;
const patches = [];

/** Sends calls of `owner[name]` to `replacement(callOriginal, args, receiver)`. Name, length and properties stay. */
function intercept(owner, name, replacement) {
  if (typeof owner?.[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply: (original, receiver, args) =>
      replacement((given = args) => apply(original, receiver, given), args, receiver),
  });
}

/** `patch` is given the exports of each CommonJS file whose path matches, and may return others. */
function whenLoaded(pattern, patch) {
  if (patches.push({ pattern, patch }) > 1) return;
  const { load } = Module.prototype;
  Module.prototype.load = function (...args) {
    apply(load, this, args);
    for (const each of patches) {
      if (each.pattern.test(this.filename)) this.exports = each.patch(this.exports) ?? this.exports;
    }
  };
}

/** A copy of a module's exports, which may be read-only, with some replaced. */
function withExports(exports, replacements) {
  const described = [exports, replacements].map(Object.getOwnPropertyDescriptors);
  return Object.defineProperties({}, Object.assign(...described));
}

module.exports = { intercept, whenLoaded, withExports };
