const { invalidArgValue } = require('internal/errors');
const { failure } = require('internal/http2/errors');
const { innerOf } = require('internal/http2/session');
const { validateString } = require('internal/validators');
const { Readable } = require('stream');

/** @typedef {import('internal/http2/compatibility').Stream} Stream */
/** @typedef {import('internal/http2/headers').Headers} Headers */

const OF_STREAM = [
  'on',
  'once',
  'off',
  'removeListener',
  'end',
  'emit',
  'destroy',
  'destroyed',
  'readable',
  'writable',
];

/** @type {WeakMap<Stream, object>} */
const views = new WeakMap();

/** What stands for the socket of one request: the stream's events and state, and the connection's addresses. @param {Stream} stream */
function socketOf(stream) {
  /** @param {string | symbol} key @returns {object} */
  const ownerOf = (key) => {
    if (['read', 'write', 'pause', 'resume'].includes(String(key))) throw failure('NO_SOCKET_MANIPULATION');
    const { session } = stream;
    if (OF_STREAM.includes(String(key)) || session === undefined) return stream;
    return key === 'setTimeout' ? session : innerOf(session).socket;
  };
  /** @type {ProxyHandler<Stream>} */
  const traps = {
    get(_, key) {
      const value = Reflect.get(ownerOf(key), key);
      return typeof value === 'function' && key !== 'constructor' ? value.bind(ownerOf(key)) : value;
    },
    set: (_, key, value) => Reflect.set(ownerOf(key), key, value),
    has: (_, key) => key in stream || key in ownerOf(''),
    getPrototypeOf: () => Object.getPrototypeOf(ownerOf('')),
  };
  if (!views.has(stream)) views.set(stream, new Proxy(stream, traps));
  return views.get(stream);
}

class Http2ServerRequest extends Readable {
  #state;
  #isReading = false;

  /** @param {Stream} stream @param {Headers} headers @param {object} [options] @param {string[]} [rawHeaders] */
  constructor(stream, headers, options, rawHeaders = []) {
    super({ autoDestroy: false, ...options });
    const state = {
      stream,
      headers,
      rawHeaders,
      trailers: {},
      rawTrailers: /** @type {string[]} */ ([]),
      aborted: false,
    };
    this.#state = state;
    stream.on('trailers', (/** @type {Headers} */ trailers, /** @type {number} */ _, /** @type {string[]} */ raw) => {
      Object.assign(state.trailers, trailers);
      state.rawTrailers.push(...raw);
    });
    stream.on('aborted', () => {
      state.aborted = true;
      this.emit('aborted');
    });
    stream.on('close', () => {
      this.push(null);
      if (!this.#isReading) this.resume();
      this.emit('close');
    });
    // A failed stream shows as `aborted` and `close`, as a failed connection does in `http`.
    stream.on('error', () => {});
    stream.on('end', () => this.push(null)).on('timeout', () => this.emit('timeout'));
  }

  _read() {
    const { stream } = this.#state;
    if (!this.#isReading) stream.on('data', (/** @type {Uint8Array} */ chunk) => this.push(chunk) || stream.pause());
    this.#isReading = true;
    stream.resume();
  }

  /** @returns {boolean} */
  get complete() {
    return this.#state.aborted || this.readableEnded || this.#state.stream.destroyed;
  }

  get socket() {
    return socketOf(this.#state.stream);
  }

  get connection() {
    return this.socket;
  }

  get method() {
    return this.#state.headers[':method'];
  }

  set method(method) {
    validateString(method, 'method');
    if (`${method}`.trim() === '') throw invalidArgValue('method', method);
    this.#state.headers[':method'] = method;
  }

  get url() {
    return this.#state.headers[':path'];
  }

  set url(url) {
    this.#state.headers[':path'] = url;
  }

  get authority() {
    return this.#state.headers[':authority'] ?? this.#state.headers.host;
  }

  get scheme() {
    return this.#state.headers[':scheme'];
  }

  /** @param {number} ms @param {() => void} [callback] */
  setTimeout(ms, callback) {
    this.#state.stream.setTimeout(ms, callback);
    return this;
  }

  static {
    for (const key of /** @type {const} */ ([
      'stream',
      'headers',
      'rawHeaders',
      'trailers',
      'rawTrailers',
      'aborted',
    ])) {
      Object.defineProperty(Http2ServerRequest.prototype, key, {
        configurable: true,
        /** @this {Http2ServerRequest} */
        get() {
          return this.#state[key];
        },
      });
    }
  }
}
Object.assign(Http2ServerRequest.prototype, { httpVersion: '2.0', httpVersionMajor: 2, httpVersionMinor: 0 });

module.exports = { Http2ServerRequest, socketOf };
