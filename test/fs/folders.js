import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A real folder that lasts for one test. Each entry is a file's text, `{ link }`, or null for a folder. */
export function folderOf(entries = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'minirt-fs-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(entries)) {
    const path = join(root, name);
    mkdirSync(content === null ? path : dirname(path), { recursive: true });
    if (typeof content === 'string') writeFileSync(path, content);
    else if (content !== null) symlinkSync(content.link.replace('$ROOT', root), path);
  }
  return root;
}

/** All that a change to anything below `path` would show in. */
export function stateOf(path) {
  const stats = lstatSync(path);
  const { mode, nlink, mtimeMs, ctimeMs } = stats;
  const content = stats.isDirectory()
    ? Object.fromEntries(readdirSync(path).map((name) => [name, stateOf(join(path, name))]))
    : stats.isSymbolicLink()
      ? readlinkSync(path)
      : readFileSync(path, 'utf8');
  return { mode, nlink, mtimeMs, ctimeMs, content };
}
