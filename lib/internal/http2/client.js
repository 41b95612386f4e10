const { Buffer } = require('buffer');
const { AbortError } = require('internal/errors');
const { failure } = require('internal/http2/errors');
const { ErrorCode, Flag, MAX_WINDOW, Type } = require('internal/http2/frames');
const { REQUEST_PSEUDO, copyHeaders, fieldsOf, headersOf, isWellFormed } = require('internal/http2/headers');
const { limitsOf } = require('internal/http2/limits');
const { Http2Session, innerOf } = require('internal/http2/session');
const { Http2Stream, expectBody } = require('internal/http2/stream');
const { nextTick } = require('internal/loop/callbacks');
const { isIP } = require('internal/net/ip');
const { URL } = require('internal/url/url');
const { validateAbortSignal, validateBoolean, validateObject } = require('internal/validators');

/**
 * @typedef {import('internal/http2/stream').Wire} Wire
 * @typedef {import('internal/http2/hpack').Field} Field
 * @typedef {import('internal/http2/session').Options & { protocol?: string, createConnection?: Function }} Options
 */

const NO_BODY_METHODS = ['GET', 'HEAD', 'DELETE'];

class ClientHttp2Stream extends Http2Stream {
  #hasResponse = false;

  /** @param {Field[]} fields @param {number} flags @param {Wire} wire */
  _onHeaders(fields, flags, wire) {
    if (this.#hasResponse) return super._onHeaders(fields, flags, wire);
    const { headers, raw } = headersOf(fields, Boolean(this.session && innerOf(this.session).keepsSpaces));
    const status = Number(headers[':status']);
    if (!(status >= 100) || !isWellFormed(fields, [':status'])) return wire.refuse(ErrorCode.protocol);
    if (status === 100) this.emit('continue');
    this.#hasResponse = status >= 200;
    if (!this.#hasResponse) return void this.emit('headers', headers, flags, raw);
    if (this.sentHeaders?.[':method'] !== 'HEAD' && status !== 304) expectBody(wire, headers);
    this.endAfterHeaders = (flags & Flag.endStream) !== 0;
    this._publish('finish', { headers, flags });
    this.emit(wire.id % 2 === 0 ? 'push' : 'response', headers, flags, raw);
  }
}

/** The texts of a payload in which each has its length in front. @param {Uint8Array} payload */
function* countedTexts(payload) {
  for (let at = 2; at <= payload.length; at += 2) {
    const start = at;
    at += payload[at - 2] * 256 + payload[at - 1];
    yield Buffer.from(payload.subarray(start, at)).toString('latin1');
  }
}

class ClientHttp2Session extends Http2Session {
  #origin;
  /** @type {Set<string>} */
  #origins = new Set();

  /** @param {import('internal/http2/session').Socket} socket @param {Options} options @param {{ scheme: string, authority: string }} origin */
  constructor(socket, options, origin) {
    super(1, socket, options, {
      opened: (wire, fields, flags) => this.#promised(wire, fields, flags),
      extension: (frame) => this.#extension(frame),
    });
    this.#origin = origin;
    this.#origins.add(new URL(`${origin.scheme}://${origin.authority}`).origin);
  }

  get originSet() {
    return this.encrypted && !this.destroyed ? [...this.#origins] : undefined;
  }

  /** @param {Wire} wire @param {Field[]} fields @param {number} flags */
  #promised(wire, fields, flags) {
    const pushes = [...innerOf(this).streams].filter((stream) => Number(stream.id) % 2 === 0);
    if (pushes.length >= innerOf(this).limits.maxReservedRemoteStreams) return wire.reset(ErrorCode.cancel);
    const stream = new ClientHttp2Stream(this);
    const { headers, raw } = headersOf(fields, innerOf(this).keepsSpaces);
    stream._attach(Object.assign(wire, { hasSentAll: true }));
    stream.end();
    for (const name of ['created', 'start']) stream._publish(name, { headers });
    this.emit('stream', stream, headers, flags, raw);
  }

  /** @param {import('internal/http2/frames').Frame} frame */
  #extension({ type, id, payload }) {
    if (type === Type.altsvc) {
      const [origin = ''] = countedTexts(payload);
      this.emit('altsvc', Buffer.from(payload.subarray(2 + origin.length)).toString('latin1'), origin, id);
    } else if (type === Type.origin && this.encrypted) {
      const origins = [...countedTexts(payload)];
      for (const origin of origins) this.#origins.add(origin);
      this.emit('origin', origins);
    }
  }

  /** @param {unknown} [given] @param {{ endStream?: boolean, waitForTrailers?: boolean, signal?: { aborted: boolean, reason: unknown } }} [options] */
  request(given, options = {}) {
    if (this.destroyed) throw failure('INVALID_SESSION');
    if (this.closed) throw failure('GOAWAY_SESSION');
    const headers = copyHeaders(given);
    validateObject(options, 'options');
    headers[':method'] ??= 'GET';
    if (headers[':method'] !== 'CONNECT' || headers[':protocol'] !== undefined) {
      if (headers.host === undefined) headers[':authority'] ??= this.#origin.authority;
      headers[':scheme'] ??= this.#origin.scheme;
      headers[':path'] ??= '/';
    } else if (headers[':authority'] === undefined) throw failure('CONNECT_AUTHORITY');
    else if (headers[':scheme'] !== undefined) throw failure('CONNECT_SCHEME');
    else if (headers[':path'] !== undefined) throw failure('CONNECT_PATH');
    const { endStream = NO_BODY_METHODS.includes(`${headers[':method']}`), waitForTrailers, signal } = options;
    validateBoolean(endStream, 'options.endStream');
    validateAbortSignal(signal, 'options.signal');
    const fields = fieldsOf(headers, REQUEST_PSEUDO, given);

    const stream = new ClientHttp2Stream(this);
    stream._publish('created', { headers });
    stream._sendHead(headers, fields, { endStream, waitForTrailers });
    const inner = innerOf(this);
    inner.whenConnected(() => {
      if (stream.destroyed || inner.connection === undefined) return;
      if (this.closed) return void stream.destroy(failure('GOAWAY_SESSION'));
      if (inner.connection.nextId > MAX_WINDOW) return void stream.destroy(failure('OUT_OF_STREAMS'));
      stream._attach(inner.connection.openWire());
      stream._publish('start', { headers });
      nextTick(() => stream.emit('ready'));
    });
    const abort = () => stream.destroy(new AbortError(undefined, { cause: signal?.reason }));
    if (signal?.aborted) abort();
    else if (signal) {
      const subscription = require('events').addAbortListener(signal, abort);
      stream.once('close', () => subscription[Symbol.dispose]());
    }
    return stream;
  }
}

/** @param {unknown} target @param {Options | Function} [given] @param {Function} [listener] */
function connect(target, given, listener) {
  const options = typeof given === 'function' ? {} : (given ?? {});
  const onConnect = typeof given === 'function' ? given : listener;
  const url = /** @type {Partial<InstanceType<typeof URL>>} */ (typeof target === 'string' ? new URL(target) : target);
  validateObject(url, 'authority');
  validateObject(options, 'options');
  limitsOf(options);
  const protocol = url.protocol || options.protocol || 'https:';
  const port = `${url.port || (protocol === 'http:' ? 80 : 443)}`;
  const named = url.hostname || url.host || 'localhost';
  const host = named.replace(/^\[(.*)\]$/, '$1');
  const open = () => {
    if (options.createConnection) return options.createConnection(url, options);
    if (protocol === 'http:') return require('net').connect({ port, host, ...options });
    if (protocol !== 'https:') throw failure('UNSUPPORTED_PROTOCOL', protocol);
    return require('tls').connect({
      port,
      host,
      servername: isIP(host) ? undefined : host,
      ...options,
      ALPNProtocols: ['h2'],
    });
  };
  const session = new ClientHttp2Session(open(), options, {
    scheme: protocol.slice(0, -1),
    authority: `${named}:${port}`,
  });
  if (onConnect) session.once('connect', /** @type {() => void} */ (onConnect));
  return session;
}

/** @param {unknown} target @param {Options} [options] */
const connectPromised = (target, options) =>
  new Promise((resolve, reject) => {
    const session = connect(target, options, () => resolve(session.off('error', reject)));
    session.once('error', reject);
  });
Object.defineProperty(connectPromised, 'name', { value: connect.name });
Object.defineProperty(connect, Symbol.for('nodejs.util.promisify.custom'), { value: connectPromised });

module.exports = { connect };
