import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { Zstd } from '@hpcc-js/wasm-zstd';
import { build, type Plugin } from 'esbuild';
import { minifySync } from 'vite';
import { Library } from '../../runtime/code/library.ts';
import { Table } from '../../runtime/code/table.ts';
import { DIST } from '../paths.ts';
import { optionsFor, type Platform } from './flavours.ts';

const ENTRIES: Record<Platform, string> = { web: 'browser.js', node: 'bundled.js' };
const SHARED = 'embedded.js';

const zstd = await Zstd.load();
/** Zstandard leaves a seventh less than the gzip of a web server would, and so keeps a page's download under 1 MB. */
const packed = (bytes: Uint8Array): string => JSON.stringify(Buffer.from(zstd.compress(bytes, 19)).toString('base64'));

/** Functions and classes keep their names, which programs can see. */
function minified(name: string, source: string): string {
  const { code, errors } = minifySync(name, source, { compress: false, mangle: { keepNames: true } });
  if (errors.length > 0) throw new Error(`${name} cannot be minified: ${errors[0]?.message}`);
  return code;
}

function minifiedLibrary(texts: Uint8Array): Uint8Array {
  const table = new Table(texts);
  const entries = table.names.map((id): [string, Uint8Array] => {
    const text = new TextDecoder().decode(table.get(id));
    return [id, new TextEncoder().encode(id === Library.MANIFEST ? text : minified(`${id}.cjs`, text))];
  });
  return Table.pack(new Map(entries));
}

const contents = (source: string): Plugin => ({
  name: 'contents',
  setup(build) {
    build.onResolve({ filter: /^#embedded\/contents$/ }, () => ({ path: 'contents', namespace: 'embedded' }));
    build.onResolve({ filter: /./, namespace: 'embedded' }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /./, namespace: 'embedded' }, () => ({ contents: source }));
  },
});

async function writeEntry(platform: Platform): Promise<string[]> {
  const fromArgument = contents('export const { engine, library, program, sqlite } = embeddedContents;');
  const inner = await build({
    ...optionsFor(platform, 'runtime/embedded/program.ts', fromArgument),
    format: 'iife',
    globalName: 'exported',
    minify: true,
    define: { 'import.meta.url': 'undefined' },
  });
  const program = `function (embeddedContents) {'use strict';${inner.outputFiles[0]?.text}return exported}`;
  const fromModule = contents(`export { engine, library } from './${SHARED}';
    export const sqlite = undefined;
    export const program = ${packed(Buffer.from(program))};`);
  const outer = await build({ ...optionsFor(platform, 'runtime/index.ts', fromModule), format: 'esm' });
  writeFileSync(join(DIST, ENTRIES[platform]), minified('entry.mjs', outer.outputFiles[0]?.text ?? ''));
  return [inner, outer].flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

/** Writes the entries for browsers and for bundlers, and what they share. Returns the files that went into them. */
export async function writeEmbedded(wasm: Uint8Array, texts: Uint8Array): Promise<string[]> {
  writeFileSync(
    join(DIST, SHARED),
    `export const engine = ${packed(wasm)};\nexport const library = ${packed(minifiedLibrary(texts))};\n`,
  );
  const sqlite = packed(inflateSync(readFileSync(join(DIST, 'sqlite.bin'))));
  writeFileSync(join(DIST, 'sqlite.cjs'), `globalThis[Symbol.for('minirt.sqlite')] = ${sqlite};\n`);
  writeFileSync(join(DIST, 'sqlite.d.cts'), 'export {};\n');
  return (await Promise.all([writeEntry('web'), writeEntry('node')])).flat();
}
