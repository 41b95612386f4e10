const { Buffer } = require('buffer');
const { callable } = require('internal/callable_class');
const { GLOBAL_AGENT_OPTIONS, Agent: HttpAgent } = require('internal/http/agent');
const { normalizeArgs } = require('internal/net/arguments');

/** Requests that differ in one of these must not share a connection. The order is that of Node's names. */
const IDENTIFYING_OPTIONS =
  `ca cert clientCertEngine ciphers key pfx rejectUnauthorized servername minVersion maxVersion
  secureProtocol crl honorCipherOrder ecdhCurve dhparam secureOptions sessionIdContext sigalgs privateKeyIdentifier
  privateKeyEngine`.split(/\s+/);

/** @param {unknown} value @returns {string} */
function spell(value) {
  if (Array.isArray(value)) return value.map(spell).join();
  const material = /** @type {Options} */ (value)?.pem ?? /** @type {Options} */ (value)?.buf ?? value ?? '';
  if (!ArrayBuffer.isView(material)) return `${material}`;
  return Buffer.from(material.buffer, material.byteOffset, material.byteLength).toString('latin1');
}

/** A context is known by its identity alone. @type {WeakMap<object, number>} */
const serials = new WeakMap();
let lastSerial = 0;

/** @param {object} value */
function serialOf(value) {
  if (Object(value) !== value) return '';
  if (!serials.has(value)) serials.set(value, ++lastSerial);
  return `:${serials.get(value)}`;
}

class Agent extends HttpAgent {
  /** By the name of a pool, oldest first. @type {Map<string, unknown>} */
  #sessions = new Map();

  /** @param {Options} [options] */
  constructor(options) {
    super({ ...options, defaultPort: options?.defaultPort ?? 443, protocol: options?.protocol ?? 'https:' });
    this.maxCachedSessions = Number(this.options.maxCachedSessions ?? 100);
  }

  /** @param {...unknown} args @returns {import('internal/http/agent').Socket} */
  createConnection(...args) {
    const options = { ...args.slice(1).find((each) => typeof each === 'object'), ...normalizeArgs(args)[0] };
    const name = options._agentKey;
    const socket = /** @type {import('internal/http/agent').Socket} */ (
      /** @type {NetSocket} */ (
        require('tls').connect({ session: this.#sessions.get(/** @type {string} */ (name)), ...options })
      )
    );
    if (this.listenerCount('keylog') > 0)
      socket.on('keylog', (/** @type {unknown} */ line) => this.emit('keylog', line, socket));
    if (name === undefined) return socket;
    socket.on('session', (/** @type {unknown} */ session) => this.#remember(/** @type {string} */ (name), session));
    return socket.once(
      'close',
      (/** @type {boolean} */ hadError) => hadError && this.#sessions.delete(/** @type {string} */ (name)),
    );
  }

  /** @param {string} name @param {unknown} session */
  #remember(name, session) {
    this.#sessions.set(name, session);
    if (this.#sessions.size > this.maxCachedSessions) this.#sessions.delete([...this.#sessions.keys()][0]);
  }

  /** @param {Fields} [options] */
  getName(options = {}) {
    let name = super.getName(options);
    for (const option of IDENTIFYING_OPTIONS) {
      const value = options[option];
      name += value === undefined || (option === 'servername' && value === options.host) ? ':' : `:${spell(value)}`;
    }
    return name + serialOf(/** @type {object} */ (options.secureContext));
  }
}

const exported = callable(Agent);

module.exports = { Agent: exported, globalAgent: new exported(GLOBAL_AGENT_OPTIONS) };
