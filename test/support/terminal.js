import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { vi } from 'vitest';
import { CLI } from './cli.js';

/** Runs minirt on a real pseudo-terminal, which util-linux's `script` provides. */
export function openTerminal({ onTestFinished }, args, { cwd, env }) {
  const command = `stty cols 200 rows 50; exec "$TEST_CLI" ${args}`;
  const child = spawn('script', ['--quiet', '--return', '--flush', '--command', command, '/dev/null'], {
    cwd,
    env: { ...process.env, SHELL: '/bin/sh', TERM: 'xterm', TEST_CLI: CLI, ...env },
  });
  onTestFinished(() => child.kill());
  let screen = '';
  let seen = 0;
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
  });
  const terminal = {
    exitCode: once(child, 'close').then(([code]) => code),
    /** Waits for each text in turn, in what has come since the last. */
    async shows(...texts) {
      for (const text of texts) {
        const find = () => {
          const plain = stripVTControlCharacters(screen).replaceAll('\r', '');
          const at = plain.indexOf(text, seen);
          if (at < 0) throw new Error(`Expected ${JSON.stringify(text)} in ${JSON.stringify(plain.slice(seen))}`);
          seen = at + text.length;
        };
        await vi.waitFor(find, { timeout: 30_000, interval: 10 });
      }
    },
    type(keys, ...texts) {
      child.stdin.write(keys);
      return terminal.shows(...texts);
    },
  };
  return terminal;
}
