// Shares what Jest has compiled among the checkouts of one side. Its own cache holds for one path only.
"use strict";

const { createHash } = require("node:crypto");
const { mkdirSync, readFileSync, renameSync, writeFileSync } = require("node:fs");
const { intercept, withExports } = require("../patching.cjs");
const plan = require("../plan.cjs");

// Tests replace these.
const { parse, stringify } = JSON;
const ROOT = "\0";

const portable = (value) => stringify(value).replaceAll(plan.root, ROOT);

function share(transformer, config) {
  const folder = `${plan.probes().cache}/jest-shared`;
  // The id is a hash of the checkout's path.
  const settings = { ...config, id: "", name: "" };
  const setting = portable([process.env.REALDIFF_PROBES, process.env.REALDIFF_VARIANT, plan.isTraced, settings]);
  const fileFor = (args) => `${folder}/${createHash("sha256").update(setting).update(portable(args)).digest("hex")}`;
  mkdirSync(folder, { recursive: true });

  function recall(args) {
    try {
      return parse(readFileSync(fileFor(args), "utf8").replaceAll(ROOT, plan.root));
    } catch {
      return undefined;
    }
  }

  function keep(args, result) {
    const file = fileFor(args);
    writeFileSync(`${file}.${process.pid}`, portable(result));
    renameSync(`${file}.${process.pid}`, file);
    return result;
  }

  const isOurs = ([path]) => path.startsWith(`${plan.root}/`);
  intercept(transformer, "transformSource", (run, args) =>
    isOurs(args) ? (recall(args) ?? keep(args, run())) : run(),
  );
  intercept(transformer, "transformSourceAsync", async (run, args) =>
    isOurs(args) ? (recall(args) ?? keep(args, await run())) : run(),
  );
  return transformer;
}

function patchTransforms(exports) {
  const createScriptTransformer = async (config, ...rest) =>
    share(await exports.createScriptTransformer(config, ...rest), config);
  // A path that JSON must escape would not be found in it.
  return stringify(plan.root) === `"${plan.root}"` ? withExports(exports, { createScriptTransformer }) : exports;
}

module.exports = { patchTransforms };
