// Seeds Math.random for each test: alike on both sides, and otherwise in each repeat.
// Chance then shows as noise between the repeats, and never as a difference between the sides.
"use strict";

const { digest } = require("./digests.cjs");
const plan = require("./plan.cjs");

const { imul } = Math;
let counter = 0;
let key = 0;

function next() {
  let bits = (counter = (counter + 0x9e3779b9) | 0) ^ key;
  bits = imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

const random = () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;

function reseed(name) {
  const seed = digest([name, plan.seed]);
  counter = seed | 0;
  key = (seed / 2 ** 32) | 0;
}

/** Takes the global object that tests will run in. */
function takeOverChance(realm) {
  if (plan.isTraced) realm.Math.random = random;
}

module.exports = { reseed, takeOverChance };
