import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { buildSync, transformSync } from 'esbuild';
import { tsImport } from 'tsx/esm/api';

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

const { HOST_FLAGS } = await tsImport('./runtime/platform/node/host-flags.ts', import.meta.url);
const SHEBANG = `#!/usr/bin/env -S node ${HOST_FLAGS.join(' ')}`;

const executable = {
  name: 'executable',
  writeBundle({ file }) {
    chmodSync(file, 0o755);
    writeFileSync('dist/cli.cmd', `@node ${HOST_FLAGS.join(' ')} "%~dp0cli.cjs" %*\r\n`);
    const asNode = readFileSync('runtime/cli/as-node.sh', 'utf8').replaceAll('HOST_FLAGS', HOST_FLAGS.join(' '));
    mkdirSync('dist/bin', { recursive: true });
    writeFileSync('dist/bin/node', asNode, { mode: 0o755 });
  },
};

const CREATE_REQUIRE = `export const createRequire = (from) => (id) =>
  id.startsWith('node:') ? require(id) : require('node:module').createRequire(from)(id);`;

/** Loading `node:module` takes a millisecond, and the command line has a `require` of its own for Node's modules. */
const ownRequire = {
  name: 'own-require',
  resolveId: (id) => (id === 'node:module' ? '\0module' : null),
  load: (id) => (id === '\0module' ? CREATE_REQUIRE : null),
};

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

const SANDBOX_ENTRIES = { index: 'runtime/index.ts', 'sandbox-worker': 'runtime/sandbox/threads/worker.ts' };

/** Only a durable sandbox loads this. It extends the classes of the others, so it must share their code. */
const durable = {
  name: 'durable',
  buildStart() {
    const implicitlyLoadedAfterOneOf = Object.values(SANDBOX_ENTRIES);
    const id = 'runtime/sandbox/durable/session.ts';
    this.emitFile({ type: 'chunk', id, fileName: 'durable.cjs', implicitlyLoadedAfterOneOf });
  },
  renderChunk: (code, { fileName }) =>
    fileName === 'durable.cjs' ? transformSync(code, { minify: true, format: 'cjs', target: 'es2022' }).code : null,
};

/** Names are kept and lines stay short, so that a stack trace can still be read. */
const compact = {
  name: 'compact',
  renderChunk: (code) => transformSync(code, { minifyWhitespace: true, lineLimit: 200, target: 'es2022' }).code,
};

const bundle = (input, output, ...plugins) => ({
  input,
  output,
  external: (id) => id.startsWith('node:') && !(id === 'node:module' && plugins.includes(ownRequire)),
  plugins: [typescript, json, ...plugins, compact],
});

/** A parser or a compiler with all that it stands on, for `loadChunk`. */
const chunk = (name, input) => ({
  input,
  output: { file: `dist/chunk-${name}.cjs`, format: 'cjs' },
  treeshake: false,
  external: (id) => id.startsWith('node:'),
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
          external: ['node:*'],
          alias: { 'cjs-module-lexer': './node_modules/cjs-module-lexer/lexer.js' },
        }).outputFiles[0].text,
    },
  ],
});

export default [
  // An inline guest and a worker's run on the same code.
  bundle(
    SANDBOX_ENTRIES,
    { dir: 'dist', entryFileNames: '[name].cjs', chunkFileNames: 'sandbox.cjs', format: 'cjs' },
    moduleEntry,
    durable,
  ),
  chunk('commonjs', 'runtime/syntax/commonjs.ts'),
  chunk('compiler', 'runtime/engine/compiler/index.ts'),
  chunk('debugger', 'runtime/engine/debugger/index.ts'),
  chunk('profiler', 'runtime/engine/profiler/index.ts'),
  chunk('regexp', 'runtime/engine/regexp/compile.ts'),
  chunk('typescript', 'runtime/syntax/typescript.ts'),
  chunk('webassembly', 'runtime/webassembly/index.ts'),
  // CommonJS, because Node starts it several milliseconds sooner than an ES module.
  bundle('runtime/cli/main.ts', { file: 'dist/cli.cjs', format: 'cjs', banner: SHEBANG }, executable),
  bundle('runtime/platform/node/inspector-port/index.ts', { file: 'dist/inspector-port.cjs', format: 'cjs' }),
  bundle('runtime/cli/compare/main.ts', { file: 'dist/compare.cjs', format: 'cjs' }, globs),
  ...['guest', 'thread', 'worker'].map((name) =>
    bundle(`runtime/cli/${name}.ts`, { file: `dist/cli-${name}.cjs`, format: 'cjs' }, ownRequire),
  ),
];
