import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { CLI, COMMAND, minirt } from '../support/cli.js';
import { folderWith } from '../support/folder.js';

const BYTES = Buffer.from(Array.from({ length: 300_000 }, (_, index) => (index * 7 + (index >> 8)) & 255));
const COPY = 'process.stdin.pipe(process.stdout)';

const cwd = folderWith({
  'input.bin': BYTES,
  'terminal.js': `
    const { stdin, stdout } = process;
    console.log([stdin.isTTY, stdout.isTTY, stdout.columns, stdout.rows].join(), 1);
    const rl = require('readline').createInterface(stdin, stdout);
    rl.question('name? ', (name) => {
      console.log('raw', stdin.isRaw, 'got', name);
      rl.close();
    });`,
  'busy.js': `process.stdin.setRawMode(false); console.log('spinning'); for (;;);`,
  'raw.js': `process.stdin.setRawMode(true); throw new Error('left raw')`,
});
const start = (code, options) => spawn(process.execPath, [...COMMAND, '-e', code], options);

describe.concurrent('pipes and files', () => {
  test('every byte passes through pipes', async () => {
    expect((await minirt(['-e', COPY], { input: BYTES })).bytes.equals(BYTES)).toBe(true);
  });

  test('and through files', async () => {
    const stdio = [openSync(join(cwd, 'input.bin'), 'r'), openSync(join(cwd, 'output.bin'), 'w'), 'inherit'];
    await once(start(COPY, { stdio }), 'close');
    stdio.slice(0, 2).forEach(closeSync);
    expect(readFileSync(join(cwd, 'output.bin')).equals(BYTES)).toBe(true);
  });

  test('fs reads and writes them by descriptor', async () => {
    const { bytes } = await minirt(['-e', 'fs.writeFileSync(1, fs.readFileSync(0))'], { input: BYTES });
    expect(bytes.equals(BYTES)).toBe(true);
  });

  test('nothing is lost at exit, though the reader is late', async () => {
    const child = start(
      `console.error('go'); console.log('é'.repeat(1e6)); process.stdout.write('end'); process.exit(4)`,
    );
    await once(child.stderr, 'data');
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    expect([output.length, output.slice(-6), status]).toEqual([1e6 + 4, 'éé\nend', 4]);
  });

  test('writes keep their order through corking, encodings and a patched write', async () => {
    const code = `const out = process.stdout;
      out.cork(); out.write('a'); console.log('b'); out.uncork();
      out.write('63', 'hex');
      const { write } = out;
      out.write = (chunk, ...rest) => write.call(out, chunk.toUpperCase(), ...rest);
      console.log('d')`;
    expect((await minirt(['-e', code])).stdout).toBe('ab\ncD\n');
  });

  test.each([
    ['the console goes on quietly', `console.log('a'); console.log('b'); console.error('done')`, 'done\n'],
    ['a stream reports it', `process.stdout.on('error', (e) => console.error(e.code)).write('a')`, 'EPIPE\n'],
  ])('after a pipe closes, %s', async (_, code, expected) => {
    const child = start(`process.stdin.resume().on('end', () => { ${code} })`);
    await once(child.stdout.destroy(), 'close');
    child.stdin.end();
    const [errors, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    expect([errors, status]).toEqual([expected, 0]);
  });

  test('--timeout kills a program that is stuck reading a pipe', async () => {
    const child = spawn(process.execPath, [...COMMAND, '--timeout=300', '-e', 'fs.readSync(0, new Uint8Array(1))']);
    expect(await text(child.stderr)).toMatch(/^minirt: ERR_MINIRT_TIME_LIMIT: .*--timeout.*\n$/);
  });

  test('paused input lets the program end while the pipe stays open', async () => {
    const child = start(`process.stdin.once('data', (data) => { console.log(String(data)); process.stdin.pause() })`);
    child.stdin.write('one');
    expect(await text(child.stdout)).toBe('one\n');
  });
});

describe.concurrent.skipIf(process.platform === 'win32')('signals', () => {
  async function signalled(code, signal) {
    const child = start(code);
    await once(child.stdout, 'data');
    child.kill(signal);
    return once(child, 'exit');
  }

  test('SIGINT ends a busy loop', async () => {
    expect(await signalled(`console.log('ready'); for (;;);`, 'SIGINT')).toEqual([null, 'SIGINT']);
  });

  test('a listener takes a signal over, until it is removed', async () => {
    const wait = `setInterval(() => {}, 1e6); console.log('ready')`;
    expect(await signalled(`process.on('SIGTERM', () => process.exit(5)); ${wait}`, 'SIGTERM')).toEqual([5, null]);
    const removed = `process.on('SIGTERM', Object).off('SIGTERM', Object); ${wait}`;
    expect(await signalled(removed, 'SIGTERM')).toEqual([null, 'SIGTERM']);
  });
});

const hasScript = /util-linux/.test(spawnSync('script', ['--version']).stdout);

describe.concurrent.skipIf(!hasScript)('a terminal', () => {
  /** Runs a shell command on a pseudo-terminal, and types `keys` once it has printed `cue`. */
  async function onTerminal(command, cue, keys) {
    const env = { PATH: process.env.PATH, TERM: 'xterm-256color', SHELL: '/bin/sh', CLI };
    const child = spawn('script', ['-qec', `stty cols 91 rows 17; ${command}`, '/dev/null'], { cwd, env });
    let screen = '';
    child.stdout.on('data', (bytes) => {
      const wasCued = screen.includes(cue);
      screen += bytes;
      if (!wasCued && screen.includes(cue)) child.stdin.write(keys);
    });
    const [status] = await once(child, 'close');
    return { status, screen };
  }

  test('has a size, colours and line editing', async () => {
    const { status, screen } = await onTerminal('"$CLI" terminal.js', 'name? ', 'Zëx\x7f\x1b[Do\r');
    expect(screen).toContain('true,true,91,17 \x1b[33m1\x1b[39m');
    expect(screen).toContain('raw \x1b[33mtrue\x1b[39m got Zoë');
    expect(status).toBe(0);
  });

  test('Ctrl-C ends a busy loop', async () => {
    expect((await onTerminal('exec "$CLI" busy.js', 'spinning', '\x03')).status).toBe(130);
  });

  test('is left as it was found', async () => {
    const { screen } = await onTerminal('"$CLI" raw.js; stty -a');
    expect(screen).toMatch(/left raw.* icanon .* echo /s);
  });
});
