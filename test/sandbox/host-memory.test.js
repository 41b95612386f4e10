import { expect, test } from 'vitest';
import { inNewHost } from '../support/host.js';

const MEMORY = 'ERR_MINIRT_MEMORY_LIMIT';
const text = (piece, bytes) => `Buffer.alloc(${bytes}, ${JSON.stringify(piece)}).toString()`;
const variables = `Array.from({ length: 6e4 }, (_, index) => 'var v' + index + ';').join('')`;

const WORK = [
  [
    'using',
    `require('vm').runInThisContext('{using z=null;' + '{'.repeat(300) + ${variables} + '}'.repeat(301))`,
    MEMORY,
  ],
  ['types', `require('module').stripTypeScriptTypes('let x:number;' + ';'.repeat(1.8e6))`, MEMORY],
  ['a query', `new URLSearchParams({ a: ${text('! ', 2e7)} }).toString().length`, 4e7 + 2],
  ['TLS settings', `require('tls').createSecureContext({ ciphers: ${text('\x01', 5e7)} })`, MEMORY],
];

// Each in a process of its own, whose peak is then this guest's.
test.each(['worker', 'inline'].flatMap((thread) => WORK.map((work) => [thread, ...work])))(
  'under default limits a guest (%s) adds under 300 MB to its host by %s',
  async (thread, _, code, expected) => {
    const program = `const [code, thread] = ${JSON.stringify([code, thread])};
      await run('', { thread });
      const before = process.memoryUsage.rss();
      const outcome = await run(code, { thread }).then(({ value }) => value, (error) => error.code);
      console.log(JSON.stringify([outcome, (process.resourceUsage().maxRSS * 1024 - before) / 2 ** 20]));`;
    const [outcome, addedMb] = JSON.parse(await inNewHost(program));
    expect(outcome).toBe(expected);
    expect(addedMb).toBeLessThan(300);
  },
);
