// Digests of node tables, made without spelling them out.
"use strict";

const { normalise } = require("./writer.cjs");

// Tests replace these.
const { imul } = Math;
const { isArray } = Array;

const DIGESTS = 2 ** 52;
const [TEXT, NUMBER, LIST, SPELLED, NULL, TRUE, FALSE] = [-1, -2, -3, -4, -5, -6, -7];
const float = new Float64Array(1);
const halves = new Int32Array(float.buffer);
const state = new Int32Array(2);

function mix(word) {
  const high = imul(state[0] ^ word, 0x01000193);
  const low = imul(state[1] + word, 0x9e3779b1);
  state[0] = high ^ (high >>> 15);
  state[1] = low ^ (low >>> 13);
}

function mixText(text) {
  mix(TEXT);
  mix(text.length);
  for (let at = 0; at < text.length; at++) mix(text.charCodeAt(at));
}

function mixItem(item) {
  if (typeof item === "string") {
    mixText(normalise(item));
  } else if (typeof item === "number") {
    float[0] = item;
    mix(NUMBER);
    mix(halves[0]);
    mix(halves[1]);
  } else if (isArray(item)) {
    mix(LIST);
    mix(item.length);
    for (let at = 0; at < item.length; at++) mixItem(item[at]);
  } else if (item && item !== true) {
    mix(SPELLED);
    mixText(item.number);
  } else {
    mix(item === true ? TRUE : item === false ? FALSE : NULL);
  }
}

function scramble(high, low) {
  high = imul(high ^ (high >>> 15), 0x85ebca6b) ^ low;
  low = imul(low ^ (low >>> 13), 0xc2b2ae35) ^ (high >>> 7);
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/** Of the contract's items, in arrays. */
function digest(value) {
  state[0] = 0x811c9dc5;
  state[1] = 0x27d4eb2f;
  mixItem(value);
  return scramble(state[0], state[1]);
}

/** Adds a digest to a sum. With a position, the sum depends on the order too. */
function sum(total, added, position = 0) {
  total += position ? scramble((added / 2 ** 32) ^ imul(position, 0x9e3779b1), added + position) : added;
  return total < DIGESTS ? total : total - DIGESTS;
}

module.exports = { digest, sum };
