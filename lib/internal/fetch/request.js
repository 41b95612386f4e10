const { unsupported } = require('internal/errors');
const { defineBodyMembers, extractBody } = require('internal/fetch/body');
const { Headers, TOKEN, requireArguments } = require('internal/fetch/headers');
const { defineInterface, forbidCloning, toDictionary } = require('internal/webidl');
const { URL } = require('url');

/**
 * What has been checked of a request. The options that only have a getter are among its other fields.
 * @typedef {object} Checked
 * @property {string} method
 * @property {InstanceType<typeof URL>} [location] a request from the host has only `href`
 * @property {string} [href]
 * @property {InstanceType<typeof Headers>} headers
 * @property {Body | null} body
 * @property {string} mode
 * @property {string} referrer
 * @property {string} referrerPolicy
 * @property {string} integrity
 * @property {Signal} [followed] the script's signal
 * @property {{ signal: Signal }} [follower] makes the signal that follows the host's
 */
/** @typedef {InstanceType<typeof import('internal/fetch/body').Body>} Body */
/** @typedef {Checked & Fields} RequestState */
/** @typedef {RequestState & { location: InstanceType<typeof URL> }} ParsedState */

/** The options that are one of a few words. The first is the default. @type {Record<string, string[]>} */
const CHOICES = {
  mode: ['cors', 'same-origin', 'no-cors'],
  credentials: ['same-origin', 'omit', 'include'],
  cache: ['default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached'],
  redirect: ['follow', 'manual', 'error'],
  referrerPolicy: [
    '',
    'no-referrer',
    'no-referrer-when-downgrade',
    'same-origin',
    'origin',
    'strict-origin',
    'origin-when-cross-origin',
    'strict-origin-when-cross-origin',
    'unsafe-url',
  ],
  duplex: ['half'],
};

/** @type {Record<string, unknown>} */
const DEFAULTS = {
  ...Object.fromEntries(Object.keys(CHOICES).map((name) => [name, CHOICES[name][0]])),
  method: 'GET',
  destination: '',
  referrer: 'about:client',
  integrity: '',
  keepalive: false,
  isReloadNavigation: false,
  isHistoryNavigation: false,
};

