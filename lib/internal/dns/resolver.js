// Queries to name servers. A resolver is only settings here: the host makes one of its own for each query.

const { codedError, fromHost, invalidArgValue } = require('internal/errors');
const { nextTick } = require('internal/loop/callbacks');
const resources = require('internal/loop/resources');
const { isIP } = require('internal/net/ip');
const { startTiming } = require('internal/perf/timed');
const {
  validateArray,
  validateFunction,
  validateInt32,
  validateString,
  validateUint32,
} = require('internal/validators');

const binding = internalBinding('dns');

/** @typedef {(error: Error | null, records?: unknown) => void} Done */

const DEFAULT_PORT = 53;
const KINDS = 'A Aaaa Any Caa Cname Mx Naptr Ns Ptr Soa Srv Tlsa Txt'.split(' ');
/** By the name of a type of record. */
const METHODS = new Map(KINDS.map((kind) => [kind.toUpperCase(), `resolve${{ A: 4, Aaaa: 6 }[kind] ?? kind}`]));

/** @param {string} method */
function syscallOf(method) {
  const kind = KINDS[[...METHODS.values()].indexOf(method)];
  return kind === undefined ? 'getHostByAddr' : `query${kind}`;
}

/** As `getServers` spells it. @param {string} text @param {number} index */
function parseServer(text, index) {
  validateString(text, `servers[${index}]`);
  if (isIP(text)) return text;
  const [, inBrackets, bare, digits] = /^(?:\[(.*)\]|([^:]*))(?::(\d+))?$/.exec(text) ?? [];
  if (!isIP(inBrackets ?? bare)) throw codedError(TypeError, 'ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${text}`);
  return (Number(digits) || DEFAULT_PORT) === DEFAULT_PORT ? (inBrackets ?? bare) : text;
}

/** @type {(resolver: ResolverBase, method: string, name: string, ttl: boolean, done: Done) => void} */
let ask;
/** @type {(resolver: ResolverBase, servers: string[]) => void} */
let replaceServers;

class ResolverBase {
  /** @type {{ timeout: number, tries: number, maxTimeout?: number, servers?: string[], localAddresses?: string[] }} */
  #settings;
  /** What cancels each query that is under way. @type {Set<() => void>} */
  #pending = new Set();

  static {
    ask = (resolver, method, name, ttl, done) => resolver.#ask(method, name, ttl, done);
    replaceServers = (resolver, servers) => {
      validateArray(servers, 'servers');
      resolver.#settings.servers = servers.flatMap(parseServer);
    };
  }

  /** @param {{ timeout?: number, tries?: number, maxTimeout?: number }} [options] */
  constructor(options) {
    const { timeout = -1, tries = 4, maxTimeout } = options ?? {};
    validateInt32(timeout, 'options.timeout', -1);
    validateInt32(tries, 'options.tries', 1);
    if (maxTimeout !== undefined) validateUint32(maxTimeout, 'options.maxTimeout');
    this.#settings = { timeout, tries, maxTimeout };
  }

  /** @param {string} method @param {string} name @param {boolean} ttl @param {Done} done */
  #ask(method, name, ttl, done) {
    const syscall = syscallOf(method);
    /** @param {string} code @param {number} [errno] */
    const failure = (code, errno) =>
      Object.assign(new Error(`${syscall} ${code} ${name}`), { errno, code, syscall, hostname: name });
    if (method === 'reverse' && !isIP(name)) throw failure('EINVAL', -22);
    const finishTiming = startTiming('dns', syscall);
    let id = 0;
    try {
      id = binding.query({ ...this.#settings, method, name, ttl });
    } catch (error) {
      return nextTick(done, error);
    }
    const close = () => this.#pending.delete(cancel) && resources.close(id);
    const cancel = () => {
      close();
      nextTick(done, failure('ECANCELLED'));
    };
    this.#pending.add(cancel);
    resources.listen(id, (/** @type {ErrorData & { code: string, errno: number } | null} */ error, result) => {
      close();
      if (error) return done(error.syscall ? failure(error.code, error.errno) : fromHost(error));
      done(null, result);
      finishTiming?.({ host: name, ttl, result });
    });
  }

  cancel() {
    for (const cancel of this.#pending) cancel();
  }

  getServers() {
    return [...(this.#settings.servers ?? binding.servers())];
  }

  /** @param {string[]} servers */
  setServers(servers) {
    if (this.#pending.size > 0) {
      const shown = require('internal/util/inspect').inspect(servers);
      throw codedError(
        Error,
        'ERR_DNS_SET_SERVERS_FAILED',
        `c-ares failed to set servers: "There are pending queries." [${shown}]`,
      );
    }
    replaceServers(this, servers);
  }

  /** @param {string} first @param {string} [second] one of the other family */
  setLocalAddress(first, second) {
    validateString(first, 'ipv4');
    if (second !== undefined) validateString(second, 'ipv6');
    const localAddresses = second === undefined ? [first] : [first, second];
    const families = new Set(localAddresses.map(isIP));
    if (families.has(0) || families.size < localAddresses.length)
      throw invalidArgValue('addresses', localAddresses, 'must be IP addresses, of different families');
    this.#settings.localAddresses = localAddresses;
  }
}

/** Behind the functions of `dns` and `dns/promises`, which share their servers. */
const shared = new ResolverBase();

/**
 * A class of resolver, and the same queries as functions that use the shared one.
 * @param {(start: (options: unknown, done: Done) => void, rest: unknown[]) => unknown} adapt gives the outcome its form
 */
function resolverApi(adapt) {
  class Resolver extends ResolverBase {}

  /** @param {ResolverBase} resolver @param {string} method @param {string} name @param {unknown[]} rest @returns {unknown} */
  function query(resolver, method, name, rest) {
    validateString(name, 'name');
    if (method !== 'resolve')
      return adapt((options, done) => ask(resolver, method, name, Boolean(Object(options).ttl), done), rest);
    const hasType = rest[0] !== undefined && typeof rest[0] !== 'function';
    const type = /** @type {string} */ (hasType ? rest[0] : 'A');
    validateString(type, 'rrtype');
    const chosen = METHODS.get(type);
    if (chosen === undefined) throw invalidArgValue('rrtype', type);
    return query(resolver, chosen, name, rest.slice(hasType ? 1 : 0));
  }

  /** @type {Record<string, unknown>} */
  const api = {
    Resolver,
    getServers: () => shared.getServers(),
    setServers: (/** @type {string[]} */ servers) => replaceServers(shared, servers),
  };
  for (const method of ['resolve', 'reverse', ...METHODS.values()]) {
    const { [method]: value } = {
      /** @this {ResolverBase} @param {string} name @param {...unknown} rest */
      [method](name, ...rest) {
        return query(this, method, name, rest);
      },
    };
    Object.defineProperty(Resolver.prototype, method, { value, writable: true, configurable: true, enumerable: true });
    api[method] = value.bind(shared);
  }
  return api;
}

const withCallbacks = resolverApi((start, rest) => {
  const callback = /** @type {Done} */ (rest.length > 1 ? rest[1] : rest[0]);
  validateFunction(callback, 'callback');
  start(rest.length > 1 ? rest[0] : undefined, callback);
  return {};
});

const withPromises = resolverApi((start, [options]) => {
  const { promise, resolve, reject } = Promise.withResolvers();
  start(options, (error, records) => (error ? reject(error) : resolve(records)));
  return promise;
});

module.exports = { withCallbacks, withPromises };
