import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../tools/paths.ts';
import { CLI } from './support/cli.js';

const pages = readdirSync(join(ROOT, 'docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

function newProject() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'minirt-docs-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  symlinkSync(ROOT, join(folder, 'node_modules/minirt'));
  symlinkSync(join(ROOT, 'node_modules/pyodide'), join(folder, 'node_modules/pyodide'));
  symlinkSync(CLI, join(folder, 'node_modules/.bin/minirt'));
  for (const file of ['node_modules/lodash/package.json', 'node_modules/lodash/lodash.js'])
    cpSync(join(ROOT, file), join(folder, file));
  const PATH = [join(folder, 'node_modules/.bin'), dirname(process.execPath), process.env.PATH].join(delimiter);
  return {
    save(name, text) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    },
    shell: (command) =>
      spawnSync('sh', ['-c', command], {
        cwd: folder,
        env: { ...process.env, PATH, npm_config_loglevel: 'error', NO_COLOR: '1', FORCE_COLOR: undefined },
        encoding: 'utf8',
      }),
  };
}

/** Each step is a file to save, or a command with the output that the page shows for it. A command that fails says so in a comment: `# exits with 1`. */
function* stepsOf(markdown) {
  const fences = [...markdown.matchAll(/^```(.*)\n([\s\S]*?)^```$/gm)];
  for (const [index, { 0: whole, 1: info, 2: body, index: start }] of fences.entries()) {
    const name = /\bfile=(\S+)/.exec(info)?.[1];
    if (name !== undefined) {
      yield { name, body };
    } else if (info === 'console') {
      for (const [, command, shown] of body.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm))
        yield {
          command: `{ ${command}\n} 2>&1`,
          shown,
          exitCode: Number(/# exits with (\d+)$/.exec(command)?.[1] ?? 0),
        };
    } else if (/^(js|[jt]s guest)$/.test(info)) {
      const next = fences[index + 1];
      const isShown = next?.[1] === 'text' && markdown.slice(start + whole.length, next.index).trim() === '';
      const script = info === 'js' ? 'example.mjs' : `example.${info.slice(0, 2)}`;
      yield { name: script, body };
      yield { command: `${info === 'js' ? 'node' : 'minirt'} ${script}`, shown: isShown ? next[2] : '...' };
    }
  }
}

function patternOf(shown) {
  const parts = shown.trimEnd().split('...');
  return new RegExp(`^${parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('[^]*')}\\s*$`);
}

describe.each(['README.md', ...pages])('%s', (page) => {
  const markdown = readFileSync(join(ROOT, page), 'utf8');
  const steps = [...stepsOf(markdown)];

  test('names only files that exist', () => {
    const prose = markdown.replace(/^```[\s\S]*?^```$/gm, '');
    const links = [...prose.matchAll(/\]\((?!\w+:)([^)#]+)/g)].map(([, target]) => join(dirname(page), target));
    const paths = [...prose.matchAll(/`((?:runtime|builtins|lib|tools|test)\/[\w./-]+)`/g)].map(([, path]) => path);
    expect([...links, ...paths].filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
  });

  test.runIf(steps.length > 0)('has examples that print what it shows', () => {
    const project = newProject();
    for (const { name, body, command, shown, exitCode = 0 } of steps) {
      if (name !== undefined) {
        project.save(name, body);
        continue;
      }
      const { status, stdout, stderr } = project.shell(command);
      expect(stdout, `${command}\n${stderr}`).toMatch(patternOf(shown));
      expect(status, `${command}\n${stderr}`).toBe(exitCode);
    }
  });
});

test('each page is listed in the README, or among the modules', () => {
  const lists = ['README.md', 'docs/compatibility.md'].map((page) => readFileSync(join(ROOT, page), 'utf8')).join();
  expect(pages.filter((page) => !lists.includes(`${basename(page)})`))).toEqual([]);
});

test("the README's example script runs", () => {
  const { stdout } = spawnSync(process.execPath, [CLI, 'docs/examples/hello.js'], { cwd: ROOT, encoding: 'utf8' });
  expect(stdout.match(/^\d/gm)).toEqual(['1', '2', '3', '4']);
});
