/**
 * This folder stands in for the files beside the bundles, which an application's bundler would leave behind. Each of
 * its modules replaces the one of the same name in `platform/node` or `sandbox`.
 */
import { inflate } from 'pako';
import { engine, library, program } from '#embedded/contents';
import { encode } from '#platform/encoding';

export const unpack = (packed: string): Uint8Array<ArrayBuffer> => inflate(encode(packed, 'base64'));

export const readAsset = (_name: 'engine.wasm'): Uint8Array<ArrayBuffer> => unpack(engine);

/** An expression whose value is the exports of `program.ts`. */
export const programText = (): string => `(${program})(${JSON.stringify({ engine, library, program })})`;

let worker: string | undefined;

export function sandboxWorker(): string {
  worker ??= `${programText()}.serveParent()`;
  return worker;
}
