// What the streams of clients and servers share. Each kind drives this class through the members with an underscore.

const { Buffer } = require('buffer');
const { channel } = require('internal/diagnostics/channel');
const { failure, streamError } = require('internal/http2/errors');
const { ErrorCode, Type } = require('internal/http2/frames');
const { copyHeaders, fieldsOf, headersOf, isWellFormed } = require('internal/http2/headers');
const { sizeOf } = require('internal/http2/hpack');
const { innerOf } = require('internal/http2/session');
const context = require('internal/loop/context');
const { setImmediate } = require('internal/loop/immediates');
const { nextTick } = require('internal/loop/callbacks');
const { IdleTimer, timerDuration } = require('internal/net/idle_timer');
const { deprecate } = require('internal/util/deprecate');
const { validateFunction, validateUint32 } = require('internal/validators');
const { Duplex } = require('stream');

/**
 * @typedef {InstanceType<typeof import('internal/http2/session').Http2Session>} Session
 * @typedef {InstanceType<typeof import('internal/http2/wire').Wire>} Wire
 * @typedef {import('internal/http2/outbound').Item} Item
 * @typedef {import('internal/http2/hpack').Field} Field
 * @typedef {import('internal/http2/headers').Headers} Headers
 * @typedef {(error?: Error | null) => void} Done
 */

/** @param {string} side */
const channelsOf = (side) =>
  Object.fromEntries(
    ['created', 'start', 'error', 'finish', 'close', 'bodyChunkSent', 'bodySent'].map((name) => [
      name,
      channel(`http2.${side}.stream.${name}`),
    ]),
  );
/** By the session's type. */
const CHANNELS = [channelsOf('server'), channelsOf('client')];

const warnOfPriority = deprecate(
  () => {},
  'http2Stream.priority is longer supported after priority signalling was deprecated in RFC 9113',
  'DEP0194',
);

/** @template {unknown[]} A, R @param {unknown} frame @param {(...args: A) => R} step @returns {(...args: A) => R} */
const inContext =
  (frame, step) =>
  (...args) => {
    const outer = context.current;
    context.current = frame;
    try {
      return step(...args);
    } finally {
      context.current = outer;
    }
  };

class Http2Stream extends Duplex {
  aborted = false;
  rstCode = ErrorCode.none;
  endAfterHeaders = false;
  /** @type {Headers | undefined} */
  sentHeaders;
  /** @type {Headers | undefined} */
  sentTrailers;
  #session;
  /** A stream's events belong to whoever asked for it, not to whoever opened the connection. */
  #frame = context.current;
  /** @type {Wire | undefined} */
  #wire;
  /** What was sent before the session had connected. @type {Item[]} */
  #early = [];
  #isClosed = false;
  #hasQueuedEnd = false;
  /** @type {'none' | 'awaited' | 'wanted'} */
  #trailers = 'none';
  #idle = new IdleTimer(() => this.emit('timeout'));

  /** @param {Session} session @param {object} [options] */
  constructor(session, options) {
    super({ ...options, allowHalfOpen: true, autoDestroy: false, decodeStrings: false });
    this.#session = session;
    innerOf(session).streams.add(this);
    // Writes wait for the stream to have a number, and then go out together.
    this.cork();
  }

  get session() {
    return this.destroyed ? undefined : this.#session;
  }

  get id() {
    return this.#wire?.id;
  }

  get pending() {
    return this.#wire === undefined;
  }

  get closed() {
    return this.#isClosed;
  }

  get headersSent() {
    return this.sentHeaders !== undefined;
  }

  /** @returns {number} */
  get bufferSize() {
    return this.writableLength;
  }

  get state() {
    const wire = this.#wire;
    if (wire === undefined || this.destroyed) return {};
    const [localClose, remoteClose] = [Number(wire.hasSentAll), Number(wire.hasReceivedAll)];
    const state = wire.isClosed ? 7 : localClose ? 5 : remoteClose ? 6 : 2;
    return { state, weight: 16, sumDependencyWeight: 0, localClose, remoteClose, localWindowSize: wire.localWindow };
  }

