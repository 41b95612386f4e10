/** The host's TLS, put over a stream that the guest already has. So it needs no grant, and opens nothing. */

import { type Codec, t } from '../../runtime/core/codecs.ts';
import { codedError, type ErrorData, errorData } from '../../runtime/core/errors.ts';
import { hostTls } from '../../runtime/platform/native.ts';
import { isTimed } from '../afford.ts';
import { admitCertificateKey } from '../crypto/keys.ts';
import { type Env, op } from '../env.ts';
import { addStream, type StreamResource, streamOf } from '../streams.ts';
import { type ContextSettings, contextFor, contextSettings } from './contexts.ts';

/** OpenSSL's state and record buffers. */
const CONNECTION_BYTES = 48 * 1024;

export interface Outcome {
  distrust: ErrorData | null;
  alpnProtocol: string | false | null;
  servername: string | false | null;
}

/** Has its stream emit `servername` if the guest is to choose a context, `session`, `keylog`, and `secure`. */
class Layer {
  readonly socket: hostTls.HostSecureSocket;
  readonly #stream: StreamResource;
  #isSecure = false;
  #answer: ((error: null, context?: hostTls.HostContext) => void) | undefined;

  constructor(stream: StreamResource, settings: ContextSettings, given: hostTls.Handshake & Interests) {
    const { choosesContext, logsKeys, isTunnelled, ...handshake } = given;
    const choose: hostTls.ChooseContext = (servername, answer) => {
      this.#answer = answer;
      stream.emit('servername', servername);
    };
    this.#stream = stream;
    stream.env.budget.charge(CONNECTION_BYTES);
    stream.whenClosed(() => stream.env.budget.refund(CONNECTION_BYTES));
    const context = this.#hold(settings);
    const socket = stream.cover((plain) =>
      hostTls.secure(plain, context, handshake, choosesContext ? choose : undefined),
    );
    this.socket = socket;
    // A socket that is read keeps the loop alive, but a tunnel does not.
    stream.setOpening(isTunnelled);
    socket.once('end', () => stream.setOpening(false));
    socket.once('secure', () => {
      this.#isSecure = true;
      const distrust = hostTls.distrustOf(socket);
      const { alpnProtocol, servername } = socket;
      stream.emit('secure', { distrust: distrust && errorData(distrust), alpnProtocol, servername } satisfies Outcome);
      stream.setOpening(false);
      // By the guest's next turn, the client's own certificate would have gone to a server that it does not trust.
      if (distrust && !handshake.isServer && handshake.rejectUnauthorized) socket.destroy();
    });
    if (!handshake.isServer) socket.on('session', (session) => stream.emit('session', session));
    if (logsKeys) socket.on('keylog', (line) => stream.emit('keylog', line));
  }

