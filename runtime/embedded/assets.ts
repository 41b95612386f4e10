/**
 * This folder stands in for the files beside the bundles, which an application's bundler would leave behind. Each of
 * its modules replaces the one of the same name in `platform/node` or `sandbox`.
 */
import { decompress } from 'fzstd';
import { engine, library, program, sqlite } from '#embedded/contents';
import { encode } from '#platform/encoding';
import { codedError } from '../core/errors.ts';

export const unpack = (packed: string): Uint8Array<ArrayBuffer> =>
  decompress(encode(packed, 'base64')) as Uint8Array<ArrayBuffer>;

/** It is a third of the whole, so an application has it only if it imports `minirt/sqlite`, which leaves it here. */
const packedSqlite = (): string | undefined => sqlite ?? Reflect.get(globalThis, Symbol.for('minirt.sqlite'));

export function readAsset(name: 'engine.wasm' | 'sqlite.bin'): Uint8Array<ArrayBuffer> {
  const packed = name === 'engine.wasm' ? engine : packedSqlite();
  if (packed !== undefined) return unpack(packed);
  const message = "In a bundle, node:sqlite needs the application to import 'minirt/sqlite' before its first sandbox";
  throw codedError(Error, 'ERR_MINIRT_UNSUPPORTED', message);
}

/** An expression whose value is the exports of `program.ts`. */
export const programText = (): string =>
  `(${new TextDecoder().decode(unpack(program))})(${JSON.stringify({ engine, library, program, sqlite: packedSqlite() })})`;

let worker: string | undefined;

export function sandboxWorker(): string {
  worker ??= `${programText()}.serveParent()`;
  return worker;
}
