import { chmodSync } from 'node:fs';
import { createRequire } from 'node:module';
import { buildSync, transformSync } from 'esbuild';

/** Strips types, and follows the `imports` of package.json. */
const typescript = {
  name: 'typescript',
  resolveId: (id) => (id.startsWith('#') ? createRequire(import.meta.url).resolve(id) : null),
  transform: (code, id) => (id.endsWith('.ts') ? transformSync(code, { loader: 'ts', target: 'es2022' }).code : null),
};

const json = {
  name: 'json',
  transform: (code, id) => (id.endsWith('.json') ? transformSync(code, { loader: 'json', format: 'esm' }).code : null),
};

/** Without the `--`, Node would itself act on an `--env-file` among the arguments, and run the code that it names. */
const SHEBANG = '#!/usr/bin/env -S node --';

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

/** `import` and `require` get the same copy, and so the same pool of threads. */
const moduleEntry = {
  name: 'module-entry',
  generateBundle(_, { 'index.cjs': { exports } }) {
    const source = `import { createRequire } from 'node:module';

export const { ${exports.join(', ')} } = createRequire(import.meta.url)('./index.cjs');\n`;
    this.emitFile({ type: 'asset', fileName: 'index.js', source });
  },
};

const bundle = (input, output, ...plugins) => ({
  input,
  output,
  external: /^node:/,
  plugins: [typescript, json, ...plugins],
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
  bundle('runtime/index.ts', { file: 'dist/index.cjs', format: 'cjs' }, moduleEntry),
  bundle('runtime/sandbox/threads/worker.ts', { file: 'dist/sandbox-worker.cjs', format: 'cjs' }),
  chunk('commonjs'),
  chunk('typescript'),
  // CommonJS, because Node starts it several milliseconds sooner than an ES module.
  bundle('runtime/cli/main.ts', { file: 'dist/cli.cjs', format: 'cjs', banner: SHEBANG }, executable),
  bundle('runtime/cli/compare/main.ts', { file: 'dist/compare.cjs', format: 'cjs' }, globs),
  bundle('runtime/cli/code-cache.ts', { file: 'dist/cli-worker.cjs', format: 'cjs' }),
  bundle('runtime/cli/worker.ts', { file: 'dist/cli-guest.cjs', format: 'cjs' }),
];
