# TypeScript and JSX, compiled by Vitest.
needs: [node, npm]
project:
  package.json: |
    {"type": "module", "scripts": {"test": "vitest run --no-isolate"}, "devDependencies": {"vitest": "3.2.4", "vite": "6.3.5"}}
  vitest.config.js: |
    export default { resolve: { alias: { '@': `${import.meta.dirname}/src` } }, esbuild: { jsxFactory: 'h' } };
  tsconfig.json: '{"compilerOptions": {"target": "ES2022", "experimentalDecorators": true}}'
layout:
  core: {file: src/PKG/core.ts}
  app: {file: src/PKG/app.tsx, head: "import * as core from './core';\n"}
  test:
    file: src/PKG/app.test.ts
    head: |
      import { expect, test, vi } from 'vitest';
      import * as app from './app';
      import * as core from './core';
cases:
  rendered:
    why: A component's elements are its result.
    group: thorough
    core: &rate |
      export const rate = (): number => <<2|3>>;
    app: |
      const h = (type: unknown, props: unknown, ...children: unknown[]) => ({ type, props, children });
      export const Price = <T,>({ items }: { items: T[] }) => (
        <ul title="it's {}" onClick={() => items.pop()}>{items.map(() => <li>{core.rate() * 100}</li>)}</ul>
      );
    test: |
      test('it', () => expect(app.Price({ items: [1] })).toBeTruthy());
    unexpected: [price]
    shows: ["200 -> 300"]
  typed:
    why: Overloads, namespaces, decorators and parameter properties take probes.
    group: thorough
    core: *rate
    app: |
      const marked = (target: object, key: string) => {};
      abstract class Base { constructor(protected readonly count: number) {} abstract total(): number; }
      export namespace Shop {
        export class Order extends Base {
          declare note: string;
          doubled = this.count * 2;
          constructor(private extra = 0) { super(50); }
          total(): number;
          total(unused: string): number;
          @marked total(this: Order, unused?: string) { return (core.rate() * this.doubled + this.extra!) satisfies number; }
        }
      }
    test: |
      test('it', () => expect(new app.Shop.Order().total()).toBeTruthy());
    unexpected: [total]
    shows: ["200 -> 300"]
  retyped:
    why: Types do nothing.
    group: thorough
    core: |
      export interface Rate { value: <<number|number & {}>> }
      export const rate = (n<<?: number|?: unknown>>): Rate => ({ value: 2 });
    app: |
      export const cost = () => core.rate().value * 100;
    test: &costs |
      test('it', () => expect(app.cost()).toBeTruthy());
    expected: []
  mocked:
    why: A mock's factory is hoisted, and fake timers do not stop the tracer.
    group: thorough
    core: *rate
    files:
      src/PKG/tax.ts: export const tax = () => 1;
    app: |
      import { tax } from './tax';
      export const cost = () => new Promise((resolve) => setTimeout(() => resolve(core.rate() * tax()), 1e6));
    test: |
      vi.mock('./tax', () => ({ tax: vi.fn(() => 100) }));
      test('it', async () => {
        vi.useFakeTimers();
        const cost = app.cost();
        vi.runAllTimers();
        vi.useRealTimers();
        expect(await cost).toBeTruthy();
      });
    unexpected: [cost]
    shows: ["200 -> 300"]
  enumerated:
    why: A member that is put first renumbers the others.
    group: thorough-stored
    core: export enum Level { <<|Free, >>Low, High }
    app: |
      export const cost = () => core.Level.High * 100;
    test: *costs
    unexpected: [cost]
    shows: ["100 -> 200"]
  aliased:
    why: A default export is imported through an alias, under a name of the importer's choosing.
    group: thorough-stored
    core: export default <<50|75>>;
    app: |
      import most from '@/PKG/core';
      export const cost = () => most * 2;
    test: *costs
    unexpected: [cost]
    shows: ["100 -> 150"]
