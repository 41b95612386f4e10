import { chmodSync } from 'node:fs';
import { resolve } from 'node:path';
import { buildSync, transformSync } from 'esbuild';

/** Strips types, and points `#platform/*` at one platform's folder. */
const typescript = (platform) => ({
  name: 'typescript',
  resolveId: (id) => (id.startsWith('#platform/') ? resolve(`runtime/platform/${platform}/${id.slice(10)}.ts`) : null),
  transform: (code, id) => (id.endsWith('.ts') ? transformSync(code, { loader: 'ts', target: 'es2022' }).code : null),
});

const json = {
  name: 'json',
  transform: (code, id) => (id.endsWith('.json') ? transformSync(code, { loader: 'json', format: 'esm' }).code : null),
};

const executable = { name: 'executable', writeBundle: ({ file }) => chmodSync(file, 0o755) };

/** The one package that `minirt compare` stands on. */
const globs = {
  name: 'globs',
  resolveId: (id) => (id === 'minimatch' ? id : null),
  load: (id) =>
    id === 'minimatch'
      ? buildSync({ entryPoints: [id], bundle: true, write: false, format: 'esm' }).outputFiles[0].text
      : null,
};

const bundle = (input, output, ...plugins) => ({
  input,
  output,
  external: /^node:/,
  plugins: [typescript('node'), json, ...plugins],
});

/** A parser with the packages it stands on, for `loadChunk`. */
const chunk = (name) => ({
  input: `runtime/syntax/${name}.ts`,
  output: { file: `dist/syntax-${name}.cjs`, format: 'cjs' },
  treeshake: false,
  plugins: [
    {
      name: 'packages',
      load: (id) =>
        buildSync({
          entryPoints: [id],
          bundle: true,
          write: false,
          format: 'esm',
          minify: true,
          alias: { 'cjs-module-lexer': './node_modules/cjs-module-lexer/lexer.js' },
        }).outputFiles[0].text,
    },
  ],
});

export default [
  bundle('runtime/index.ts', { file: 'dist/index.js', format: 'es' }),
  bundle('runtime/sandbox/threads/worker.ts', { file: 'dist/sandbox-worker.cjs', format: 'cjs' }),
  chunk('commonjs'),
  chunk('typescript'),
  // CommonJS, because Node starts it several milliseconds sooner than an ES module.
  bundle('runtime/cli/main.ts', { file: 'dist/cli.cjs', format: 'cjs', banner: '#!/usr/bin/env node' }, executable),
  bundle('runtime/cli/compare/main.ts', { file: 'dist/compare.cjs', format: 'cjs' }, globs),
  bundle('runtime/cli/worker.ts', { file: 'dist/cli-worker.cjs', format: 'cjs' }),
];
