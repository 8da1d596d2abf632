// Reads values into the contract's node tables, nearest first, within a budget.
"use strict";

const { Ready, readObject } = require("./shapes.cjs");

const CUT = [];
// Why a value is partial: it holds something unreadable, or more than the budget allows.
const OPAQUE = 1;
const TRUNCATED = 2;
const CHARACTERS_PER_UNIT = 256;
const ATOMS_PER_UNIT = 8;
const BULK = 24;
// One unit is about one field. The first read of a member in a test may be huge; the next ones share a pool.
const FIRST_READ = 1_000_000;
const FLOOR = 64;
const UNDEFINED = { number: "undefined" };

/** How much of its values one member may have read in one test, so that hot members stay affordable. */
class Allowance {
  constructor(pool, first = FIRST_READ) {
    this.left = pool;
    this.next = first;
  }

  read(keys, roots) {
    const value = read(keys, roots, this.next);
    if (value.cost > FLOOR) {
      this.left -= value.cost;
      this.next = this.left > FLOOR ? this.left : FLOOR;
    }
    return value;
  }
}

function number(item) {
  if (item === 0 && 1 / item < 0) return { number: "-0" };
  return item - item === 0 ? item : { number: `${item}` };
}

/** Reads `roots` as the fields of one record, and takes that array for its own. Nothing read is held afterwards. */
function read(keys, roots, budget) {
  const nodes = [["record", "", keys, roots]];
  const queue = [roots];
  let seen;
  let left = budget;
  let partial = 0;

  function reference(item) {
    const known = seen?.get(item);
    if (known) return known;
    if (left <= 0) return cut();
    const node = Ready.is(item) ? item.node : readObject(item, left * ATOMS_PER_UNIT);
    const made = [nodes.push(node) - 1];
    (seen ??= new Map()).set(item, made);
    const size = node[3].length;
    left -= 1 + (size > BULK ? BULK + size / ATOMS_PER_UNIT : size);
    queue.push(node[3]);
    if (node[0] === "map") queue.push(node[2]);
    partial |= (node[0] === "opaque" ? OPAQUE : 0) | (node.length > 4 ? TRUNCATED : 0);
    return made;
  }

  function cut() {
    partial |= TRUNCATED;
    return CUT;
  }

  function text(item) {
    if (item.length > (Math.max(left, 0) + BULK) * CHARACTERS_PER_UNIT) return cut();
    left -= item.length / CHARACTERS_PER_UNIT;
    return item;
  }

  for (let next = 0; next < queue.length; next++) {
    const items = queue[next];
    for (let at = 0; at < items.length; at++) {
      const item = items[at];
      const type = typeof item;
      if (type === "string") items[at] = item.length > CHARACTERS_PER_UNIT ? text(item) : item;
      else if (type === "number") items[at] = number(item);
      else if (type === "undefined") items[at] = UNDEFINED;
      else if (type === "bigint") items[at] = { number: `${item}n` };
      else if (type !== "boolean" && item !== null) items[at] = reference(item);
    }
  }
  return { nodes, partial, cost: budget - left };
}

module.exports = { Allowance, OPAQUE, TRUNCATED, read };
