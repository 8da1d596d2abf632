# What is particular to JavaScript, in CommonJS.
needs: [node]
project:
  package.json: '{"scripts": {"pretest": "eslint .", "test": "c8 --100 node --test test/cases/*.js"}}'
layout:
  core: {file: src/PKG/core.js}
  app: {file: src/PKG/app.js, head: "const core = require('./core');\n"}
  test:
    file: test/cases/PKG.test.js
    head: |
      const assert = require('node:assert/strict');
      const { before, describe, test } = require('node:test');
      const app = require('../../src/PKG/app');
      const core = require('../../src/PKG/core');
cases:
  chained:
    why: A function that is not async settles later all the same.
    core: &rate |
      exports.rate = () => <<2|3>>;
    app: |
      exports.cost = () => Promise.resolve().then(() => core.rate() * 100);
    test: &costs |
      test('it', async () => assert.ok(await app.cost()));
    unexpected: [cost]
    shows: ["200 -> 300"]
  rejected:
    why: After a rejection, the function that catches it is the caller again.
    core: *rate
    app: |
      const fail = async () => { await null; throw new Error('no'); };
      exports.cost = async () => { try { await fail(); } catch { return core.rate() * 100; } };
      exports.bill = async () => (await exports.cost()) + 1;
    test: |
      test('it', () => app.bill());
    unexpected: [cost]
    consequences: [bill]
  streamed:
    why: "`for await` and `yield*` run their iterators beneath them."
    core: |
      exports.rates = async function* () { yield 1; await null; yield <<2|3>>; };
    app: |
      async function* passed() { yield* core.rates(); }
      exports.cost = async () => { let sum = 0; for await (const rate of passed()) sum += rate; return sum; };
    test: *costs
    expected: [rates]
    unexpected: [passed]
    consequences: [cost]
  called:
    why: What a function passes to its callback is its result.
    core: *rate
    app: |
      exports.cost = function (callback) { setImmediate(() => callback(null, core.rate() * 100)); };
    test: |
      test('it', (t, done) => app.cost((error) => done(error)));
    unexpected: [cost]
    shows: ["200 -> 300"]
  captured:
    why: The edit is outside the closure that it changes.
    core: |
      exports.scale = (n) => { const factor = n * <<2|3>>; return function scaled(x) { return x * factor; }; };
    app: |
      const scaled = core.scale(1);
      exports.cost = () => scaled(100);
    test: *costs
    unexpected: [cost]
  enclosed:
    why: An unedited factory keeps the changed value in the function that it returns.
    core: *rate
    app: |
      exports.pricer = () => { const rate = core.rate(); return (x) => x * rate; };
    test: |
      test('it', () => assert.ok(app.pricer()));
    unexpected: [pricer]
    shows: ["2 -> 3"]
  handled:
    why: A handler runs long after the function that registered it.
    core: *rate
    app: |
      exports.routes = (bus) => { bus.on('price', (reply) => { reply.cost = core.rate() * 100; }); };
    test: |
      test('it', () => {
        const bus = new (require('node:events'))();
        app.routes(bus);
        bus.emit('price', {});
      });
    unexpected: [anonymous]
    shows: ["200 -> 300"]
  accessed:
    why: Accessors and constructors are members.
    core: *rate
    app: |
      class Base { constructor() { this.count = 1; } }
      exports.Order = class extends Base {
        note = '';
        constructor() { super(); this.rate = core.rate(); }
        get total() { return core.rate() * 100; }
      };
    test: |
      test('it', () => assert.ok(new app.Order().total));
    unexpected: [constructor, total]
  builtin:
    why: Built-in types keep their content out of their fields.
    core: *rate
    app: |
      exports.cost = (n = core.rate) => ({
        set: new Set([n()]), date: new Date(n()), floats: new Float32Array([n()]), bytes: Buffer.from(`${n()}`),
        big: BigInt(n()), pattern: new RegExp(`a{${n()}}`), url: new URL(`http://example.com/${n()}`),
      });
    test: *costs
    unexpected: [cost]
    shows: [00.003Z, 2n -> 3n, "a{3}", example.com/3, floats, bytes, set]
  threaded:
    why: A worker thread works for the test that started it.
    core: *rate
    app: &cost |
      exports.cost = () => core.rate() * 100;
    test: |
      test('it', () => {
        const code = `require(${JSON.stringify(require.resolve('../../src/PKG/app'))}).cost()`;
        return require('node:events').once(new (require('node:worker_threads').Worker)(code, { eval: true }), 'exit');
      });
    unexpected: [cost]
    test_counts: {cost: 1}
  spawned:
    why: So does a child process, even with an environment of its own.
    core: *rate
    app: *cost
    test: |
      test('it', () => {
        const code = `require(${JSON.stringify(require.resolve('../../src/PKG/app'))}).cost()`;
        require('node:child_process').execFileSync(process.execPath, ['-e', code], { env: {} });
      });
    unexpected: [cost]
    test_counts: {cost: 1}
  nested:
    why: A subtest is a test, and a suite's set-up belongs to its first.
    core: *rate
    app: |
      exports.cost = () => core.rate() * 100;
      exports.prepare = () => core.rate() * 7;
    test: |
      test('outer', async (t) => {
        await t.test('one', () => app.cost());
        await t.test('two', () => app.cost());
      });
      describe('suite', () => {
        before(() => app.prepare());
        test('idle', () => {});
      });
    unexpected: [cost, prepare]
    test_counts: {cost: 2, prepare: 1}
  tabled:
    why: A test whose title is computed is known to be edited.
    core: |
      exports.rate = () => <<2|1 + 1>>;
    app: |
      exports.cost = (n) => core.rate() * n;
    test: |
      for (const name of ['a', 'b']) test(`costs ${name}`, () => assert.ok(app.cost(<<5|6>>)));
    expected: []
  awaited:
    why: One more await changes no result.
    core: |
      exports.rate = <<() => Promise.resolve(2)|async () => { await null; return 2; }>>;
    app: |
      exports.cost = async () => ({ cost: await core.rate(), timer: setTimeout(() => {}) });
    test: *costs
    expected: []
  cached:
    why: A memo is no effect.
    core: |
      <<|const known = new Map();>>
      exports.rate = (n) => { <<return 2;|if (!known.has(n)) known.set(n, 2); return known.get(n);>> };
    app: *cost
    test: *costs
    expected: []
  configured:
    why: Edited code has an unedited factory make another function than before.
    core: |
      const { scale } = require('./tools');
      exports.pricer = () => scale(<<2|3>>);
    files:
      src/PKG/tools.js: |
        exports.scale = (factor) => (x) => x * factor;
    app: |
      exports.shop = () => ({ price: core.pricer() });
    test: |
      test('it', () => assert.ok(app.shop().price(100)));
    unexpected: [anonymous, shop]
    shows: ["2 -> 3"]
  paged:
    why: An array may have fields too.
    core: *rate
    app: |
      exports.cost = () => Object.assign(['a'], { total: core.rate() * 100 });
    test: *costs
    unexpected: [cost]
    shows: ["200 -> 300"]
  misnamed:
    why: A file of the product may be named like a test.
    core: ""
    files:
      src/PKG/spec/api-spec.js: |
        exports.rate = () => <<2|3>>;
    app: |
      exports.cost = () => require('./spec/api-spec').rate() * 100;
    test: *costs
    unexpected: [cost]
  relayed:
    why: A nameless export reaches its reader through another file, and a `require` in a function.
    core: module.exports = <<50|75>>;
    files:
      src/PKG/index.js: module.exports = require('./core');
    app: |
      exports.cost = () => require('.') * 2;
    test: *costs
    group: thorough-exported
    unexpected: [cost]
  audited:
    why: A helper that writes shared state is called once more.
    core: |
      const { record } = require('./audit');
      exports.pay = () => { record('paid'); <<|record('paid');>> };
    files:
      src/PKG/audit.js: |
        const entries = [];
        exports.record = (entry) => { entries.push(entry); };
    test: |
      test('it', () => core.pay());
    group: stored
    unexpected: [record]
  imported:
    why: JSON is imported under a name of the importer's choosing.
    core: ""
    app: |
      const table = require('./rates');
      exports.cost = () => Object.values(table)[0] * 100;
    files:
      src/PKG/rates.json: '{"standard": <<2|3>>}'
    test: *costs
    group: stored
    unexpected: [cost]
    cause: rates.json
  unhandled:
    why: Watching a promise does not handle its rejection.
    core: |
      exports.notify = () => Promise.<<resolve|reject>>(new Error('down'));
    test: |
      test('forgets', async () => {
        core.notify();
        await new Promise((resolve) => setTimeout(resolve, 20));
      });
    group: stored
    regressed: [forgets]
  unloadable:
    why: A file that throws as it loads fails, and the others still run.
    core: <<|throw new Error('no');>>
    test: |
      test('it', () => {});
    group: stored
    regressed: [js]