  /** @param {string} name @param {object} [details] */
  _publish(name, details) {
    const target = CHANNELS[this.#session.type][name];
    if (target.hasSubscribers) target.publish({ stream: this, ...details });
  }

  /** @param {Wire} wire */
  _attach(wire) {
    this.#wire = wire;
    const frame = this.#frame;
    wire.listener = {
      headers: inContext(frame, (fields, flags) => this._onHeaders(fields, flags, wire)),
      data: inContext(frame, (bytes) => {
        this.#idle.touch();
        return this.push(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
      }),
      end: inContext(frame, () => {
        this.push(null);
        this.read(0);
      }),
      closed: inContext(frame, (code) => this.#wireClosed(code, wire)),
    };
    for (const item of this.#early.splice(0)) wire.send(item);
    this.uncork();
  }

  /** Here, trailers. @param {Field[]} fields @param {number} flags @param {Wire} wire */
  _onHeaders(fields, flags, wire) {
    if (!(flags & 1) || !isWellFormed(fields, [])) return wire.refuse(ErrorCode.protocol);
    const { headers, raw } = headersOf(fields, innerOf(this.#session).keepsSpaces);
    this.emit('trailers', headers, flags, raw);
  }

  _beforeBody() {}

  /** @param {Item} item */
  _send(item) {
    const { maxSendHeaderBlockLength } = innerOf(this.#session).limits;
    if (item.fields && item.fields.reduce((total, field) => total + sizeOf(field), 0) > maxSendHeaderBlockLength) {
      this.#hasQueuedEnd = true;
      return nextTick(() => this.#failToSend(item));
    }
    this.#idle.touch();
    innerOf(this.#session).idle.touch();
    this.#hasQueuedEnd ||= item.isLast;
    if (this.#wire) this.#wire.send(item);
    else this.#early.push(item);
  }

  /** @param {Item} item */
  #failToSend({ promised }) {
    this.emit('frameError', promised === undefined ? Type.headers : Type.pushPromise, ErrorCode.frameSize);
    this.close(this.#wire?.lane.hasStarted ? ErrorCode.frameSize : ErrorCode.refused);
  }

  /** @param {Headers} headers @param {Field[]} fields @param {{ endStream?: boolean, waitForTrailers?: boolean }} options */
  _sendHead(headers, fields, { endStream = false, waitForTrailers }) {
    this.sentHeaders = headers;
    if (waitForTrailers && !endStream) this.#trailers = 'awaited';
    this._send({ fields, isLast: endStream });
    if (endStream) this.end();
  }

  _read() {
    this.#wire?.askForMore();
  }

  /** @param {string | Uint8Array} chunk @param {string} encoding @param {Done} done */
  _write(chunk, encoding, done) {
    this.#writeBody({ writev: false, data: chunk, encoding }, [{ chunk, encoding }], done);
  }

  /** @param {{ chunk: string | Uint8Array, encoding: string }[]} chunks @param {Done} done */
  _writev(chunks, done) {
    const data = chunks.every((each) => each.encoding === 'buffer') ? chunks.map((each) => each.chunk) : chunks;
    this.#writeBody({ writev: true, data, encoding: '' }, chunks, done);
  }

  /** @param {object} report @param {{ chunk: string | Uint8Array, encoding: string }[]} chunks @param {Done} done */
  #writeBody(report, chunks, done) {
    this._beforeBody();
    if (this.#hasQueuedEnd) return done();
    const parts = chunks.map(({ chunk, encoding }) =>
      typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk,
    );
    if (this.#session.type === 1) this._publish('bodyChunkSent', report);
    this._send({ bytes: parts.length === 1 ? parts[0] : Buffer.concat(parts), isLast: false, done });
  }

  /** @param {Done} done */
  _final(done) {
    if (!this.#isClosed) this._beforeBody();
    if (this.#session.type === 1) this._publish('bodySent');
    if (this.#hasQueuedEnd || this.#isClosed) {
      done();
    } else if (this.#trailers === 'none') {
      this._send({ isLast: true, done });
    } else {
      this.#trailers = 'wanted';
      if (!this.emit('wantTrailers')) this.sendTrailers({});
      done();
    }
    if (this.#session.type === 0) setImmediate(() => this.#declineUnreadBody());
  }

  /** A server that has answered without reading tells the client to stop sending. */
  #declineUnreadBody() {
    const wire = this.#wire;
    if (wire?.hasSentAll && !this.readableDidRead && this.readableFlowing === null) wire.reset(ErrorCode.none);
  }

  /** @param {unknown} given */
  sendTrailers(given) {
    if (this.destroyed || this.#isClosed) throw failure('INVALID_STREAM');
    if (this.sentTrailers) throw failure('TRAILERS_ALREADY_SENT');
    if (this.#trailers !== 'wanted') throw failure('TRAILERS_NOT_READY');
    const headers = copyHeaders(given);
    const fields = fieldsOf(headers, [], given);
    this.sentTrailers = headers;
    this._send(fields.length > 0 ? { fields, isLast: true } : { isLast: true });
  }

  /** @param {number} [code] @param {() => void} [callback] */
  close(code = ErrorCode.none, callback = undefined) {
    validateUint32(code, 'code');
    if (callback !== undefined) validateFunction(callback, 'callback');
    if (this.#isClosed) return;
    if (callback !== undefined) this.once('close', callback);
    const waitsForWrites = code === ErrorCode.none && this.writableEnded && !this.writableFinished;
    const reset = () => innerOf(this.#session).whenConnected(() => this.#wire?.reset(code));
    if (waitsForWrites) this.once('finish', reset);
    else {
      this.#markClosed(code);
      reset();
    }
  }

  /** @param {number} code */
  #markClosed(code) {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.rstCode = code;
    this.#idle.stop();
    if (!this.writableEnded) {
      this.aborted = true;
      this.emit('aborted');
      this.end();
    }
    this._publish('close');
  }

  /** @param {number} code @param {Wire} wire */
  #wireClosed(code, wire) {
    this.#markClosed(code);
    if (this.destroyed) return;
    if (code !== ErrorCode.none || this.readableEnded) return void this.destroy();
    // What has arrived can still be read.
    this.once('end', () => this.destroy());
    if (!wire.hasReceivedAll) this.push(null);
    if (this.#session.type === 0 && this.readableFlowing === null && !this.readableDidRead) this.resume();
    else this.read(0);
  }

  /** @param {(Error & { code?: string }) | null} given @param {Done} done */
  _destroy(given, done) {
    const isAbort = given?.code === 'ABORT_ERR';
    const code = this.#isClosed
      ? this.rstCode
      : isAbort
        ? ErrorCode.cancel
        : given
          ? innerOf(this.#session).endCode || ErrorCode.internal
          : ErrorCode.none;
    const error = given ?? (code === ErrorCode.none || code === ErrorCode.cancel ? null : streamError(code));
    this.#markClosed(code);
    if (error) this._publish('error', { error });
    this.push(null);
    this.#wire?.reset(code);
    const inner = innerOf(this.#session);
    inner.streams.delete(this);
    done(error);
    inner.closeIfDone();
  }

  /** @param {number} ms @param {() => void} [callback] */
  setTimeout(ms, callback) {
    if (this.#isClosed) return this;
    this.#idle.set(timerDuration(ms, 'msecs'));
    if (callback !== undefined) this[ms === 0 ? 'off' : 'once']('timeout', callback);
    return this;
  }

  /** RFC 9113 has dropped priorities, and Node no longer sends them. */
  priority() {
    if (this.destroyed) throw failure('INVALID_STREAM');
    warnOfPriority();
  }
}

/** @param {Wire} wire @param {Headers} headers */
function expectBody(wire, headers) {
  if (headers['content-length'] !== undefined) wire.expectedBytes = Number(headers['content-length']);
}

module.exports = { Http2Stream, expectBody };
