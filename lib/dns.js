const { HINTS, findAddresses, findService, parseEndpoint, parseQuery } = require('internal/dns/lookup');
const { missingArgs } = require('internal/errors');
const { defineLazy } = require('internal/lazy');
const { validateFunction } = require('internal/validators');

/** @param {string} hostname @param {unknown} options @param {unknown} [callback] */
function lookup(hostname, options, callback) {
  if (typeof options === 'function') return lookup(hostname, undefined, options);
  const query = parseQuery(hostname, options);
  validateFunction(callback, 'callback');
  findAddresses(query, (error, found) => {
    if (error) callback(error);
    else if (query.all) callback(null, found);
    else callback(null, found[0].address, found[0].family);
  });
  return {};
}

/** @param {unknown} address @param {unknown} port @param {unknown} callback */
function lookupService(address, port, callback) {
  if (arguments.length !== 3) throw missingArgs('address', 'port', 'callback');
  const endpoint = parseEndpoint(address, port);
  validateFunction(callback, 'callback');
  findService(endpoint, (error, found) => (error ? callback(error) : callback(null, found.hostname, found.service)));
}

const promisified = Symbol.for('nodejs.util.promisify.custom');
defineLazy(lookup, promisified, () => require('dns/promises').lookup, false);
defineLazy(lookupService, promisified, () => require('dns/promises').lookupService, false);

module.exports = { lookup, lookupService, ...HINTS };
require('internal/dns/shared').addShared(module.exports, 'withCallbacks');
defineLazy(module.exports, 'promises', () => require('dns/promises'));