  /**
   * The host crashes if it describes a certificate whose key it cannot read. In a full handshake the peer has used its
   * key, and the host takes only a readable one for an issuer's. A resumed session brings whatever its ticket says.
   */
  peerChain(): ReturnType<typeof hostTls.peerChain> {
    if (!this.#isSecure) return { chain: [], isRoot: false };
    const resumed = this.socket.isSessionReused() ? this.socket.getPeerX509Certificate() : undefined;
    if (resumed !== undefined) admitCertificateKey(resumed);
    return hostTls.peerChain(this.socket);
  }

  choose(settings: ContextSettings | undefined): void {
    const answer = this.#answer;
    this.#answer = undefined;
    answer?.(null, settings && this.#hold(settings));
  }

  #hold(settings: ContextSettings): hostTls.HostContext {
    const context = contextFor(this.#stream.env, settings);
    context.users++;
    this.#stream.whenClosed(() => context.users--);
    return context.host;
  }
}

const layers = new WeakMap<StreamResource, Layer>();

function layerOf(env: Env, id: number): Layer {
  const layer = layers.get(streamOf(env, id));
  if (layer === undefined)
    throw codedError(Error, 'ERR_TLS_INVALID_STATE', 'TLS socket connection must be established');
  return layer;
}

/** The ends of tunnels. What TLS does with their records, it does in the guest's turn. */
const tunnelEnds = new WeakSet<StreamResource>();

/**
 * Over a socket of the host's, a handshake runs when the peer chooses and on nobody's clock. That is allowed only where
 * no limit could tell: with no time limit, or with no CPU limit and no key to sign with.
 */
function canCover(stream: StreamResource, bytesRead: number, signs: boolean): boolean {
  const { budget } = stream.env;
  const needsClock = signs ? isTimed(budget) : budget.limits.cpuMs < Infinity;
  return !layers.has(stream) && stream.isAtRest(bytesRead) && (!needsClock || tunnelEnds.has(stream));
}

interface Interests {
  choosesContext: boolean;
  logsKeys: boolean;
  isTunnelled: boolean;
}

const MAX_PROTOCOL_BYTES = 65_533;

/** Names, each after its length. The host aborts its process on a list that is malformed. */
const protocolList: typeof t.bytes = {
  ...t.bytes,
  parse(value) {
    const bytes = t.bytes.parse(value);
    let at = 0;
    while (bytes[at]) at += 1 + (bytes[at] as number);
    if (at === bytes.length && at <= MAX_PROTOCOL_BYTES) return bytes;
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', 'ALPNProtocols must be a list of names of 1 to 255 bytes');
  },
};

const handshake = t.record({
  isServer: t.boolean,
  servername: t.optional(t.path),
  session: t.optional(t.bytes),
  ALPNProtocols: t.optional(protocolList),
  requestCert: t.boolean,
  rejectUnauthorized: t.boolean,
  choosesContext: t.boolean,
  logsKeys: t.boolean,
  isTunnelled: t.boolean,
});

const fact = t.oneOf(
  ...(['getCertificate', 'getCipher', 'getEphemeralKeyInfo', 'getFinished', 'getPeerFinished', 'getProtocol'] as const),
  ...(['getSession', 'getSharedSigalgs', 'getTLSTicket', 'isSessionReused'] as const),
);

/** More than a handshake can carry. */
const MAX_NAMES_LENGTH = 1 << 18;

/** One name or several. */
const names: Codec<string | string[]> = {
  wire: 'data',
  parse(value) {
    const given = Array.isArray(value) ? t.array(t.string).parse(value) : t.string.parse(value);
    if (String(given).length <= MAX_NAMES_LENGTH) return given;
    throw codedError(
      RangeError,
      'ERR_OUT_OF_RANGE',
      `The names to check may have at most ${MAX_NAMES_LENGTH} characters`,
    );
  },
};

const certificateNames = t.record({
  subject: t.optional(t.record({ CN: t.optional(names) })),
  subjectaltname: t.optional(names),
});

export const tls = {
  checkContext: op.pure([contextSettings], t.void, (env, settings) => void contextFor(env, settings)),
  /** Whether `start` can take this stream, of which the guest has consumed so many bytes. */
  canCover: op.reads([t.uint32, t.number, t.boolean], t.boolean, (env, id, bytesRead, signs) =>
    canCover(streamOf(env, id), bytesRead, signs),
  ),
  /** For any other stream: one to pipe it to and from, and one to `start` on. */
  openTunnel: op.acts([], t.array(t.uint32), (env) => {
    // A guest can shake hands with itself, so the work that each record causes is done on its clock.
    const [outer, inner] = hostTls.streamPair((deliver) =>
      env.loop.post(() => {
        deliver();
        env.budget.checkTime();
      }),
    );
    const { id } = addStream(env, () => outer);
    try {
      const end = addStream(env, () => inner);
      tunnelEnds.add(end);
      return [id, end.id];
    } catch (error) {
      env.resources.close(id);
      throw error;
    }
  }),
  start: op.acts([t.uint32, t.number, contextSettings, handshake], t.void, (env, id, bytesRead, settings, options) => {
    const stream = streamOf(env, id);
    const signs = options.isServer || Boolean(settings.key?.length);
    if (!canCover(stream, bytesRead, signs)) throw codedError(Error, 'ERR_INVALID_STATE', 'The stream is in use');
    layers.set(stream, new Layer(stream, settings, options));
  }),
  /** Answers `servername`. With no settings, the connection keeps those that it began with. */
  choose: op.acts([t.uint32, t.optional(contextSettings)], t.void, (env, id, settings) =>
    layerOf(env, id).choose(settings),
  ),
  describe: op.reads([t.uint32, fact], t.data(), (env, id, name) => layerOf(env, id).socket[name]()),
  peerChain: op.reads([t.uint32], t.data<{ chain: any[]; isRoot: boolean }>(), (env, id) =>
    layerOf(env, id).peerChain(),
  ),
  exportKeyingMaterial: op.reads(
    [t.uint32, t.uint32, t.string, t.optional(t.bytes)],
    t.bytes,
    (env, id, length, label, context) => {
      env.budget.require(2 * length);
      return layerOf(env, id).socket.exportKeyingMaterial(length, label, context as never);
    },
  ),
  setMaxSendFragment: op.acts([t.uint32, t.int32], t.boolean, (env, id, size) =>
    layerOf(env, id).socket.setMaxSendFragment(size),
  ),
  disableRenegotiation: op.acts([t.uint32], t.void, (env, id) => layerOf(env, id).socket.disableRenegotiation()),
  /** Why a certificate is not for this host, if it is not. */
  identityFault: op.pure([names, certificateNames], t.optional(t.string), (_, hostname, certificate) =>
    hostTls.identityFault(String(hostname), certificate),
  ),
  cipherNames: op.reads([], t.array(t.string), hostTls.cipherNames),
  defaultCiphers: op.reads([], t.string, hostTls.defaultCiphers),
  rootCertificates: op.reads([], t.array(t.string), hostTls.rootCertificates),
};
