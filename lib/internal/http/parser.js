// Feeds a connection's bytes to the host's parser, and its findings to an incoming message.

const { Buffer } = require('buffer');
const resources = require('internal/loop/resources');
const { getFlag } = require('internal/process/start');

const { atEnd, constants, createParser, next } = internalBinding('http');

const { FACTS, METHODS } = constants();

const defaultMaxHeaderSize = () => Number(getFlag('max-http-header-size') ?? 16 * 1024);

/**
 * @typedef {object} Receiver
 * @property {(socket: HttpSocket) => Incoming} createMessage
 * @property {(message: Incoming, facts: number) => boolean} onHead true if the connection now speaks another protocol
 * @property {(message: Incoming, rest: Uint8Array) => void} onUpgrade
 * @property {(error: Error) => void} onParseError
 */

/** @param {string} code @param {string} reason @param {object} [fields] */
const parseError = (code, reason, fields) =>
  Object.assign(new Error(`Parse Error: ${reason}`), { code, reason }, fields);

class Parser {
  /** The newest message. @type {Incoming | null} */
  incoming = null;
  /** Whether some of a message has arrived, but not all. */
  isInMessage = false;
  completedCount = 0;
  #id;
  #socket;
  #receiver;
  #requestMethod;
  #settings;

  /**
   * @param {HttpSocket} socket
   * @param {Receiver} receiver
   * @param {{ maxHeaderSize?: number, maxHeadersCount?: number | null, insecureHTTPParser?: boolean, joinDuplicateHeaders?: unknown }} settings a server or a client request
   * @param {string} [requestMethod] given when the messages are responses
   */
  constructor(socket, receiver, settings, requestMethod = '') {
    const isLenient = settings.insecureHTTPParser ?? Boolean(getFlag('insecure-http-parser'));
    this.#id = createParser(requestMethod === '', settings.maxHeaderSize || defaultMaxHeaderSize(), isLenient);
    this.#socket = socket;
    this.#receiver = receiver;
    this.#requestMethod = requestMethod;
    this.#settings = settings;
    // A stream that is not a socket may be dropped without ever closing.
    if (!socket._handle) require('internal/loop/ownership').own(this, this.#id);
  }

  /** @param {Uint8Array | string} chunk */
  execute(chunk) {
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    const { length } = bytes;
    let offset = 0;
    let mustContinue = length > 0;
    while (mustContinue && this.#id !== 0) {
      const step = next(this.#id, bytes, offset, this.#requestMethod);
      const kind = step[0];
      offset = step[1];
      mustContinue = offset < length;
      if (kind === 'head') {
        this.isInMessage = true;
        const message = this.#createMessage(step);
        if (this.#receiver.onHead(message, step[3])) return this.#upgrade(message, bytes.subarray(offset));
        // Framing that cannot be understood is reported after the head, with no more input.
        mustContinue ||= !step[2];
      } else if (kind === 'body') this.#pushBody(bytes.subarray(step[3], offset));
      else if (kind === 'trailers') /** @type {Incoming} */ (this.incoming).rawTrailers = step[3];
      else if (kind === 'more') this.isInMessage = step[3];
      else return this.#receiver.onParseError(parseError(step[3], step[4], { bytesParsed: offset, rawPacket: bytes }));
      if (step[2]) this.#complete();
    }
  }

  /** The input has ended. @returns {Error | undefined} */
  finish() {
    const outcome = this.#id === 0 ? 'between' : atEnd(this.#id);
    if (outcome === 'cuts') return parseError('HPE_INVALID_EOF_STATE', 'Invalid EOF state', { bytesParsed: 0 });
    if (outcome === 'completes' && !(/** @type {Incoming} */ (this.incoming).complete)) this.#complete();
  }

  /** An idle connection should not keep its last message in memory. @param {unknown} message */
  forget(message) {
    if (this.incoming === message) this.incoming = null;
  }

  free() {
    if (this.#id !== 0) resources.close(this.#id);
    this.#id = 0;
    if (this.#socket.parser === this) this.#socket.parser = null;
  }

  /** @param {Extract<ReturnType<typeof next>, ['head', ...unknown[]]>} step */
  #createMessage(step) {
    const message = this.#receiver.createMessage(this.#socket);
    const version = step[6];
    const fields = step[7];
    const { maxHeadersCount, joinDuplicateHeaders } = this.#settings;
    const maxLength = (maxHeadersCount ?? 1000) * 2;
    if (fields.length > maxLength && maxLength > 0) fields.length = maxLength;
    message.rawHeaders = fields;
    message.httpVersion = version;
    message.httpVersionMajor = version === '1.1' ? 1 : +version[0];
    message.httpVersionMinor = version === '1.1' ? 1 : +version[2];
    message.upgrade = (step[3] & FACTS.isUpgrade) !== 0;
    if (joinDuplicateHeaders) message.joinDuplicateHeaders = true;
    if (this.#requestMethod === '') {
      message.method = /** @type {string} */ (step[4]);
      message.url = step[5];
    } else {
      message.statusCode = /** @type {number} */ (step[4]);
      message.statusMessage = step[5];
    }
    this.incoming = message;
    return message;
  }

  /** @param {Uint8Array} bytes */
  #pushBody(bytes) {
    if (!(/** @type {Incoming} */ (this.incoming)._dumped) && !(/** @type {Incoming} */ (this.incoming).push(bytes)))
      this.#socket.pause();
  }

  #complete() {
    const socket = this.#socket;
    this.isInMessage = false;
    this.completedCount++;
    /** @type {Incoming} */ (this.incoming).complete = true;
    /** @type {Incoming} */ (this.incoming).push(null);
    if (!socket.readableFlowing && !socket._paused && socket.readable && this.#id !== 0) socket.resume();
  }

  /** @param {Incoming} message @param {Uint8Array} rest */
  #upgrade(message, rest) {
    this.free();
    message.complete = true;
    message.push(null);
    this.#receiver.onUpgrade(message, rest);
  }
}

module.exports = { FACTS, METHODS, Parser, defaultMaxHeaderSize };
