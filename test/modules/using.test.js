import { expect, test } from 'vitest';
import { inBothModes } from '../support/sandbox.js';

const OPEN = `var log = []; var open = (name) => ({ name, [Symbol.dispose]() { log.push(name) } });\n`;

inBothModes('using declarations', ({ resultOf, failureOf, open }) => {
  test.each([
    ['a script', 'using a = open(1), b = open(2); log', [2, 1]],
    ['a script that awaits', 'await using a = open(1); const b = await a.name; [b, log]', [1, [1]]],
    ['a body', 'using a = open(1); if (!a) return 0; log', [1]],
    ['a module', 'using a = open(1); let {} = a; export default log', [1]],
    ['text without semicolons', 'using a = open(1)\nlet b = 2\nclass C {}\nlog // the end', [1]],
    ['CRLF', '{\r\nusing a = open(1)\r\n}\r\nlog', [1]],
  ])('work in %s', async (_, code, value) => {
    expect(await resultOf(OPEN + code)).toEqual(value);
  });

  test('work in TypeScript', async () => {
    expect(await resultOf(`${OPEN}{ using a: Disposable = open(1)! } log`, { typescript: true })).toEqual([1]);
  });

  test('leave the declarations of one eval to the next, even after a failure', async () => {
    const box = await open();
    await box.eval(`${OPEN}using a = open(1); const kept = 5; 0`);
    await expect(box.eval('using b = open(2); null.x')).rejects.toThrow(/null/);
    expect(await box.eval('[kept, log, Object.keys(globalThis).filter((name) => name[0] === "$")]')).toEqual([
      5,
      [1, 2],
      [],
    ]);
  });

  test('keep lines, in stacks and in syntax errors', async () => {
    const start = '{\nusing a = null,\n  b = null;\n';
    expect(await resultOf(`${start}new Error().stack }`)).toContain('[eval]:4:');
    expect((await failureOf(`${start}1 +* 2 }`)).stack).toContain('[eval]:4');
  });

  test('are refused clearly where the code nests too deeply', async () => {
    const failure = await failureOf(`using a = null;\n${'['.repeat(200_000)}`, { limits: { memoryMb: 256 } });
    expect(failure.message).toMatch(/stack|deep/);
  });
});