/** @param {unknown} input */
function parseUrl(input) {
  const text = `${input}`;
  try {
    return new URL(text);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${text}`, { cause });
  }
}

/** @param {unknown} given */
function checkedMethod(given) {
  const method = `${given}`;
  if (!TOKEN.test(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (/^(connect|trace|track)$/i.test(method)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return /^(delete|get|head|options|post|put)$/i.test(method) ? method.toUpperCase() : method;
}

/** @param {RequestState} state @param {Fields} init */
function applyOptions(state, init) {
  if (init.mode === 'navigate') throw new TypeError('Request constructor: invalid request mode navigate.');
  if (init.window !== undefined && init.window !== null) throw new TypeError("'window' option 'client' must be null");
  for (const name of Object.keys(CHOICES)) {
    if (init[name] === undefined) continue;
    state[name] = `${init[name]}`;
    if (CHOICES[name].includes(/** @type {string} */ (state[name]))) continue;
    throw new TypeError(
      `Request constructor: ${state[name]} is not an accepted type. Expected one of ${CHOICES[name].join(', ')}.`,
    );
  }
  const { method, referrer, integrity, keepalive, signal, dispatcher } =
    /** @type {Fields & { signal?: Signal | null }} */ (init);
  if (dispatcher !== undefined) throw unsupported('The dispatcher option of fetch');
  if (method !== undefined) state.method = checkedMethod(method);
  if (state.mode === 'no-cors' && !['GET', 'HEAD', 'POST'].includes(state.method))
    throw new TypeError(`'${state.method} is unsupported in no-cors mode.`);
  if (state.cache === 'only-if-cached' && state.mode !== 'same-origin')
    throw new TypeError("'only-if-cached' can be set only with 'same-origin' mode");
  if (referrer !== undefined) state.referrer = referrer === '' ? '' : parseUrl(referrer).href;
  if (integrity !== undefined) state.integrity = `${integrity}`;
  if (keepalive !== undefined) state.keepalive = Boolean(keepalive);
  if (signal === undefined) return;
  if (signal !== null && (typeof signal.aborted !== 'boolean' || typeof signal.addEventListener !== 'function')) {
    throw new TypeError("Failed to construct 'Request': member signal is not of type AbortSignal.");
  }
  state.followed = signal ?? undefined;
}

/** @param {RequestState} state @param {Fields} init */
function applyBody(state, { body: given, duplex }) {
  const isGiven = given !== undefined && given !== null;
  if (!isGiven && state.body === null) return;
  if (state.method === 'GET' || state.method === 'HEAD')
    throw new TypeError('Request with GET/HEAD method cannot have body.');
  if (!isGiven) {
    if (/** @type {Body} */ (state.body).isUnusable)
      throw new TypeError('Cannot construct a Request with a Request object that has already been used.');
    state.body = /** @type {Body} */ (state.body).move();
    return;
  }
  const { body, type } = extractBody(given);
  if (body.content === undefined && duplex === undefined) {
    throw new TypeError('RequestInit: duplex option is required when sending a body.');
  }
  if (type && !state.headers.has('content-type')) state.headers.set('content-type', type);
  state.body = body;
}

/** @param {Signal | undefined} followed */
function signalFollowing(followed) {
  const { AbortController, AbortSignal, isAbortSignal } = require('internal/abort_controller');
  if (isAbortSignal(followed)) return AbortSignal.any([followed]);
  const controller = new AbortController();
  if (followed?.aborted) controller.abort(followed.reason);
  else followed?.addEventListener('abort', () => controller.abort(followed.reason), { once: true });
  return controller.signal;
}

/** The signal that aborts a request, if it has one. @param {RequestState} state */
const followedBy = (state) => state.follower?.signal ?? state.followed;

/** In place of the options, for a state that is ready. */
const READY = Symbol('ready');

/** @type {(value: object) => value is Request} */
let isRequest;
/** @type {(request: Request) => RequestState} */
let stateOf;

class Request {
  /** @type {RequestState} */
  #state;
  /** @type {Signal | undefined} */
  #signal;

  static {
    isRequest = (value) => #state in value;
    stateOf = (request) => request.#state;
  }

  /** @param {unknown} input @param {unknown} [options] */
  constructor(input, options = undefined) {
    if (options === READY) {
      this.#state = /** @type {RequestState} */ (input);
      return;
    }
    requireArguments(arguments.length, 1, 'Request constructor');
    const init = toDictionary(options, 'init');
    const state = /** @type {RequestState} */ (
      Object(input) === input && isRequest(/** @type {object} */ (input))
        ? {
            .../** @type {Request} */ (input).#state,
            followed: followedBy(/** @type {Request} */ (input).#state),
            follower: undefined,
          }
        : { ...DEFAULTS, location: parseUrl(input), body: null }
    );
    state.location ??= parseUrl(state.href);
    if (state.location.username || state.location.password) {
      throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${input}`);
    }
    if (options !== undefined) applyOptions(state, init);
    state.headers = new Headers(init.headers === undefined ? state.headers : init.headers);
    applyBody(state, init);
    this.#state = state;
  }

  get url() {
    return this.#state.location?.href ?? this.#state.href;
  }

  get signal() {
    this.#signal ??= this.#state.follower?.signal ?? signalFollowing(this.#state.followed);
    return this.#signal;
  }

  clone() {
    const { body, headers } = this.#state;
    if (body?.isUnusable) throw new TypeError('unusable');
    return new Request({ ...this.#state, headers: new Headers(headers), body: body?.split() ?? null }, READY);
  }
}

for (const name of ['headers', ...Object.keys(DEFAULTS)]) {
  Object.defineProperty(Request.prototype, name, {
    configurable: true,
    get() {
      return stateOf(this)[name];
    },
  });
}
defineBodyMembers(Request, stateOf);
forbidCloning(Request);
defineInterface(Request, [
  ...['method', 'url', 'headers', 'destination', 'referrer', 'referrerPolicy', 'mode', 'credentials', 'cache'],
  ...['redirect', 'integrity', 'keepalive', 'isReloadNavigation', 'isHistoryNavigation', 'signal'],
]);

/**
 * One that the host has checked. Its URL is parsed, and its signal made, only if they are needed.
 * @param {string} href @param {string} method @param {unknown} headers @param {unknown} body
 * @param {{ signal: unknown }} follower @param {object} [options]
 */
const receivedRequest = (href, method, headers, body, follower, options) =>
  new Request({ ...DEFAULTS, ...options, href, method, headers, body, follower }, READY);

/** @param {object} request */
const unusualOptionsOf = (request) =>
  Object.fromEntries(
    Object.keys(DEFAULTS).flatMap((name) =>
      Reflect.get(request, name) === DEFAULTS[name] ? [] : [[name, Reflect.get(request, name)]],
    ),
  );

module.exports = {
  REFERRER_POLICIES: CHOICES.referrerPolicy,
  Request,
  followedBy,
  isRequest,
  parseUrl,
  receivedRequest,
  stateOf,
  unusualOptionsOf,
};
