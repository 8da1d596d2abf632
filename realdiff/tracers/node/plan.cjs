// What this run is told: the plan, and the table of probes that goes with it.
"use strict";

const { readFileSync } = require("node:fs");

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const plan = read(process.env.REALDIFF_PLAN);

plan.harness = new Set(plan.scope.harness);
plan.isTraced = plan.mode !== "plain";

/** The path within the repository, if it is in this run's checkout. */
plan.relative = (path) => (path.startsWith(`${plan.root}/`) ? path.slice(plan.root.length + 1) : undefined);

let probes;
plan.probes = () => (probes ??= read(process.env.REALDIFF_PROBES));

module.exports = plan;
