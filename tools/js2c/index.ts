import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { type Program, parse } from 'acorn';
import { simple } from 'acorn-walk';
import { Library, type Manifest } from '../../runtime/code/library.ts';
import { Table } from '../../runtime/code/table.ts';
import type { Engine } from '../../runtime/engine/engine.ts';
import { compileLibraryModule, newCompilingEngine } from '../../runtime/guest/bootstrap.ts';
import { ROOT } from '../paths.ts';
import { BUILD } from './config.ts';
import { harden, withoutHiddenGlobals } from './harden.ts';
import { findIntrinsics, type Intrinsics, keysOf } from './intrinsics.ts';
import { SourceError } from './source-error.ts';
import { bundleVendor } from './vendor.ts';

export interface Js2cResult {
  'lib.bin': Uint8Array;
  'lib-source.bin': Uint8Array;
  /** What was compiled, and the manifest. */
  texts: Uint8Array;
  /** The modules that were not in the cache. */
  compiled: string[];
}

const MODULE_PARAMETERS = 'exports, require, module, internalBinding, process';
/** The host calls these two itself, before there is a `require`. */
const BOOTSTRAP_PARAMETERS: Record<string, string> = {
  'internal/bootstrap/primordials': 'openBinding',
  'internal/bootstrap/loaders': 'openBinding, protectRealm',
};

const digest = (...parts: (string | Uint8Array)[]): string =>
  parts.reduce((hash, part) => hash.update(part).update('\0'), createHash('sha256')).digest('hex');

function requiredIds(program: Program): [id: string, line: number][] {
  const ids: [string, number][] = [];
  simple(program, {
    CallExpression({ callee, arguments: [id], loc }) {
      if (callee.type === 'Identifier' && callee.name === 'require' && id?.type === 'Literal') {
        ids.push([String(id.value), loc?.start.line ?? 0]);
      }
    },
  });
  return ids;
}

function compileModule(engine: Engine, intrinsics: Intrinsics, id: string, source: string) {
  const isVendor = id.startsWith('vendor/');
  const text = source.replace(/\bBUILD\.(\w+)/g, (all, name: keyof typeof BUILD) => JSON.stringify(BUILD[name]) ?? all);
  const program = parse(text, { ecmaVersion: 'latest', allowReturnOutsideFunction: true, locations: true });
  const builtIns = isVendor ? withoutHiddenGlobals(program, intrinsics) : intrinsics;
  const body = id === 'internal/bootstrap/primordials' ? text : harden(text, program, builtIns);
  const ending = id in BOOTSTRAP_PARAMETERS ? 'return module.exports;' : '';
  const opening = `${isVendor ? '' : "'use strict';"}${ending && 'const module = {};'}`;
  const wrapped = `(function (${BOOTSTRAP_PARAMETERS[id] ?? MODULE_PARAMETERS}) {${opening}${body}\n${ending}})`;
  const bytecode = compileLibraryModule(engine, id, wrapped);
  const encode = (value: string) => new TextEncoder().encode(value);
  const requires = encode(JSON.stringify(requiredIds(program)));
  return Table.pack(new Map(Object.entries({ bytecode, source: encode(source), text: encode(wrapped), requires })));
}

function locate(path: string, error: unknown): Error {
  const line = error instanceof SourceError ? error.line : (error as { loc?: { line: number } }).loc?.line;
  return new Error(`${path}${line === undefined ? '' : `:${line}`}: ${(error as Error).message}`, { cause: error });
}

/** Compiles every `.js` file below `folder` into the tables that `Library` reads. Only changed files are compiled. */
export function js2c(wasm: Uint8Array<ArrayBuffer>, folder: string, cache: string): Js2cResult {
  const module = new WebAssembly.Module(wasm);
  const intrinsics = findIntrinsics(newCompilingEngine(module, []));
  const keys = keysOf(intrinsics);
  const engine = newCompilingEngine(module, keys);
  const ownFiles = readdirSync(join(ROOT, 'tools/js2c')).map((name) => readFileSync(join(ROOT, 'tools/js2c', name)));
  const toolchain = digest(wasm, JSON.stringify(BUILD), ...ownFiles);
  const packages = digest(readFileSync(join(ROOT, 'package-lock.json')));
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.js'));
  const ids = files.map((name) => name.slice(0, -3).replaceAll(sep, '/')).sort();
  const bytecodes = new Map<string, Uint8Array>();
  const sources = new Map<string, Uint8Array>();
  const texts = new Map<string, Uint8Array>();
  const compiled: string[] = [];
  mkdirSync(cache, { recursive: true });

  for (const id of ids) {
    const path = join(folder, `${id}.js`);
    const source = readFileSync(path, 'utf8');
    const isVendor = id.startsWith('vendor/');
    const cached = join(cache, digest(toolchain, id, source, isVendor ? packages : ''));
    if (!existsSync(cached)) {
      try {
        const entry = compileModule(engine, intrinsics, id, isVendor ? bundleVendor(path, source).code : source);
        writeFileSync(`${cached}.${process.pid}`, entry);
      } catch (error) {
        throw locate(path, error);
      }
      renameSync(`${cached}.${process.pid}`, cached);
      compiled.push(id);
    }
    const entry = new Table(readFileSync(cached));
    for (const [required, line] of JSON.parse(new TextDecoder().decode(entry.get('requires')))) {
      if (!ids.includes(required)) throw new Error(`${path}:${line}: lib has no module '${required}'`);
    }
    bytecodes.set(id, entry.get('bytecode') as Uint8Array);
    texts.set(id, entry.get('text') as Uint8Array);
    if (!isVendor) sources.set(id, entry.get('source') as Uint8Array);
  }

  const buildId = digest(wasm, ...bytecodes.values()).slice(0, 16);
  const manifest: Manifest = { buildId, ids, keys, methods: intrinsics.methods, config: BUILD };
  for (const table of [bytecodes, texts])
    table.set(Library.MANIFEST, new TextEncoder().encode(JSON.stringify(manifest)));
  return {
    'lib.bin': Table.pack(bytecodes),
    'lib-source.bin': Table.pack(sources),
    texts: Table.pack(texts),
    compiled,
  };
}
