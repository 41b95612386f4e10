/** `sandbox.fs`, on the embedder's thread. */
import { openRemains } from '#sandbox/inline';
import { codedError } from '../core/errors.ts';
import { toBuffer } from '../values/objects.ts';
import { originOf, withDetails } from './call.ts';
import type { Connection } from './connection.ts';
import { checkString } from './options.ts';
import type { Remains } from './remains.ts';
import type { SandboxFileSystem } from './types.ts';

const READS = ['readFile', 'readdir', 'stat', 'changes'];
const readers = new WeakMap<Remains, ReturnType<typeof openRemains>>();

/** Answers from the files that the sandbox left, if its end is why a read failed with `failure`. */
async function readRemains(connection: Connection, args: unknown[], failure: Error): Promise<unknown> {
  const remains = await connection.remains();
  if (remains === undefined) throw failure;
  if (!readers.has(remains)) readers.set(remains, openRemains(remains));
  try {
    return (await readers.get(remains))?.(args);
  } catch (error) {
    throw withDetails(error as Error, originOf(error as Error));
  }
}

/** A message to a worker would carry the whole of a view's buffer. */
const ownBytes = (bytes: Uint8Array): Uint8Array =>
  bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);

export function fileSystemOf(connection: Connection): SandboxFileSystem {
  const call = async <T>(operation: string, path: string, data?: unknown) => {
    checkString(path, 'path');
    const args = [operation, path, data];
    const served = connection.service('fs', args);
    return (
      READS.includes(operation) ? served.catch((error) => readRemains(connection, args, error)) : served
    ) as Promise<T>;
  };
  return {
    async readFile(path: string, encoding?: string): Promise<any> {
      if (encoding !== undefined && !/^utf-?8$/i.test(encoding)) {
        throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', `The "encoding" argument must be 'utf8' or left out`);
      }
      const bytes: ArrayBuffer = await call('readFile', path);
      return encoding === undefined ? toBuffer(bytes) : new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
    },
    async writeFile(path, data) {
      if (!(data instanceof Uint8Array)) checkString(data, 'data');
      await call('writeFile', path, typeof data === 'string' ? new TextEncoder().encode(data) : ownBytes(data));
    },
    readdir: (path) => call('readdir', path),
    stat: (path) => call('stat', path),
    mkdir: (path) => call('mkdir', path),
    rm: (path) => call('rm', path),
    changes: () => call('changes', '/'),
  };
}
