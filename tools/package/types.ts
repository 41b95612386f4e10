import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DIST, ROOT } from '../paths.ts';

const EMITTED = join(ROOT, 'build/types/runtime');
const TYPES = join(DIST, 'types');
const RELATIVE_IMPORT = /(from |import\()(['"])(\.[^'"]*)\.ts\2/g;

/** Copies a declaration file and all that it imports. */
function copyDeclarations(name: string, copied: Set<string>): void {
  if (copied.has(name)) return;
  copied.add(name);
  const source = readFileSync(join(EMITTED, `${name}.d.ts`), 'utf8');
  const path = join(TYPES, `${name}.d.cts`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, source.replace(RELATIVE_IMPORT, '$1$2$3.cjs$2'));
  for (const [, , , imported = ''] of source.matchAll(RELATIVE_IMPORT)) {
    copyDeclarations(join(dirname(name), imported), copied);
  }
}

/** One set of declarations serves `import` and `require`, so a value from either fits the other's types. */
export function writeTypes(): void {
  // Errors are the type check's business, and declarations are emitted in spite of them.
  const compiler = join(ROOT, 'node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [compiler, '-p', ROOT, '--noCheck'], { stdio: 'inherit' });
  rmSync(TYPES, { recursive: true, force: true });
  copyDeclarations('index', new Set());
  const entry = '/// <reference lib="es2022" />\n/// <reference lib="esnext.disposable" />\n';
  for (const name of ['index.d.ts', 'index.d.cts']) {
    writeFileSync(join(DIST, name), `${entry}export * from './types/index.cjs';\n`);
  }
}
