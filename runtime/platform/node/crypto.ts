/** The host's `crypto` module, by name. Which names a guest may use is the binding's decision. */
import { builtin } from './builtin.ts';

export type KeyType = 'secret' | 'public' | 'private';

/** Only flat fields reach a guest. `isPlain` marks the errors whose text does not show their code. */
function flatten(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const { opensslErrorStack, code } = error as { opensslErrorStack?: string[]; code?: string };
  if (opensslErrorStack !== undefined) Object.assign(error, { opensslErrorStack: opensslErrorStack.join('\n') });
  return Object.assign(error, { isPlain: !String(error).includes(`[${code}]`) });
}

export function withFlatErrors<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw flatten(error);
  }
}

const ignore = () => {};

/** A deprecation that a guest runs into is no business of the host's stderr. */
function onBehalfOfGuest<T>(call: () => T): T {
  const { emitWarning } = process;
  process.emitWarning = ignore;
  try {
    return withFlatErrors(call);
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** `path` is a function's name, or a class's and that of its static method. */
const lookUp = (path: string): any => path.split('.').reduce((holder: any, name) => holder?.[name], builtin('crypto'));

export const hostCrypto = {
  has: (path: string): boolean => lookUp(path) !== undefined,
  call: (path: string, args: unknown[]): unknown => onBehalfOfGuest(() => lookUp(path)(...args)),

  /** Runs on the host's thread pool. */
  start(path: string, args: unknown[], callback: (error: unknown, ...results: unknown[]) => void): void {
    hostCrypto.call(path, [...args, (error: unknown, ...results: unknown[]) => callback(flatten(error), ...results)]);
  },

  /** Calls a method, or reads a property. */
  use: (target: any, member: string, args: unknown[]): unknown =>
    onBehalfOfGuest(() => (typeof target[member] === 'function' ? target[member](...args) : target[member])),

  readKey(type: KeyType, bytes: Uint8Array): object {
    const { createPrivateKey, createPublicKey, createSecretKey } = builtin('crypto');
    if (type === 'secret') return createSecretKey(bytes);
    const key = Buffer.from(bytes);
    return type === 'public'
      ? createPublicKey({ key, format: 'der', type: 'spki' })
      : createPrivateKey({ key, format: 'der', type: 'pkcs8' });
  },

  /** Undefined for a value that is no key. */
  writeKey(key: unknown): { type: KeyType; bytes: Uint8Array } | undefined {
    if (!(key instanceof builtin('crypto').KeyObject)) return undefined;
    const { type } = key;
    if (type === 'secret') return { type, bytes: key.export() };
    return { type, bytes: key.export({ format: 'der', type: type === 'public' ? 'spki' : 'pkcs8' }) };
  },

  readCertificate: (source: unknown): object =>
    withFlatErrors(() => new (builtin('crypto').X509Certificate)(source as Uint8Array)),

  /** The bytes that the host will make of an argument. */
  toBytes(value: unknown, encoding?: unknown): Uint8Array {
    if (typeof value === 'string')
      return Buffer.from(value, Buffer.isEncoding(`${encoding}`) ? (encoding as 'hex') : 'utf8');
    if (ArrayBuffer.isView(value)) return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
    return value instanceof ArrayBuffer ? Buffer.from(value) : Buffer.alloc(0);
  },

  toText: (bytes: Uint8Array, encoding: 'latin1' | 'hex'): string =>
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString(encoding),
};
