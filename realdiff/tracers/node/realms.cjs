// Makes the runtime known to the probes in a global object.
"use strict";

function connect(fileNumber, get) {
  require("./world.cjs");
  return require("./frames.cjs").connect(fileNumber, get);
}

function expose(realm) {
  Object.defineProperty(realm, "__realdiff", { value: connect, configurable: true });
}

/** For a runner, before it loads tests. They may replace `fs`, so all of the runtime is loaded now. */
function prepareForTests(realm) {
  expose(realm);
  require("./world.cjs");
  require("./frames.cjs");
  require("./chance.cjs").takeOverChance(realm);
}

module.exports = { expose, prepareForTests };
