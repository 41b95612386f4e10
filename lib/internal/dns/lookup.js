// Look-ups through the system's resolver, or the one that the embedder supplied.

const { invalidArgType, invalidArgValue } = require('internal/errors');
const { nextTick } = require('internal/loop/callbacks');
const { request } = require('internal/loop/requests');
const { validatePort } = require('internal/net/errors');
const { isIP } = require('internal/net/ip');
const { startTiming } = require('internal/perf/timed');
const { getFlag } = require('internal/process/start');
const { validateBoolean, validateNumber, validateOneOf, validateString } = require('internal/validators');

const binding = internalBinding('dns');

const HINTS = { V4MAPPED: 8, ALL: 16, ADDRCONFIG: 32 };
const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];

/** @typedef {{ address: string | null, family: number }} Address */

/** @type {string | undefined} */
let defaultOrder;

/** @returns {string} */
const getDefaultResultOrder = () => defaultOrder ?? getFlag('dns-result-order') ?? 'verbatim';

/** @param {string} order */
function setDefaultResultOrder(order) {
  validateOneOf(order, 'dnsOrder', ORDERS);
  defaultOrder = order;
}

/** @param {string} hostname @param {unknown} given */
function parseQuery(hostname, given) {
  if (hostname) validateString(hostname, 'hostname');
  if (typeof given === 'number') validateOneOf(given, 'family', [0, 4, 6]);
  else if (given !== undefined && typeof given !== 'object')
    throw invalidArgType('options', ['integer', 'object'], given);
  const options = /** @type {Fields} */ (typeof given === 'number' ? { family: given } : (given ?? {}));
  const hints = options.hints ?? 0;
  validateNumber(hints, 'options.hints');
  if (hints & ~(HINTS.V4MAPPED | HINTS.ALL | HINTS.ADDRCONFIG)) throw invalidArgValue('hints', hints);
  const family = options.family === 'IPv4' ? 4 : options.family === 'IPv6' ? 6 : (options.family ?? 0);
  validateOneOf(family, 'options.family', [0, 4, 6]);
  const all = options.all ?? false;
  validateBoolean(all, 'options.all');
  validateBoolean(options.verbatim ?? false, 'options.verbatim');
  const implied = typeof options.verbatim === 'boolean' ? ORDERS[options.verbatim ? 0 : 1] : getDefaultResultOrder();
  const order = options.order ?? implied;
  validateOneOf(order, 'options.order', ORDERS);
  if (hostname?.includes?.('\0')) throw invalidArgValue('hostname', hostname, 'must be a string without null bytes');
  return { hostname, family, hints: hints >>> 0, all, order };
}

/** @param {ReturnType<typeof parseQuery>} query @param {(error: Error | null, found: Address[]) => void} done */
function findAddresses({ hostname, family, hints, all, order }, done) {
  if (!hostname) return nextTick(done, null, all ? [] : [{ address: null, family: family === 6 ? 6 : 4 }]);
  const literal = isIP(hostname);
  if (literal !== 0) return nextTick(done, null, [{ address: hostname, family: literal }]);
  const finishTiming = startTiming('dns', 'lookup');
  request(binding.lookup, [hostname, family, hints], (error, found) => {
    const direction = order === 'ipv4first' ? 1 : order === 'ipv6first' ? -1 : 0;
    done(
      error,
      found?.sort((a, b) => direction * (a.family - b.family)),
    );
    if (error || !finishTiming) return;
    const addresses = found.map(({ address }) => address);
    finishTiming({ hostname, family, hints, verbatim: order === 'verbatim', order, addresses });
  });
}

/** @param {unknown} address @param {unknown} port @returns {[string, number]} */
function parseEndpoint(address, port) {
  if (isIP(address) === 0) throw invalidArgValue('address', address);
  return [`${address}`, validatePort(port)];
}

/** @param {[string, number]} endpoint @param {(error: unknown, found: { hostname: string, service: string }) => void} done */
function findService(endpoint, done) {
  const finishTiming = startTiming('dns', 'lookupService');
  request(binding.lookupService, endpoint, (error, found) => {
    done(error, found);
    if (!error) finishTiming?.({ host: endpoint[0], port: endpoint[1], ...found });
  });
}

module.exports = {
  HINTS,
  findAddresses,
  findService,
  getDefaultResultOrder,
  parseEndpoint,
  parseQuery,
  setDefaultResultOrder,
};
