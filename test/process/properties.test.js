import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';

/** Runs `program` in a sandbox, with `random(n)` giving the same whole numbers below `n` each time. */
async function seeded(program) {
  const random = 'let seed = 7; const random = (n) => (seed = (seed * 48271) % 2147483647) % n;';
  return (await run(`${random} (${program})()`, { thread: 'inline', limits: { timeMs: 60_000 } })).value;
}

test('readline finds the same lines wherever the chunks end', async () => {
  const cases = await seeded(`async () => {
    const PIECES = ['a', 'é', '😀', ' ', '\\n', '\\r', '\\r\\n'];
    const cases = [];
    while (cases.length < 60) {
      const text = Array.from({ length: random(30) }, () => PIECES[random(PIECES.length)]).join('');
      const chunks = [];
      for (let rest = Buffer.from(text); rest.length > 0; rest = rest.subarray(chunks.at(-1).length))
        chunks.push(rest.subarray(0, 1 + random(6)));
      const input = require('stream').Readable.from(chunks);
      cases.push({ text, lines: await Array.fromAsync(require('readline').createInterface({ input, crlfDelay: Infinity })) });
    }
    return cases;
  }`);
  expect(cases).toHaveLength(60);
  for (const { text, lines } of cases) {
    const expected = text.split(/\r\n|\r|\n/);
    expect(lines).toEqual(expected.at(-1) === '' ? expected.slice(0, -1) : expected);
  }
});

test('whatever is set, cleared and refreshed, each live timer fires once and never early', async () => {
  const timers = await seeded(`async () => {
    const timers = [];
    for (let step = 0; step < 2000; step++) {
      const other = timers[random(timers.length + 1)];
      const action = other === undefined ? 0 : random(4);
      if (action < 2) {
        const timer = { delay: 1 + random(40), start: performance.now(), waits: [] };
        timer.handle = setTimeout(() => timer.waits.push(performance.now() - timer.start), timer.delay);
        timers.push(timer);
      } else if (action === 2) {
        other.isCleared = true;
        clearTimeout(other.handle);
      } else {
        other.start = performance.now();
        other.handle.refresh();
      }
    }
    await require('events').once(process, 'beforeExit');
    return timers.map(({ delay, waits, isCleared }) => ({ isCleared, onTime: waits.map((wait) => wait >= delay) }));
  }`);
  expect(timers.length).toBeGreaterThan(900);
  for (const { isCleared, onTime } of timers) expect(onTime).toEqual(isCleared ? [] : [true]);
});
