needs: [node, npm]
project:
  package.json: '{"name": "shop", "scripts": {"test": "jest"}, "devDependencies": {"jest": "29.7.0"}}'
  .gitignore: node_modules/
  src/money.js: |
    function square(n) { return n * n; }
    exports.NINE = square(3);
    exports.add = (a, b) => a + b;
    exports.stock = () => 7;
    exports.unused = () => 1;
  test/money.test.js: |
    const money = require("../src/money.js");
    test("sum", () => { expect(money.add(1, 2)).toBe(3); });
    test("nine", () => { expect(money.NINE).toBe(9); });
  test/stock.test.js: |
    const money = require("../src/money.js");
    describe("stock", () => {
      let count;
      beforeAll(() => { count = money.stock(); });
      test("first", () => { expect(count).toBe(7); });
      test("second", () => { expect(count).toBeGreaterThan(6); });
    });
cases:
  a function: {edit: [src/money.js, a + b, a - b], selects: sum, fails: sum, thorough: true}
  a function that no test runs: {edit: [src/money.js, => 1, => 2], selects: "", fails: "", thorough: true}
  a function that runs on loading: {edit: [src/money.js, n * n, n + n], includes: nine, spares: "", thorough: true}
  a function that a hook runs: {edit: [src/money.js, => 7, => 6], selects: first second, fails: first second, thorough: true}
