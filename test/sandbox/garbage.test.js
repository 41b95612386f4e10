import { describe, expect, test } from 'vitest';
import { inNewHost } from '../support/host.js';
import { inBothModes } from '../support/sandbox.js';

inBothModes('dropped functions', ({ open }) => {
  test("free the guest's memory", async () => {
    const box = await open({ limits: { memoryMb: 32 } });
    const make = await box.eval('() => { const rows = new Uint8Array(5e5); return { get: (i) => rows[i] }; }');
    const kept = await make();
    for (let count = 0; count < 200; count++) await make();
    expect(await kept.get(0)).toBe(0);
  });
});

describe.each(['worker', 'inline'])('what is dropped is released (%s)', (thread) => {
  /** `source` makes objects and passes them to `watch`. Gives the share of them that a collection cannot free. */
  async function shareKept(source) {
    const program = `const thread = '${thread}', watched = [], watch = (object) => (watched.push(new WeakRef(object)), object);
      ${source};
      await new Promise((resolve) => setTimeout(resolve, 10));
      gc();
      console.log(watched.filter((ref) => ref.deref()).length / watched.length);`;
    return Number(await inNewHost(program, { flags: ['--expose-gc'] }));
  }

  test("host functions, also from a cycle in the guest, and the host's contexts", async () => {
    const source = `const storage = new (await import('async_hooks')).AsyncLocalStorage();
      globalThis.box = await createSandbox({ thread });
      const take = await box.eval('async (callback, isCyclic) => { await 0; const node = { callback }; if (isCyclic) node.self = node; }');
      for (let i = 0; i < 1000; i++) await storage.run(watch({}), take, watch(() => i), i % 2 === 0);`;
    expect(await shareKept(source)).toBeLessThan(0.1);
  });

  test('sandboxes that are never disposed of, even if their host functions hold them', async () => {
    const source = `for (let i = 0; i < 20; i++) {
        const box = await createSandbox({ thread, globals: { self: watch(() => box.eval('1')) } });
        await box.eval('1');
      }`;
    expect(await shareKept(source)).toBeLessThan(0.2);
  });

  test('snapshots', async () => {
    const source = `const box = await createSandbox({ thread: '${thread}' });
      await box.eval('globalThis.ballast = new Uint8Array(2e7).fill(1); 0');
      let most = 0;
      for (let i = 0; i < 40; i++) {
        await box.snapshot();
        most = Math.max(most, process.memoryUsage.rss());
      }
      console.log(most / 2 ** 20);`;
    expect(Number(await inNewHost(source))).toBeLessThan(600);
  });
});
