// The URL class. The host parses; an instance keeps the resulting parts.

const { defineBrand } = require('internal/util/brands');
const { defineInterface, forbidCloning, kInspect } = require('internal/webidl');
const { invalidArgType, missingArgs } = require('internal/errors');

const binding = internalBinding('url');
const searchParams = () => require('internal/url/search_params');

/** In the order of the host's answer. */
const HREF = 0;
const PROTOCOL = 1;
const USERNAME = 2;
const PASSWORD = 3;
const HOSTNAME = 4;
const PORT = 5;
const PATHNAME = 6;
const SEARCH = 7;
const HASH = 8;

const SHOWN = 'href origin protocol username password host hostname port pathname search searchParams hash'.split(' ');

/** Lets `URL.parse` hand the constructor what it has already parsed. */
const ALREADY_PARSED = Symbol('already parsed');

/** @param {string} input @param {string} [base] */
const invalidUrl = (input, base) =>
  Object.assign(new TypeError('Invalid URL'), { code: 'ERR_INVALID_URL', input }, base !== undefined && { base });

/** @param {unknown} base */
const optionalText = (base) => (base === undefined ? undefined : `${base}`);

class URL {
  /** @type {string[]} */
  #parts;
  /** @type {InstanceType<typeof import('internal/url/search_params').URLSearchParams> | undefined} */
  #params;
  /** The query is written back only when it is read, so that a run of appends takes linear time. */
  #paramsChanged = false;

  /** @param {unknown} input @param {unknown} [base] */
  constructor(input, base = undefined) {
    if (arguments.length === 0) throw missingArgs('url');
    if (base === ALREADY_PARSED) {
      this.#parts = /** @type {string} */ (input).split('\n');
      return;
    }
    const text = `${input}`;
    const baseText = optionalText(base);
    const parts = binding.parse(text, baseText);
    if (!parts) throw invalidUrl(text, baseText);
    this.#parts = parts.split('\n');
  }

  /** @param {unknown} input @param {unknown} [base] */
  static parse(input, base = undefined) {
    if (arguments.length === 0) throw missingArgs('url');
    const parts = binding.parse(`${input}`, optionalText(base));
    return parts ? new URL(parts, ALREADY_PARSED) : null;
  }

  /** @param {unknown} input @param {unknown} [base] */
  static canParse(input, base = undefined) {
    if (arguments.length === 0) throw missingArgs('url');
    return binding.parse(`${input}`, optionalText(base)) !== undefined;
  }

  /** @param {unknown} blob */
  static createObjectURL(blob) {
    const { isBlob, objectUrls } = require('internal/blob');
    if (!isBlob(blob)) throw invalidArgType('obj', 'Blob', blob);
    const url = `blob:nodedata:${require('crypto').randomUUID()}`;
    objectUrls.set(url, /** @type {InstanceType<typeof import('internal/blob').Blob>} */ (blob));
    return url;
  }

  /** @param {unknown} url */
  static revokeObjectURL(url) {
    if (arguments.length === 0) throw missingArgs('url');
    require('internal/blob').objectUrls.delete(`${url}`);
  }

  static {
    defineBrand('URL', (value) => #parts in value);
  }

  #current() {
    if (this.#paramsChanged) {
      this.#paramsChanged = false;
      const query = searchParams().serialize(this.#params);
      this.#set('search', query);
    }
    return this.#parts;
  }

  /** @param {Parameters<typeof binding.update>[1]} part @param {unknown} value */
  #set(part, value) {
    const text = `${value}`;
    const parts = binding.update(this.#current()[HREF], part, text);
    if (parts) this.#parts = parts.split('\n');
  }

  #refillParams() {
    if (this.#params !== undefined) searchParams().refill(this.#params, this.#parts[SEARCH]);
  }

  toString() {
    return this.#current()[HREF];
  }

  get href() {
    return this.#current()[HREF];
  }

  set href(value) {
    const text = `${value}`;
    const parts = binding.parse(text);
    if (!parts) throw invalidUrl(text);
    this.#parts = parts.split('\n');
    this.#paramsChanged = false;
    this.#refillParams();
  }

  get origin() {
    return binding.origin(this.#parts[HREF]);
  }

  get protocol() {
    return this.#parts[PROTOCOL];
  }

  set protocol(value) {
    this.#set('protocol', value);
  }

  get username() {
    return this.#parts[USERNAME];
  }

  set username(value) {
    this.#set('username', value);
  }

  get password() {
    return this.#parts[PASSWORD];
  }

  set password(value) {
    this.#set('password', value);
  }

  get host() {
    const parts = this.#parts;
    return parts[PORT] === '' ? parts[HOSTNAME] : `${parts[HOSTNAME]}:${parts[PORT]}`;
  }

  set host(value) {
    this.#set('host', value);
  }

  get hostname() {
    return this.#parts[HOSTNAME];
  }

  set hostname(value) {
    this.#set('hostname', value);
  }

  get port() {
    return this.#parts[PORT];
  }

  set port(value) {
    this.#set('port', value);
  }

  get pathname() {
    return this.#parts[PATHNAME];
  }

  set pathname(value) {
    this.#set('pathname', value);
  }

  get search() {
    return this.#current()[SEARCH];
  }

  set search(value) {
    this.#set('search', value);
    this.#refillParams();
  }

  get searchParams() {
    this.#params ??= searchParams().attached(this.#parts[SEARCH], () => {
      this.#paramsChanged = true;
    });
    return this.#params;
  }

  get hash() {
    return this.#parts[HASH];
  }

  set hash(value) {
    this.#set('hash', value);
  }

  toJSON() {
    return this.#current()[HREF];
  }

  /** @this {Fields} @param {number} depth @param {object} options */
  [kInspect](depth, options) {
    if (depth < 0) return this;
    const shown = Object.fromEntries(SHOWN.map((key) => [key, this[key]]));
    return `${this.constructor.name} ${require('internal/util/inspect').inspect(shown, options)}`;
  }
}
forbidCloning(URL);
defineInterface(URL);
for (const name of ['parse', 'canParse', 'createObjectURL', 'revokeObjectURL']) {
  Object.defineProperty(URL, name, { enumerable: true });
}

module.exports = { URL, invalidUrl };
