const { findAddresses, findService, parseEndpoint, parseQuery } = require('internal/dns/lookup');
const { missingArgs } = require('internal/errors');

/** @param {string} hostname @param {unknown} [options] */
function lookup(hostname, options) {
  const query = parseQuery(hostname, options);
  return new Promise((resolve, reject) =>
    findAddresses(query, (error, found) => (error ? reject(error) : resolve(query.all ? found : found[0]))),
  );
}

/** @param {unknown} address @param {unknown} port */
function lookupService(address, port) {
  if (arguments.length !== 2) throw missingArgs('address', 'port');
  const endpoint = parseEndpoint(address, port);
  return new Promise((resolve, reject) =>
    findService(endpoint, (error, found) => (error ? reject(error) : resolve(found))),
  );
}

module.exports = { lookup, lookupService };
require('internal/dns/shared').addShared(module.exports, 'withPromises');
