// The WebSocket interface.

const { Buffer } = require('buffer');
const { Blob, isBlob, viewOf } = require('internal/blob');
const { DOMException } = require('internal/dom_exception');
const { unsupported } = require('internal/errors');
const { Event } = require('internal/events/event');
const { EventTarget, defineEventHandler } = require('internal/events/event_target');
const { MessageEvent } = require('internal/events/message_event');
const { URL } = require('internal/url/url');
const { defineConstants, defineInterface, toUSVString } = require('internal/webidl');
const { Connection, abnormalEnding } = require('internal/websocket/connection');
const { CloseEvent, ErrorEvent, needsArgument } = require('internal/websocket/events');
const { CloseCode, Opcode } = require('internal/websocket/frames');
const { shakeHands } = require('internal/websocket/handshake');

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const MAX_REASON_BYTES = 123;
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

/** @param {string} message */
const syntaxError = (message) => new DOMException(message, 'SyntaxError');

/** @param {unknown} input */
function toSocketUrl(input) {
  const url = URL.parse(toUSVString(input));
  if (url === null) throw syntaxError('TypeError: Invalid URL');
  if (/^https?:$/.test(url.protocol)) url.protocol = url.protocol.replace('http', 'ws');
  if (!/^wss?:$/.test(url.protocol)) throw syntaxError('expected a ws: or wss: url');
  if (url.href.includes('#')) throw syntaxError('hash');
  return url;
}

/** @param {unknown} value @returns {value is Iterable<unknown>} */
const isList = (value) => Object(value) === value && Symbol.iterator in Object(value);

/** @param {unknown} given the protocols, or Node's `{ protocols, headers }` */
function toSettings(given) {
  /** @type {{ protocols?: unknown, headers?: unknown, dispatcher?: unknown }} */
  const init = typeof given === 'object' && !isList(given) ? (given ?? {}) : { protocols: given };
  if (init.dispatcher !== undefined) throw unsupported("WebSocket's dispatcher option");
  const { protocols: listed = [], headers } = init;
  const protocols = isList(listed) ? Array.from(listed, (each) => `${each}`) : [`${listed}`];
  const distinct = new Set(protocols.map((each) => each.toLowerCase()));
  if (distinct.size < protocols.length || !protocols.every((each) => TOKEN.test(each))) {
    throw syntaxError('Invalid Sec-WebSocket-Protocol value');
  }
  return { protocols, headers: headers ? new (require('internal/fetch/headers').Headers)(headers) : [] };
}

class WebSocket extends EventTarget {
  #url;
  #state = STATES.CONNECTING;
  #giveUp;
  /** @type {InstanceType<typeof Connection> | undefined} */
  #connection;
  #agreed = { protocol: '', extensions: '' };
  #bufferedAmount = 0;
  #binaryType = 'blob';

  /** @param {unknown} url @param {unknown} [protocols] */
  constructor(url, protocols = undefined) {
    if (arguments.length === 0) throw needsArgument('WebSocket constructor');
    super();
    this.#url = toSocketUrl(url);
    const settings = toSettings(protocols);
    this.#giveUp = shakeHands(
      this.#url,
      settings.protocols,
      /** @type {Iterable<[string, string]>} */ (settings.headers),
      (upgrade) => this.#opened(upgrade),
      (error) => this.#closed(abnormalEnding(error)),
    );
  }

  /** @param {unknown} [code] @param {unknown} [reason] */
  close(code = undefined, reason = undefined) {
    const status = code === undefined ? undefined : Math.round(Number(code));
    if (status !== undefined && status !== 1000 && !(status >= 3000 && status <= 4999)) {
      throw new DOMException('invalid code', 'InvalidAccessError');
    }
    const text = reason === undefined ? '' : toUSVString(reason);
    const length = Buffer.byteLength(text);
    if (length > MAX_REASON_BYTES) {
      throw syntaxError(`Reason must be less than ${MAX_REASON_BYTES} bytes; received ${length}`);
    }
    if (this.#state === STATES.CONNECTING) {
      this.#state = STATES.CLOSING;
      this.#giveUp();
    }
    this.#connection?.close(status ?? (text === '' ? CloseCode.none : 1000), text);
  }

  /** @param {unknown} data */
  send(data) {
    if (arguments.length === 0) throw needsArgument('WebSocket.send');
    if (this.#state === STATES.CONNECTING) throw new DOMException('Sent before connected.', 'InvalidStateError');
    if (this.readyState !== STATES.OPEN) return;
    const blob = isBlob(data) ? /** @type {InstanceType<typeof Blob>} */ (data) : undefined;
    const view = viewOf(data);
    const payload = blob?.bytes() ?? view ?? Buffer.from(`${data}`);
    const size = blob?.size ?? /** @type {Uint8Array} */ (payload).length;
    this.#bufferedAmount += size;
    this.#connection?.send(blob || view ? Opcode.binary : Opcode.text, payload, () => {
      this.#bufferedAmount -= size;
    });
  }

  get readyState() {
    return this.#state === STATES.OPEN && this.#connection?.isClosing ? STATES.CLOSING : this.#state;
  }

  get bufferedAmount() {
    return this.#bufferedAmount;
  }

  get url() {
    return this.#url.href;
  }

  get extensions() {
    return this.#agreed.extensions;
  }

  get protocol() {
    return this.#agreed.protocol;
  }

  get binaryType() {
    return this.#binaryType;
  }

  set binaryType(type) {
    this.#binaryType = type === 'arraybuffer' ? type : 'blob';
  }

  /** @param {import('internal/websocket/handshake').Upgrade} upgrade */
  #opened(upgrade) {
    this.#agreed = { protocol: upgrade.protocol, extensions: upgrade.extensions };
    this.#state = STATES.OPEN;
    this.#connection = new Connection(upgrade, {
      message: (data) => this.#received(data),
      closed: (ending) => this.#closed(ending),
    });
    this.dispatchEvent(new Event('open'));
  }

  /** @param {string | Uint8Array} content */
  #received(content) {
    const isText = typeof content === 'string';
    const data = isText ? content : this.#binaryType === 'blob' ? new Blob([content]) : new Uint8Array(content).buffer;
    this.dispatchEvent(new MessageEvent('message', { data, origin: this.#url.origin }));
  }

  /** @param {import('internal/websocket/connection').Ending} ending */
  #closed(ending) {
    if (this.#state === STATES.CLOSED) return;
    this.#state = STATES.CLOSED;
    if (ending.error !== undefined) this.dispatchEvent(new ErrorEvent(ending.error));
    this.dispatchEvent(new CloseEvent('close', ending));
  }
}

defineInterface(WebSocket);
for (const type of ['open', 'error', 'close', 'message']) defineEventHandler(WebSocket, type);
defineConstants(WebSocket, STATES);

module.exports = { WebSocket };
