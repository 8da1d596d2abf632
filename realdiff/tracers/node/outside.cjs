// Notices the product being loaded from the user's own checkout, where both sides would run the same code.
"use strict";

const fs = require("node:fs");
const { URL, fileURLToPath } = require("node:url");
const { types } = require("node:util");
const { intercept } = require("./patching.cjs");
const plan = require("./plan.cjs");

const origin = `${plan.origin}/`;

/** Every loader reads a module by its real path. */
function check(read, [name]) {
  const isAddress = !types.isProxy(name) && name instanceof URL && name.protocol === "file:";
  const path = isAddress ? fileURLToPath(name) : name;
  if (typeof path === "string" && path.startsWith(origin) && !path.startsWith(plan.trees)) {
    const file = path.slice(origin.length);
    if (plan.probes().files.some((each) => each.file === file)) {
      const writer = require("./writer.cjs");
      writer.emit({ e: "gap", kind: "outside", detail: `${file} was loaded from ${plan.origin}` });
      writer.flush();
    }
  }
  return read();
}

intercept(fs, "readFileSync", check);
intercept(fs.promises, "readFile", check);
