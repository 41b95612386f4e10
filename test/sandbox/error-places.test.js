import { expect, test } from 'vitest';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

const globals = {
  never: () => new Promise(() => {}),
  async tool() {
    const fields = { status: 429, body: { retry: [1], client: new Map() }, token: 'secret', request: new Map() };
    throw Object.assign(new Error('rate limited'), fields);
  },
};

/** The line that an excerpt marks. */
const markedLine = ({ stack }) => /^ *\d+ \| (.*)\n +\| \s*\^$/m.exec(stack)?.[1];

/** Each has the comment at the end of the line that is to blame. */
const FAULTS = [
  ['a TypeError', 'const res = {};\n\nconst { total } = res.summary; // here\n1'],
  ['a syntax error', 'import "node:os";\r\nreturn 1;\r\nlet x = ; // here'],
  ['an error of a built-in', '1;\nJSON.parse("{a") // here'],
  ["an error of Node's library", '1;\nrequire("fs").readFileSync("missing") // here'],
  ['a rejection of the library', '1;\nawait require("fs").promises.readFile("missing") // here'],
  ['an error from a callback', 'require("fs").readFile("missing", (error) => {\nthrow error; // here\n})'],
  ['an error from a stream', '1;\nfor await (const _ of require("fs").createReadStream("missing")); // here'],
  ['a thrown string', '1;\nthrow "boom" // here'],
  ['a missing package', 'import "node:os";\nimport a from "missing/a"; // here'],
  ['a missing file', 'import "node:os";\nimport a from "./missing.js"; // here'],
  ['a missing attribute', 'import "node:os";\nimport a from "./a.json"; // here'],
  ['a missing export', 'import "node:fs";\nimport { missing } from "os"; // here'],
  ['a missing dynamic import', '1;\nawait import("missing") // here'],
  ['a rejected host call', 'async function step() {\n  await tool(); // here\n}\nawait step()'],
  ['a rejected host call that nothing awaits', '1;\ntool(); // here\n1'],
  ['a rejected host call among many', 'await Promise.all([1, 2].map((n) =>\n  tool(n), // here\n))'],
  ['the time limit', 'const a = 1;\nfunction spin() {\n  let b;\n  for (;;); // here\n}\nspin()', { timeMs: 250 }],
  ['the time limit in a wait', '1;\nawait never() // here', { timeMs: 250 }],
  ['the memory limit', 'const kept = [];\nfor (;;) kept.push(new Array(1e5).fill(0)); // here', { memoryMb: 8 }],
];

inBothModes('the stack of an error', ({ thread, resultOf, failureOf, open }) => {
  test.each(FAULTS)("has the guest's line, and no frame of ours, for %s", async (_, code, limits) => {
    const options = { globals, limits, files: { 'a.json': '1' } };
    const box = await open(options);
    const errors = await Promise.all([failureOf(code, options), rejectionOf(box.run(code))]);
    for (const error of errors) {
      expect(markedLine(error), error.stack).toMatch(/\/\/ here$/);
      expect(error.stack).not.toMatch(/^ {4}at .*(node:|dist\/|<input>)/m);
    }
  });

  test('has an excerpt of the earlier cell that a function comes from', async () => {
    const box = await open({ globals });
    await box.run('// Steps.\nasync function step() {\n\tawait tool();\n}');
    const { stack } = await rejectionOf(box.run('await step()'));
    expect(stack).toBe(`Error: rate limited
    at step ([cell-1]:3:8)
    at async [cell-2]:1:1

[cell-1]:3
1 | // Steps.
2 | async function step() {
3 | \tawait tool();
  | \t      ^`);
  });

  test('has no excerpt of other code that had the same name', async () => {
    const box = await open();
    await box.eval('function fail() {\n  null.x;\n}');
    expect(markedLine(await rejectionOf(box.eval('1;\n2;\nfail()')))).toBe('fail()');
  });

  test('shows only part of a long line', async () => {
    const { stack } = await failureOf(`${'0;'.repeat(5000)}null.x;${'0;'.repeat(5000)}`, { filename: 'long.js' });
    const [line, mark] = stack.split('\n').slice(-2);
    expect(line.length).toBeLessThan(200);
    expect(line[mark.indexOf('^')]).toBe('x');
  });

  test('says what kept finished code going until its time was up', async () => {
    const { stack } = await failureOf('setInterval(() => {}, 1e5)', { limits: { timeMs: 250 } });
    expect(stack).toContain('It was waiting for a timer.');
  });

  test("comes with only those plain fields of a host's error that the host has named", async () => {
    const code = 'tool().catch((error) => ({ ...error }))';
    const errorFields = ['status', 'body', 'request', 'absent'];
    expect(await resultOf(code, { globals })).toEqual({});
    expect(await resultOf(code, { globals, errorFields })).toEqual({ status: 429, body: { retry: [1] } });
    expect((await failureOf('tool()', { globals, errorFields })).status).toBe(429);
    expect((await rejectionOf(open({ thread, errorFields: ['stack'] }))).message).toContain('errorFields[0]');
  });
});
