import { deepStrictEqual } from 'node:assert';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { inBothModes, rejectionOf } from '../support/sandbox.js';
import { randomValue, seeded } from '../support/values.js';

const shown = (value) => inspect(value, { depth: 12, maxStringLength: null, sorted: false });

inBothModes('values', ({ resultOf, failureOf, open }) => {
  test('random values come back as structuredClone copies them', async () => {
    const box = await open({ globals: { echo: (value) => value } });
    const throughBothSides = await box.eval('(value) => [echo(value)]');
    const random = seeded(1);
    for (let round = 0; round < 300; round++) {
      const value = randomValue(random);
      expect(shown(await throughBothSides(value))).toBe(shown([structuredClone(value)]));
    }
  });

  test('views keep their shared buffer, and a Buffer brings only its own bytes', async () => {
    const buffer = new ArrayBuffer(8);
    const globals = { views: [new Uint8Array(buffer, 2), new DataView(buffer)], pooled: Buffer.from('abc') };
    const code =
      '[views[0].buffer === views[1].buffer, views[0].byteOffset, Buffer.isBuffer(pooled), pooled.buffer.byteLength, Buffer.from("x")]';
    deepStrictEqual(await resultOf(code, { globals }), [true, 2, true, 3, Buffer.from('x')]);
  });

  test('a large value crosses whole, in both directions', async () => {
    const rows = Array.from({ length: 50_000 }, (_, id) => ({ id, name: `row ${id} ✓`, tags: [id / 3] }));
    deepStrictEqual(await resultOf('load()', { globals: { load: () => rows } }), rows);
  });

  test.each([
    ['an object that comes twice', (list) => list.push(list[0]), (list) => list[0] === list.at(-1)],
    ['an object that also stands outside', (list) => list[3], (list, other) => list[3] === other],
    ['a cycle', (list) => list.push({ list }), (list) => list.at(-1).list === list],
    ['holes', (list) => list.push(Array(3)), (list) => list.at(-1).length === 3 && !(1 in list.at(-1))],
    ['names', (list) => list.push(Object.assign([1], { a: 2 })), (list) => list.at(-1).a === 2],
    ['a Set', (list) => list.push(new Set([{}])), (list) => list.at(-1).size === 1],
  ])('a long list keeps %s', async (_, change, holds) => {
    const list = Array.from({ length: 100 }, (_, id) => ({ id }));
    const other = change(list);
    const echo = await (await open()).eval(`(...args) => [(${holds})(...args), args]`);
    const [heldInGuest, back] = await echo(list, other);
    expect([heldInGuest, holds(...back)]).toEqual([true, true]);
  });

  test('a long result that the host changes crosses again as it is now', async () => {
    const echo = await (await open()).eval('(value) => value');
    const list = await echo(Array.from({ length: 100 }, () => ({})));
    list[1] = list[0];
    const again = await echo(list);
    expect(again[1]).toBe(again[0]);
  });

  test('__proto__ keys stay data', async () => {
    const globals = { given: JSON.parse('{ "__proto__": { "admin": true } }') };
    const [isPolluted, copy] = await resultOf('[given.admin ?? {}.admin, given]', { globals });
    expect([isPolluted, copy.admin, {}.admin, Object.keys(copy)]).toEqual([
      undefined,
      undefined,
      undefined,
      ['__proto__'],
    ]);
  });

  test('getters and proxies are read, even when they change what is being copied', async () => {
    const code = `const outer = { first: { get a() { delete outer.second; outer.list.length = 0; return 1; } }, second: {}, list: [1] };
      [outer, new Proxy({ b: 2 }, {}), new (class { c = 3 })()]`;
    expect(await resultOf(code)).toEqual([{ first: { a: 1 }, second: undefined, list: [] }, { b: 2 }, { c: 3 }]);
  });

  test('what cannot be copied is a DataCloneError, and the sandbox goes on', async () => {
    const box = await open({ globals: { weak: () => new WeakMap(), later: async () => Symbol() } });
    const identity = await box.eval('(value) => value');
    const attempts = ['Symbol()', '({ a: new WeakSet() })', 'weak()', 'later()'].map((code) => box.eval(code));
    const errors = await Promise.all([...attempts, identity(new FormData())].map(rejectionOf));
    expect(errors.map(({ name }) => name)).toEqual(Array(5).fill('DataCloneError'));
    expect(await identity(1)).toBe(1);
  });

  test('a host function is synchronous unless it returns a promise', async () => {
    const db = {
      base: 10,
      add(n) {
        return this.base + n;
      },
      find: async (id) => ({ id }),
      late: () => Promise.resolve(3),
    };
    const code = '[db.add(1), db.find(1) instanceof Promise, await db.find(2), await db.late(), db.add.name]';
    expect(await resultOf(code, { globals: { db } })).toEqual([11, true, { id: 2 }, 3, 'add']);
  });

  test('a class instance in globals or modules keeps the methods of its classes, and nothing of Object', async () => {
    class Base {
      #rows = [1];
      count() {
        return this.#rows.length;
      }
    }
    class Db extends Base {
      name = 'main';
      get version() {
        return 2;
      }
      async query() {
        return this.name;
      }
    }
    const options = { globals: { db: new Db(), tools: { base: new Base() } }, modules: { db: new Db() } };
    const code = `import { query } from 'db';
      export default [await db.query(), await query(), db.count(), tools.base.count(), db.version, Object.keys(db),
        db.constructor === Object, db.query.constructor === Function]`;
    const keys = ['name', 'query', 'count'];
    expect(await resultOf(code, options)).toEqual(['main', 'main', 1, 1, undefined, keys, true, true]);
    expect(await resultOf('count()', { globals: new Base() })).toBe(1);
  });

  test('any other instance is only its fields, so that a guest gains no method that it was not given', async () => {
    class Row {
      id = 1;
      destroy() {}
    }
    class Service {
      constructor(row) {
        Object.assign(this, {
          row,
          helper: new (class Helper {
            help() {}
          })(),
        });
      }
      find() {
        return this.row;
      }
    }
    const given = new Row();
    const globals = { service: new Service(given), rows: [new Row()], given };
    const code = '[service.row, service.helper, service.find(), rows[0], given].map(Object.keys)';
    expect(await resultOf(code, { globals })).toEqual([['id'], [], ['id'], ['id'], ['id', 'destroy']]);
  });

  test("an instance that is given again replaces the snapshot's methods", async () => {
    class Tenant {
      #name;
      constructor(name) {
        this.#name = name;
      }
      who() {
        return this.#name;
      }
    }
    const template = await open({ globals: { tenant: new Tenant('template') } });
    await template.eval('globalThis.held = tenant.who; 0');
    const options = { snapshot: await template.snapshot(), globals: { tenant: new Tenant('next') } };
    expect(await resultOf('[held(), tenant.who()]', options)).toEqual(['next', 'next']);
  });

  test.each([
    ['FormData', 'new FormData()'],
    ['URLSearchParams', '({ query: new URLSearchParams("a=1") })'],
    ['AbortController', '[new AbortController()]'],
    ['Generator', '(function* () {})()'],
    ['Hidden', 'new (class Hidden { #content = 1; get content() { return this.#content; } })()'],
  ])('a %s is refused both ways, since a copy would lose its content', async (name, code) => {
    const refusal = { code: 'ERR_MINIRT_NOT_CLONEABLE', message: `#<${name}> could not be cloned.` };
    expect(await failureOf(code)).toMatchObject(refusal);
    expect(await failureOf('make()', { globals: { make: new Function(`return ${code}`) } })).toMatchObject(refusal);
  });

  test('modules serve require, import and _linkedBinding', async () => {
    const code = `import { add } from 'tools'; import { createRequire } from 'module';
      export default [add(1, 2), createRequire(import.meta.url)('tools').add(3, 4), process._linkedBinding('tools').add(5, 6)]`;
    expect(await resultOf(code, { modules: { tools: { add: (a, b) => a + b } } })).toEqual([3, 7, 11]);
  });

  test("a host error shows its name, message and code, and nothing else of the host's", async () => {
    const make = () => Object.assign(new RangeError('no'), { code: 'E_NO', path: '/secret' });
    const globals = {
      now() {
        throw make();
      },
      later: () => Promise.reject(make()),
      value: make,
    };
    const code = `const errors = [await later().catch((e) => e), value()];
      try { now(); } catch (e) { errors.push(e); }
      errors.map((e) => [e instanceof RangeError, e.message, e.code, e.path, e.stack.includes('values.test')])`;
    expect(await resultOf(code, { globals })).toEqual(Array(3).fill([true, 'no', 'E_NO', undefined, false]));
  });

  test('a guest reaches no further than the function it was given', async () => {
    const given = Object.assign(() => 1, { secret: 2 });
    const code =
      '[given.secret, given.prototype, given.constructor === Function, given.constructor("return process.pid")()]';
    const [secret, prototype, isOwnConstructor, pid] = await resultOf(code, { globals: { given } });
    expect([secret, prototype, isOwnConstructor]).toEqual([undefined, undefined, true]);
    expect(pid).not.toBe(globalThis.process?.pid);
  });

  test('functions keep their identity both ways', async () => {
    const hostFunction = () => 1;
    const box = await open({ globals: { echo: (value) => value } });
    const identity = await box.eval('(value) => value');
    expect(await identity(hostFunction)).toBe(hostFunction);
    expect(await identity(identity)).toBe(identity);
    expect(await box.eval('const f = () => {}; echo(f) === f')).toBe(true);
  });

  test('functions that are no longer used cost nothing', async () => {
    const code = 'for (let i = 0; i < 60; i++) { for (let j = 0; j < 500; j++) make()(); await 0; } "done"';
    expect(await resultOf(code, { globals: { make: () => () => 1 }, limits: { memoryMb: 8, timeMs: 50_000 } })).toBe(
      'done',
    );
  });

  test('host and guest call each other re-entrantly', async () => {
    const box = await open({
      globals: { down: (n, again) => (n === 0 ? 0 : again(n - 1)), viaEval: () => box.eval('7') },
    });
    expect(await box.eval('const step = async (n) => 1 + await down(n, step); step(50)')).toBe(51);
    expect(await box.eval('viaEval()')).toBe(7);
  });

  test('calls made at the same time all complete', async () => {
    const box = await open({ globals: { double: async (n) => n * 2 } });
    const work = await box.eval('async (n) => { await new Promise((r) => setTimeout(r, n % 5)); return double(n); }');
    const inputs = Array.from({ length: 300 }, (_, n) => n);
    expect(await Promise.all(inputs.map((n) => work(n)))).toEqual(inputs.map((n) => n * 2));
  });

  test('a callback that throws cannot crash a host that ignores its result', async () => {
    const globals = { each: (callback) => void callback() };
    expect(
      await resultOf('await new Promise((resolve) => each(() => { resolve(1); throw new Error("x"); }))', { globals }),
    ).toBe(1);
  });

  test('a result cannot turn into a thenable that leaves the host waiting', async () => {
    expect(
      await failureOf('let reads = 0; ({ get then() { return reads++ < 2 ? undefined : () => {}; } })'),
    ).toBeInstanceOf(TypeError);
  });
});
