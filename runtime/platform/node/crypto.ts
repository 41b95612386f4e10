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

/** Called too often to spend ten microseconds on, and tidy when they succeed. */
const TIDY = /^(update|final|setAAD|[gs]etAuthTag|create(C|Dec)ipheriv|timingSafeEqual)$/;

/**
 * Some calls leave errors in the thread's OpenSSL queue, which would fail a later call of the host's or of another
 * guest's. Node has no function to empty it, but does so as it words the error for an unknown hash.
 */
function emptyErrorQueue(): void {
  try {
    builtin('crypto').createHash('');
  } catch {
    // The failure is what empties the queue.
  }
}

/** A deprecation that a guest runs into is no business of the host's stderr. */
function onBehalfOfGuest<T>(name: string, call: () => T): T {
  const { emitWarning } = process;
  let isTidy = false;
  process.emitWarning = ignore;
  try {
    const result = withFlatErrors(call);
    isTidy = TIDY.test(name);
    return result;
  } finally {
    process.emitWarning = emitWarning;
    if (!isTidy) emptyErrorQueue();
  }
}

/** `path` is a function's name, or a class's and that of its static method. */
const lookUp = (path: string): any => path.split('.').reduce((holder: any, name) => holder?.[name], builtin('crypto'));

export const hostCrypto = {
  has: (path: string): boolean => lookUp(path) !== undefined,
  call: (path: string, args: unknown[]): unknown => onBehalfOfGuest(path, () => lookUp(path)(...args)),

  /** Runs on the host's thread pool. */
  start(path: string, args: unknown[], callback: (error: unknown, ...results: unknown[]) => void): void {
    hostCrypto.call(path, [...args, (error: unknown, ...results: unknown[]) => callback(flatten(error), ...results)]);
  },

  /** Calls a method, or reads a property. */
  use: (target: any, member: string, args: unknown[]): unknown =>
    onBehalfOfGuest(member, () => (typeof target[member] === 'function' ? target[member](...args) : target[member])),

  readKey(type: KeyType, bytes: Uint8Array): object {
    if (type === 'secret') return builtin('crypto').createSecretKey(bytes);
    const source = { key: bytes, format: 'der', type: type === 'public' ? 'spki' : 'pkcs8' };
    return hostCrypto.call(type === 'public' ? 'createPublicKey' : 'createPrivateKey', [source]) as object;
  },

  isKey: (value: unknown): boolean => value instanceof builtin('crypto').KeyObject,
  isCertificate: (value: unknown): boolean => value instanceof builtin('crypto').X509Certificate,
  /** A value as the host's errors quote it. */
  show: (value: unknown): string => builtin('util').inspect(value, { maxStringLength: 128, maxArrayLength: 16 }),

  /** Undefined for a value that is no key. */
  writeKey(key: unknown): { type: KeyType; bytes: Uint8Array } | undefined {
    if (!(key instanceof builtin('crypto').KeyObject)) return undefined;
    const { type } = key;
    if (type === 'secret') return { type, bytes: key.export() };
    const options = { format: 'der', type: type === 'public' ? 'spki' : 'pkcs8' };
    return { type, bytes: hostCrypto.use(key, 'export', [options]) as Uint8Array };
  },

  readCertificate: (source: unknown): object =>
    onBehalfOfGuest('X509Certificate', () => new (builtin('crypto').X509Certificate)(source as Uint8Array)),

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
