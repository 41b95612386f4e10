// One client of the DevTools protocol, in this thread or beyond the port, and the objects that it holds.

const ErrorCode = { parse: -32700, request: -32600, method: -32601, server: -32000 };

/** Each is a module with `commands`, and perhaps `forget(client)`. */
const DOMAINS = { Runtime: 'runtime', Debugger: 'debugger', Profiler: 'profiler', NodeRuntime: 'process' };

/**
 * @typedef {Client} Peer
 * @typedef {(params: import('./parameters').Parameters, client: Client) => object | void} Command its answer may be a promise
 * @typedef {{ commands: Record<string, Command>, events: string, forget?(client: Client): void }} Domain
 */

/** @type {Set<Client>} */
const clients = new Set();

/** @param {string} name @returns {Domain | undefined} */
const domainOf = (name) =>
  Object.hasOwn(DOMAINS, name) ? Object(require(`internal/inspector/${Reflect.get(DOMAINS, name)}`)) : undefined;

class Client {
  /** The domains whose events it wants. @type {Set<string>} */
  enabled = new Set();
  /** By id. One with `read` is made anew each time. @type {Map<string, { value: unknown, group?: string, read?(): object }>} */
  objects = new Map();
  /** @type {Set<Domain>} */
  #used = new Set();
  #write;

  /** @param {(text: string) => void} write @param {boolean} isRemote */
  constructor(write, isRemote) {
    this.#write = write;
    this.isRemote = isRemote;
    clients.add(this);
  }

  /** @param {object} message */
  send(message) {
    if (clients.has(this)) this.#write(JSON.stringify(message));
  }

  /** @param {string} method @param {object} [params] */
  notify(method, params = {}) {
    this.send({ method, params });
  }

  /** @param {string} text */
  receive(text) {
    /** @type {{ id?: unknown, method?: unknown, params?: unknown } | undefined} */
    let message;
    const fail = (/** @type {number} */ code, /** @type {string} */ reason) =>
      this.send({ id: message?.id, error: { code, message: reason } });
    try {
      message = JSON.parse(text);
    } catch {
      return fail(ErrorCode.parse, 'Message must be a valid JSON');
    }
    const { id, method, params } = message ?? {};
    if (!Number.isInteger(id)) return fail(ErrorCode.request, "Message must have integer 'id' property");
    if (typeof method !== 'string') return fail(ErrorCode.request, "Message must have string 'method' property");
    const [domainName, name = ''] = method.split('.');
    const domain = domainOf(domainName);
    if (!domain || !Object.hasOwn(domain.commands, name)) return fail(ErrorCode.method, `'${method}' wasn't found`);
    this.#used.add(domain);
    const succeed = (/** @type {unknown} */ result) => this.send({ id, result: result ?? {} });
    const refuse = (/** @type {unknown} */ error) => fail(ErrorCode.server, /** @type {Error} */ (error).message);
    let result;
    try {
      result = domain.commands[name](Object(params), this);
    } catch (error) {
      return refuse(error);
    }
    if (result instanceof Promise) Promise.prototype.then.call(result, succeed, refuse);
    else succeed(result);
  }

  /** @param {string} group */
  releaseGroup(group) {
    for (const [id, held] of this.objects) if (held.group === group) this.objects.delete(id);
  }

  close() {
    clients.delete(this);
    this.enabled.clear();
    for (const domain of this.#used) domain.forget?.(this);
  }
}

/** @param {string} domain */
const listeningTo = (domain) => [...clients].filter(({ enabled }) => enabled.has(domain));

/** What `/json/protocol` says, from which some clients make their API. */
function describeProtocol() {
  const named = (/** @type {string[]} */ names) => names.map((name) => ({ name }));
  const domains = Object.keys(DOMAINS).map((domain) => {
    const { commands, events } = /** @type {Domain} */ (domainOf(domain));
    return { domain, commands: named(Object.keys(commands)), events: named(events.match(/\w+/g) ?? []) };
  });
  return { version: { major: '1', minor: '0' }, domains };
}

module.exports = { Client, clients, describeProtocol, listeningTo };
