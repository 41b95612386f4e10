import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { run } from '../../dist/index.js';
import { minirt } from '../support/cli.js';
import { projectWith } from '../support/project.js';
import { openTerminal } from '../support/terminal.js';

const [CTRL_C, CTRL_D, CTRL_U, UP] = ['\x03', '\x04', '\x15', '\x1b[A'];

describe.concurrent.runIf(process.platform === 'linux')('on a terminal', () => {
  async function open(context, cwd = projectWith(context), args = '') {
    const terminal = openTerminal(context, args, { cwd, env: { HOME: cwd } });
    await terminal.shows('Welcome to minirt', '> ');
    return terminal;
  }

  test.for(['', '--permission', '--timeout=50000'])(
    'Ctrl-C stops an evaluation and keeps the session %s',
    async (args, context) => {
      const { type, exitCode } = await open(context, undefined, args);
      await type('let kept = 41\r', 'undefined\n> ');
      const busy = 'console.log("bu" + "sy"); try { for (;;); } finally { for (;;); }';
      const inputs = [
        busy,
        `await timers.promises.setTimeout(1); ${busy}`,
        'console.log("bu" + "sy"); await new Promise(() => {})',
      ];
      for (const input of inputs) {
        await type(`${input}\r`, 'busy\n');
        await type(CTRL_C, 'interrupted by `SIGINT`', '> ');
      }
      await type('kept + 1\r', '42\n> ');
      await type('if (true) {\r', '| ');
      await type(CTRL_C, '> ');
      await type(CTRL_C, 'To exit');
      await type(CTRL_C);
      context.expect(await exitCode).toBe(0);
    },
  );

  test('Tab completes, and an error in a timer does not end the session', async (context) => {
    const { type, exitCode } = await open(context);
    await type('const counter = { total: 7, get trap() { process.exit(9) } }\r', 'undefined\n> ');
    const completions = [
      ['coun', 'ter'],
      ['counter.tot', 'al'],
      ['fs.promises.readF', 'ile'],
      ['require("node:child_', 'process'],
      ['.he', 'lp'],
    ];
    for (const [typed, rest] of completions) {
      await type(CTRL_U + typed, typed);
      await type('\t', rest);
    }
    await type(`${CTRL_U}counter.trap.x`, 'trap.x');
    await type('\t');
    await type(`${CTRL_U}void setTimeout(() => { throw new Error("la" + "te") })\r`, 'Uncaught Error: late', '> ');
    await type(CTRL_D);
    context.expect(await exitCode).toBe(0);
  });

  test('history is private, and outlasts the session', async (context) => {
    const cwd = projectWith(context);
    const [first, second] = await Promise.all([open(context, cwd), open(context, cwd)]);
    await first.type('6 * 7\r', '42\n');
    await second.type('7 * 8\r', '56\n');
    const path = join(cwd, '.minirt_repl_history');
    context.expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['7 * 8\n6 * 7', 0o600]);
    const third = await open(context, cwd);
    await third.type(`${UP}${UP}\r`, '42\n');
  });

  test('minirt compare shows its progress', async (context) => {
    const terminal = openTerminal(context, 'compare .', { cwd: projectWith(context, { 'a.js': '', 'b.js': '' }) });
    await terminal.shows('-] 0/2', '-] 1/2', '2 same');
  });
});

describe.concurrent('with -i', () => {
  const SESSION = [
    ['function add(a,\nb) {\nreturn a + b }', '| | undefined'],
    ['const sum = await Promise.resolve(add(1, 2))', 'undefined'],
    ['sum', '3'],
    ['_ * 2', '6'],
    ['{ a: 1,\nb: `x\ny` }', "| | { a: 1, b: 'x\\ny' }"],
    ['[1,\n.break\n2', '| > 2'],
    ['path.basename("a/b")', "'b'"],
    ['throw 0', 'Uncaught 0'],
    ['await Promise.reject(new RangeError("no"))', 'Uncaught RangeError: no'],
    ['_error.message', "'no'"],
    ['break', 'Uncaught SyntaxError: Illegal break statement'],
    ['.nope', 'Invalid REPL keyword'],
    ['.load saved é.js', "'loaded'"],
    ['fromFile', '5'],
  ];

  test('evaluates piped lines in order', async (context) => {
    const cwd = projectWith(context, { 'saved é.js': '\ufeffconst fromFile = [5]\r\n  .at(0);\r\n"loaded"' });
    const input = `${SESSION.map(([typed]) => typed).join('\n')}\n.exit\n"unseen"\n`;
    const { status, stdout } = await minirt(['-i'], { cwd, input });
    context.expect(stdout.slice(stdout.indexOf('> '))).toBe(`${SESSION.map(([, shown]) => `> ${shown}\n`).join('')}> `);
    context.expect(status).toBe(0);
  });

  test('points at a syntax error, lists its commands, and runs -e first', async ({ expect }) => {
    const { stdout } = await minirt(['-i', '-e', 'var early = 9'], { input: 'a b\n.help\nearly' });
    expect(stdout).toMatch(/> a b\n {2}\^\n\nUncaught SyntaxError: .*\n> \.break.*\.load.*> 9\n/s);
  });
});

test('node:repl serves a context of its own over any streams', async ({ expect }) => {
  const { stdout } = await run(`
    const input = new (require('stream').PassThrough)();
    const server = require('repl').start({ prompt: '$ ', input, output: process.stdout });
    server.context.given = 20;
    server.defineCommand('hi', function (name) { this.output.write('hi ' + name + '\\n'); this.displayPrompt() });
    server.on('exit', () => console.log(typeof own));
    void input.end('var own = await given + 1\\nown\\n.hi you\\n')`);
  expect(stdout).toBe('$ undefined\n$ 21\n$ hi you\n$ undefined\n');
});
