import type { Duplex } from 'node:stream';
import type { DetailedPeerCertificate, SecureContext, SecureContextOptions, TLSSocket } from 'node:tls';
import { builtin } from './builtin.ts';
import { UNMANAGED } from './net.ts';

export type HostContext = SecureContext;
export type HostSecureSocket = TLSSocket;

/** Only a plain `TLSSocket` can be given a stream, a ready context and the server's role, and it has no other way. */
interface Undocumented {
  ssl: { verifyError(): Error | null };
  _releaseControl(): void;
}

export interface Handshake {
  isServer: boolean;
  servername?: string;
  session?: Uint8Array;
  ALPNProtocols?: Uint8Array;
  requestCert?: boolean;
  rejectUnauthorized?: boolean;
}

export type ChooseContext = (servername: string, answer: (error: null, context?: SecureContext) => void) => void;

export function createContext({ addedCa = [], ...settings }: { addedCa?: string[] }): SecureContext {
  const context = builtin('tls').createSecureContext(settings as SecureContextOptions);
  for (const certificate of addedCa) context.context.addCACert(certificate);
  return context;
}

/** The certificate that goes with an archive's key, not yet described. */
export function certificateOfArchive(archive: object): object | undefined {
  const secureContext = builtin('tls').createSecureContext({ pfx: [archive] } as SecureContextOptions);
  const socket = new (builtin('tls').TLSSocket)(undefined as never, { secureContext });
  try {
    return socket.getX509Certificate();
  } finally {
    socket.destroy();
  }
}

/** The key as plain DER. */
export const decryptKey = (key: string, passphrase: string | undefined): Uint8Array =>
  builtin('crypto').createPrivateKey({ key, passphrase }).export({ type: 'pkcs8', format: 'der' });

/** Emits `secure` after the handshake. A client's trust in the peer is for the caller to settle: see `distrustOf`. */
export function secure(
  stream: Duplex,
  context: SecureContext,
  handshake: Handshake,
  choose?: ChooseContext,
): TLSSocket {
  const tls = builtin('tls');
  const session = handshake.session && Buffer.from(handshake.session);
  // The protocol has no place for an address, and the host would say so on its own standard error.
  const servername = builtin('net').isIP(handshake.servername ?? '') === 0 ? handshake.servername : undefined;
  const options = { ...handshake, ...UNMANAGED, servername, session, secureContext: context };
  if (!handshake.isServer) {
    return tls.connect({ ...options, socket: stream, rejectUnauthorized: false, checkServerIdentity: () => undefined });
  }
  const socket = new tls.TLSSocket(stream, { ...options, SNICallback: choose });
  (socket as unknown as Undocumented)._releaseControl();
  return socket;
}

/** What is wrong with the peer's chain of certificates, if anything. Its name is not checked. */
export const distrustOf = (socket: TLSSocket): Error | null => (socket as unknown as Undocumented).ssl.verifyError();

/** The peer's certificate, then its issuers. The last is `isRoot` if it issued itself. */
export function peerChain(socket: TLSSocket): { chain: object[]; isRoot: boolean } {
  const chain: DetailedPeerCertificate[] = [];
  let next = socket.getPeerCertificate(true);
  for (; next && !chain.includes(next); next = next.issuerCertificate) chain.push(next);
  return { chain: chain.map(({ issuerCertificate: _, ...fields }) => fields), isRoot: Boolean(next) };
}

/** Two streams, each of which reads what the other is given, once `schedule` lets it. */
export function streamPair(schedule: (deliver: () => void) => void): [Duplex, Duplex] {
  const waiting: ((() => void) | undefined)[] = [];
  // A write ends on a later turn, by when its reader has had it. Until then it keeps the writer's loop alive.
  const side = (own: 0 | 1, other: 0 | 1): Duplex =>
    new (builtin('stream').Duplex)({
      ...UNMANAGED,
      read() {
        if (waiting[other]) setImmediate(waiting[other]);
        waiting[other] = undefined;
      },
      write(chunk, _encoding, done) {
        if (chunk.length === 0) return done();
        waiting[own] = done;
        schedule(() => pair[other].push(chunk));
      },
      final(done) {
        pair[other].push(null);
        setImmediate(done);
      },
    });
  const pair: [Duplex, Duplex] = [side(0, 1), side(1, 0)];
  return pair;
}

export function identityFault(hostname: string, certificate: object): string | undefined {
  const error = builtin('tls').checkServerIdentity(hostname, certificate as DetailedPeerCertificate);
  return (error as { reason?: string } | undefined)?.reason;
}

export const cipherNames = (): string[] => builtin('tls').getCiphers();
export const defaultCiphers = (): string => builtin('tls').DEFAULT_CIPHERS;
export const rootCertificates = (): string[] => [...builtin('tls').rootCertificates];
