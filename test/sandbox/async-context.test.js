import { AsyncLocalStorage } from 'node:async_hooks';
import { expect, test } from 'vitest';
import { inBothModes } from '../support/sandbox.js';

const storage = new AsyncLocalStorage();
const TENANTS = ['a', 'b', 'c'];
const asEach = (work) => Promise.all(TENANTS.map((tenant) => storage.run(tenant, work, tenant)));
const who = () => storage.getStore();

inBothModes("the host's asynchronous context", ({ resultOf, open }) => {
  const globals = { who, whoLater: async () => who() };
  const ASK = `[who(), await whoLater(), await new Promise((resolve) => setTimeout(() => resolve(who()), 2)),
    await (await fetch('http://tenant.test/')).text(), who()]`;
  const options = { globals, net: ['tenant.test:80'], fetch: () => new Response(who()) };

  test('follows each run', async () => {
    expect(await asEach(() => resultOf(ASK, options))).toEqual(TENANTS.map((tenant) => Array(5).fill(tenant)));
  });

  test('follows each of the calls that overlap in one sandbox', async () => {
    const ask = await storage.run('maker', async () => (await open(options)).eval(`async () => ${ASK}`));
    expect(await asEach(() => ask())).toEqual(TENANTS.map((tenant) => Array(5).fill(tenant)));
  });

  test('is that of the cause in listeners and in `lookup`', async () => {
    const seen = [];
    const box = await open({
      net: ['*.test:80'],
      onStdout: (text) => seen.push([text.trim(), who()]),
      lookup: (name) => seen.push([name[0], who()]) && [],
    });
    const code = (name) =>
      `await 0; console.log('${name}'); await require('dns').promises.lookup('${name}.test').catch(() => {})`;
    await asEach((tenant) => box.eval(code(tenant)));
    expect(seen.sort()).toEqual(TENANTS.flatMap((tenant) => Array(2).fill([tenant, tenant])));
  });

  test("outlasts the call, and is not disturbed by the guest's own storage", async () => {
    const box = await open({ globals });
    const wait = `const own = new (require('async_hooks').AsyncLocalStorage)();
      let wake; const woken = own.run(1, () => new Promise((resolve) => { wake = resolve; }).then(() => who())); 0`;
    await storage.run('sleeper', () => box.eval(wait));
    expect(await storage.run('waker', () => box.eval('wake(); [await woken, who()]'))).toEqual(['sleeper', 'waker']);
  });

  test("is the maker's for the timers of a snapshot", async () => {
    const template = await open({ globals });
    await template.eval('let tell; void setInterval(() => tell?.(who()), 1)');
    const snapshot = await template.snapshot();
    const box = await storage.run('maker', () => open({ snapshot }));
    expect(await storage.run('caller', () => box.eval('new Promise((resolve) => { tell = resolve; })'))).toBe('maker');
  });
});
