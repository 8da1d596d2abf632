needs: [node]
project:
  package.json: '{"name": "shop", "scripts": {"test": "node --test"}}'
  src/rates.json: '{"vat": 25}'
  src/money.js: |
    const rates = require("./rates.json");
    const FEE = 3;
    const SHOWN = 5;
    function add(a, b) { return a + b; }
    function withFee(cents) { return cents + FEE; }
    function vat() { return rates.vat; }
    function stock() { return 7; }
    module.exports = { add, withFee, vat, stock, SHOWN };
  test/money.test.js: |
    const { test } = require("node:test");
    const assert = require("node:assert");
    const money = require("../src/money.js");
    test("sum", () => { assert.equal(money.add(1, 2), 3); });
    test("fee", () => { assert.equal(money.withFee(1), 4); });
    test("tax", () => { assert.equal(money.vat(), 25); });
    test("shown", () => { assert.equal(money.SHOWN, 5); });
  test/stock.test.js: |
    const { before, test } = require("node:test");
    const assert = require("node:assert");
    const money = require("../src/money.js");
    let count;
    before(() => { count = money.stock(); });
    test("first", () => { assert.equal(count, 7); });
    test("second", () => { assert.ok(count > 6); });
cases:
  a function: {edit: [src/money.js, a + b, a - b], selects: sum, fails: sum}
  a function that no test runs:
    edit: [src/money.js, "function stock", "function spare() {}\nfunction stock"]
    selects: ""
    fails: ""
  a constant: {edit: [src/money.js, FEE = 3, FEE = 4], selects: fee}
  a constant that a test reads: {edit: [src/money.js, SHOWN = 5, SHOWN = 6], includes: shown, spares: sum}
  imported data: {edit: [src/rates.json, "25", "19"], selects: tax}
  a function that a hook runs: {edit: [src/money.js, return 7, return 6], includes: first second, spares: sum}
  a renamed test: {edit: [test/money.test.js, '"sum"', '"total"'], selects: total}
