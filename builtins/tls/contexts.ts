/**
 * Keys, certificates and protocol settings. A guest holds them as data, which a snapshot can copy and nobody has to
 * free. Reading them takes longer than a handshake, so the host keeps what it has read.
 */

import { type HostType, t } from '../../runtime/core/codecs.ts';
import { codedError, unsupported } from '../../runtime/core/errors.ts';
import { MB } from '../../runtime/core/limits.ts';
import { discard } from '../../runtime/core/native-memory.ts';
import {
  createContext,
  decode,
  decryptKey,
  type HostContext,
  hostCrypto,
  hostTls,
} from '../../runtime/platform/native.ts';
import { afford, isTimed } from '../afford.ts';
import { derKeyMs, keyArgumentMs, powerMs } from '../crypto/key-costs.ts';
import { admitCertificateKey } from '../crypto/keys.ts';
import type { Env } from '../env.ts';

const IDLE_CONTEXTS = 16;
const CONTEXT_BYTES = 32 * 1024;
const PARSED_BYTES_PER_CHARACTER = 8;
const MS_PER_CHARACTER = 0.0005;
/** Adding to the host's trusted roots makes it copy them. */
const ROOT_STORE_BYTES = MB;
/** A handshake signs outside the guest's turn, where no time limit can stop it. */
const MAX_TIMED_KEY_BITS = 4096;
const MAX_TIMED_KEY_MS = 2.1 * powerMs(MAX_TIMED_KEY_BITS);
/** Characters, of which 2048 bits take about 430. */
const MAX_TIMED_DH_PEM = 500;

const text = t.optional(t.string);
const texts = t.optional(t.array(t.string));
const bytes = t.optional(t.bytes);

/** What is not here, such as the name of an OpenSSL engine to load, never reaches the host. */
export const contextSettings = t.record({
  ca: texts,
  /** Trusted besides `ca`, or besides the host's roots. */
  addedCa: texts,
  cert: texts,
  crl: texts,
  key: t.optional(t.array(t.record({ pem: t.string, passphrase: text }))),
  pfx: t.optional(t.array(t.record({ buf: t.bytes, passphrase: text }))),
  ciphers: text,
  dhparam: text,
  ecdhCurve: text,
  sigalgs: text,
  minVersion: text,
  maxVersion: text,
  secureProtocol: text,
  sessionIdContext: text,
  ticketKeys: bytes,
  secureOptions: t.optional(t.number),
  sessionTimeout: t.optional(t.number),
  honorCipherOrder: t.optional(t.boolean),
  allowPartialTrustChain: t.optional(t.boolean),
});
export type ContextSettings = HostType<typeof contextSettings>;

export interface Context {
  readonly host: HostContext;
  readonly bytes: number;
  /** Connections that hold it. */
  users: number;
}

/** By their settings, most recently used last. */
const knownContexts = () => new Map<string, Context>();

function checkKeyCosts(env: Env, { key = [], pfx, dhparam = '' }: ContextSettings): void {
  // The rounds that open one part of an archive can be hidden inside another.
  if (pfx !== undefined) throw unsupported('The pfx option under a time limit');
  if (dhparam.length > MAX_TIMED_DH_PEM) throw unsupported('A dhparam of more than 2048 bits under a time limit');
  for (const { pem, passphrase } of key) {
    afford(env.budget, { ms: 2 * keyArgumentMs({ key: pem, passphrase }) });
    if (derKeyMs(decryptKey(pem, passphrase)) <= MAX_TIMED_KEY_MS) continue;
    const message = `Under a time limit, a TLS key may be no slower to use than RSA of ${MAX_TIMED_KEY_BITS} bits`;
    throw codedError(Error, 'ERR_CRYPTO_INVALID_KEY', message);
  }
}

/** The host skips, or itself refuses, a block that is no certificate. */
function certificateIn(block: string): object | undefined {
  try {
    return hostCrypto.readCertificate(block);
  } catch {
    return undefined;
  }
}

/** The host describes each certificate of a peer's chain, and a guest can be its own peer. */
function admitKeys({ budget }: Env, { ca = [], addedCa = [], cert = [], pfx = [] }: ContextSettings): void {
  for (const archive of pfx) {
    const certificate = hostTls.certificateOfArchive(archive);
    if (certificate !== undefined) admitCertificateKey(certificate);
  }
  for (const text of [...ca, ...addedCa, ...cert]) {
    for (const block of text.split(/(?=-----BEGIN)/)) {
      const certificate = certificateIn(block);
      if (certificate !== undefined) admitCertificateKey(certificate);
      budget.checkTime();
    }
  }
}

function readContext(env: Env, settings: ContextSettings, length: number): Context {
  const copiesRoots = (settings.crl ?? settings.pfx ?? settings.addedCa) !== undefined;
  const size = CONTEXT_BYTES + length * PARSED_BYTES_PER_CHARACTER + (copiesRoots ? ROOT_STORE_BYTES : 0);
  afford(env.budget, { ms: length * MS_PER_CHARACTER, bytes: size });
  if (isTimed(env.budget)) checkKeyCosts(env, settings);
  admitKeys(env, settings);
  const host = createContext(settings);
  env.budget.charge(size);
  return { host, bytes: size, users: 0 };
}

function asText(this: any, name: string, value: unknown): unknown {
  const original = this[name];
  return original instanceof Uint8Array ? decode(original, 'latin1', 0, original.length) : value;
}

export function contextFor(env: Env, settings: ContextSettings): Context {
  const known = env.state(knownContexts);
  env.budget.require(env.copiedBytes * PARSED_BYTES_PER_CHARACTER);
  const name = JSON.stringify(settings, asText);
  let context = known.get(name);
  if (context === undefined) {
    const idle = [...known].filter(([, { users }]) => users === 0);
    for (const [idleName, { host, bytes }] of idle.slice(0, -IDLE_CONTEXTS)) {
      known.delete(idleName);
      discard(host, bytes);
      env.budget.refund(bytes);
    }
    context = readContext(env, settings, name.length);
  }
  known.delete(name);
  known.set(name, context);
  return context;
}
