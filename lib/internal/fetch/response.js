const { defineBodyMembers, extractBody } = require('internal/fetch/body');
const { Headers, copyWithGuard, makeImmutable, requireArguments, toByteString } = require('internal/fetch/headers');
const { defineInterface, forbidCloning, toDictionary } = require('internal/webidl');

/**
 * @typedef {object} ResponseState
 * @property {string} type
 * @property {string} url
 * @property {boolean} redirected
 * @property {number} status
 * @property {string} statusText
 * @property {InstanceType<typeof Headers>} headers
 * @property {import('internal/fetch/request').Body | null} body
 */

const NULL_BODY_STATUSES = [101, 204, 205, 304];
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/** @param {NonNullable<unknown> | null} content @param {unknown} options @param {string} [ownType] @returns {ResponseState} */
function stateFor(content, options, ownType) {
  const init = toDictionary(options, 'init');
  const status = init.status === undefined ? 200 : /** @type {number} */ (init.status) & 0xffff;
  const statusText = init.statusText === undefined || init.statusText === '' ? '' : toByteString(init.statusText);
  if (status < 200 || status > 599)
    throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
  if (statusText !== '' && /[^\t\x20-\x7e\x80-\xff]/.test(statusText)) throw new TypeError('Invalid statusText');
  const headers = new Headers(init.headers);
  /** @type {ResponseState} */
  const state = { type: 'default', url: '', redirected: false, status, statusText, headers, body: null };
  if (content === null) return state;
  if (NULL_BODY_STATUSES.includes(status))
    throw new TypeError(`Response constructor: Invalid response status code ${status}`);
  const { body, type } = extractBody(content);
  if (type && !headers.has('content-type')) headers.set('content-type', ownType ?? type);
  state.body = body;
  return state;
}

/** @type {(value: object) => value is Response} */
let isResponse;
/** @type {(response: Response) => ResponseState} */
let stateOf;
/** @type {(fields: Partial<ResponseState>) => Response & { body?: import('internal/fetch/body').BodyStream | null }} */
let responseWith;

class Response {
  #state;

  static {
    isResponse = (value) => #state in value;
    stateOf = (response) => response.#state;
    responseWith = (fields) => {
      const response = new Response();
      Object.assign(response.#state, fields);
      return response;
    };
  }

  /** @param {unknown} [body] @param {unknown} [init] */
  constructor(body = null, init = undefined) {
    this.#state = stateFor(/** @type {NonNullable<unknown> | null} */ (body), init);
  }

  static error() {
    return responseWith({ type: 'error', status: 0, headers: makeImmutable(new Headers()) });
  }

  /** @param {unknown} data @param {unknown} [init] */
  static json(data, init = undefined) {
    requireArguments(arguments.length, 1, 'Response.json');
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    return responseWith(stateFor(text, init, 'application/json'));
  }

  /** @param {unknown} url */
  static redirect(url, status = 302) {
    requireArguments(arguments.length, 1, 'Response.redirect');
    const location = require('internal/fetch/request').parseUrl(url).href;
    if (!REDIRECT_STATUSES.includes(Number(status))) throw new RangeError(`Invalid status code ${status}`);
    return responseWith({ status: Number(status), headers: makeImmutable(new Headers({ location })) });
  }

  get type() {
    return this.#state.type;
  }

  get url() {
    return this.#state.url;
  }

  get redirected() {
    return this.#state.redirected;
  }

  get status() {
    return this.#state.status;
  }

  get ok() {
    return this.#state.status >= 200 && this.#state.status <= 299;
  }

  get statusText() {
    return this.#state.statusText;
  }

  get headers() {
    return this.#state.headers;
  }

  clone() {
    const { body, headers } = this.#state;
    if (body?.isUnusable) throw new TypeError('Response.clone: Body has already been consumed.');
    return responseWith({ ...this.#state, headers: copyWithGuard(headers), body: body?.split() ?? null });
  }
}

defineBodyMembers(Response, stateOf);
forbidCloning(Response);
defineInterface(Response, ['status', 'statusText', 'headers', 'body', 'bodyUsed', 'ok', 'redirected', 'type', 'url']);

module.exports = { NULL_BODY_STATUSES, REDIRECT_STATUSES, Response, isResponse, responseWith, stateOf };
