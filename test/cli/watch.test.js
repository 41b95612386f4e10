import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMAND } from '../support/cli.js';
import { projectWith } from '../support/project.js';

/** `until` gives what was printed up to the next match. */
function watching(context, args, files) {
  const cwd = projectWith(context, files);
  const child = spawn(process.execPath, [...COMMAND, ...args], { cwd });
  context.onTestFinished(() => child.kill());
  let unread = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (unread += text));
  async function until(pattern) {
    while (!pattern.test(unread)) await once(child.stdout, 'data');
    const read = unread;
    unread = '';
    return read;
  }
  function saveByRenaming(name, text) {
    writeFileSync(join(cwd, 'saving'), text);
    renameSync(join(cwd, 'saving'), join(cwd, name));
  }
  return { child, until, saveByRenaming };
}

test.concurrent('--watch follows the modules that a script loads, or fails to find', async (context) => {
  const { child, until, saveByRenaming } = watching(context, ['--watch', '-r', './first.js', 'main.mjs', 'a'], {
    'first.js': 'console.log("first", process.execArgv)',
    'main.mjs': 'import word from "./lib/word.cjs"; console.log(word, process.argv[2])',
    'lib/word.cjs': 'module.exports = "one"',
  });
  expect(await until(/Waiting/)).toMatch(/^first \[ '-r', '.\/first.js' ]\none a\nCompleted running 'main.mjs a'/);
  saveByRenaming('lib/word.cjs', 'module.exports = require("./new.json")');
  expect(await until(/Waiting/)).toMatch(/^Restarting 'main.mjs a'\n.*Failed running/s);
  saveByRenaming('lib/new.json', '"two"');
  expect(await until(/Waiting/)).toContain('two a');
  child.kill();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test.concurrent('--watch-path stops a running script first, which keeps its permissions', async (context) => {
  const flags = ['--watch-path=data', '--watch-kill-signal=SIGUSR2', '--permission'];
  const { until, saveByRenaming } = watching(context, [...flags, 'main.js'], {
    'main.js': `process.on('SIGUSR2', () => { console.log('stopping'); process.exit() }); setInterval(() => {}, 1e6);
      console.log('may read:', process.permission.has('fs.read', 'data'))`,
    'data/deep/a.txt': '',
  });
  await until(/may read: false/);
  saveByRenaming('data/deep/a.txt', 'new');
  expect(await until(/may read: false/)).toMatch(/Restarting.*stopping/s);
});

test.concurrent('--test --watch runs again only the files that a change concerns', async (context) => {
  const { until, saveByRenaming } = watching(context, ['--test', '--watch'], {
    'a.test.js': 'require("node:test")(require("./name.js"))',
    'b.test.js': 'require("node:test")("other")',
    'name.js': 'module.exports = "before"',
  });
  expect(await until(/duration_ms/)).toMatch(/✔ before.*✔ other/s);
  saveByRenaming('name.js', 'module.exports = "after"');
  expect(await until(/duration_ms/)).toMatch(/^✔ after.*\nℹ tests 1\n/);
});
