# ES modules under Mocha, which runs all of the files in one process.
needs: [node, npm]
project:
  package.json: '{"type": "module", "scripts": {"test": "mocha --ui tdd --recursive"}, "devDependencies": {"mocha": "11.7.5"}}'
layout:
  core: {file: src/PKG/core.js}
  app: {file: src/PKG/app.js, head: "import * as core from './core.js';\n"}
  test:
    file: test/all/PKG.test.js
    head: |
      import assert from 'node:assert/strict';
      import * as app from '../../src/PKG/app.js';
      import * as core from '../../src/PKG/core.js';
cases:
  returned:
    core: &rate |
      export const rate = () => <<2|3>>;
    app: |
      export function cost() { return core.rate() * 100; }
      export function bill() { return cost() + 1; }
    test: |
      test('positive', () => assert.ok(app.bill() > 0));
      test('bounded', () => assert.ok(app.bill() < 1000));
  absorbed:
    core: *rate
    app: |
      export const cost = () => core.rate() > 0;
    test: &costs |
      test('it', () => assert.ok(app.cost()));
  refactored:
    core: |
      import { twice } from './tools.js';
      export function rate() { return <<twice(2)|half() + half()>>; }
      <<|function half() { return twice(1); }>>
    app: &cost |
      export const cost = () => core.rate() * 100;
    files:
      src/PKG/tools.js: |
        export const twice = (n) => n * 2;
    test: *costs
  commented:
    core: |
      export function rate() {<<| // For each item.
      >> return 2; }
    app: *cost
    test: *costs
  mutated:
    core: |
      export class Cart {
        #weight = 0;
        put(grams) { this.#weight <<+=|=>> grams; }
      }
    app: |
      export function fill(cart) { cart.put(250); cart.put(400); }
    test: |
      test('it', () => app.fill(new core.Cart()));
  failure:
    core: |
      export function check(n) { throw new RangeError('too <<small|low>>'); }
    app: |
      export function order(n) { core.check(n); }
    test: |
      test('it', () => assert.throws(() => app.order(0)));
  collections:
    core: |
      export const stock = () => new Map([...[...'abcdefghi'].map((name) => [name, 1]), ['tea', <<5|7>>]]);
    app: |
      export const shelf = () => [core.stock()];
    test: |
      test('it', () => assert.ok(app.shelf()));
  cyclic:
    core: |
      export const size = () => <<1|2>>;
    app: |
      export function ring() {
        const link = { size: core.size() };
        return (link.next = link);
      }
    test: |
      test('it', () => assert.ok(app.ring()));
  noisy:
    core: |
      export const fee = () => <<311|422>>;
    app: &receipt |
      export const receipt = () => ({ id: Math.random(), at: performance.now(), due: 1000 + core.fee() });
    test: &receipts |
      test('it', () => assert.ok(app.receipt()));
  random:
    core: |
      export const fee = () => <<311|300 + 11>>;
    app: *receipt
    test: *receipts
  secret:
    core: |
      export const lookup = () => 'violet-' + '<<marmot-71|walrus-38>>';
    app: |
      export const headers = () => ({ apiToken: core.lookup() });
    test: |
      test('it', () => assert.ok(app.headers()));
  concurrent:
    core: *rate
    app: |
      export async function cost(n) {
        await new Promise((resolve) => setTimeout(resolve, 3 - n));
        return core.rate() * 100;
      }
    test: |
      test('it', () => Promise.all([0, 1, 2].map((n) => app.cost(n))));
  polite:
    core: *rate
    app: |
      export const cost = (n) => core.rate() * 100;
    test: |
      test('it', () => {
        let reads = 0;
        const touch = () => void reads++;
        const watched = new Proxy({}, { get: touch, ownKeys: touch, getPrototypeOf: touch, has: touch });
        app.cost({ get price() { return touch(); }, toJSON: touch, toString: touch, watched, heir: Object.create(watched) });
        assert.equal(reads, 0);
      });
  printed:
    core: |
      export function greet() { console.log('<<hello|goodbye>>'); }
    test: |
      test('it', () => core.greet());
  saved:
    core: |
      import { save } from './store.js';
      export function archive(path) { save(path, '<<full|part>>'); }
    files:
      src/PKG/store.js: |
        import { writeFileSync } from 'node:fs';
        export function save(path, text) { writeFileSync(path, text); }
    test: |
      import { mkdtempSync } from 'node:fs';
      import { tmpdir } from 'node:os';
      test('it', () => core.archive(`${mkdtempSync(`${tmpdir()}/case-`)}/a.txt`));
  widened:
    core: |
      export class Item {
        price = 5;
        <<|stock = 1;>>
      }
      export const make = () => new Item();
    app: |
      export const wrap = () => core.make();
    test: |
      test('it', () => assert.ok(app.wrap()));
  moved:
    core: |
      <<export function rate() { return 2; }|export { rate } from './rates.js';>>
    files:
      <<|src/PKG/rates.js>>: |
        export function rate() { return 2; }
    app: *cost
    test: *costs
  pinned:
    core: *rate
    app: *cost
    test: |
      test('it', () => assert.equal(app.cost(), <<200|300>>));
  reparameterised:
    core: |
      export const rate = () => <<2|1 + 1>>;
    app: |
      export const cost = (n) => core.rate() * n;
    test: |
      test('it', () => assert.ok(app.cost(<<5|6>>) > 0));
  unreached:
    core: |
      export const rate = () => 2;
      export const spare = () => <<1|2>>;
    app: *cost
    test: *costs
  constant:
    core: export const LIMIT = <<50|75>>;
    app: |
      export const limit = () => core.LIMIT;
    test: &limits |
      test('it', () => assert.ok(app.limit()));
  derived:
    core: export const UNIT = <<50|75>>;
    app: |
      const DOUBLE = core.UNIT * 2;
      export const limit = () => DOUBLE;
    test: *limits
  remembered:
    core: |
      export const settings = {};
      export function configure() { settings.level = <<8|9>>; }
    app: |
      export const level = () => core.settings.level;
    test: |
      test('it', () => {
        core.configure();
        assert.ok(app.level());
      });
  data:
    core: ""
    app: |
      import { readFileSync } from 'node:fs';
      export const colour = () => readFileSync(new URL('colour.txt', import.meta.url), 'utf8');
      export const paint = () => colour();
    files:
      src/PKG/colour.txt: <<red|blue>>
    test: |
      test('it', () => assert.ok(app.paint()));
  broken:
    core: *rate
    app: *cost
    test: |
      test('exact', () => assert.equal(app.cost(), 200));
      test('loose', () => assert.ok(app.cost()));
  crashed:
    core: |
      export function guard() { <<|process.exit(9);>> }
      export const rate = () => <<2|3>>;
    app: *cost
    test: |
      test('first', () => core.guard());
      test('second', () => assert.ok(app.cost()));
  deleted:
    core: |
      export const rate = () => 2;
    app: *cost
    test: |
      test('stays', () => assert.ok(app.cost()));
      <<test('gone', () => assert.ok(core.rate()));|>>
