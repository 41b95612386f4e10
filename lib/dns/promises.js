const { findAddresses, parseEndpoint, parseQuery } = require('internal/dns/lookup');
const { missingArgs } = require('internal/errors');
const { requestPromise } = require('internal/loop/requests');

/** @param {any} hostname @param {any} [options] */
function lookup(hostname, options) {
  const query = parseQuery(hostname, options);
  return new Promise((resolve, reject) =>
    findAddresses(query, (error, found) => (error ? reject(error) : resolve(query.all ? found : found[0]))),
  );
}

/** @param {any} address @param {any} port */
function lookupService(address, port) {
  if (arguments.length !== 2) throw missingArgs('address', 'port');
  return requestPromise(internalBinding('dns').lookupService, parseEndpoint(address, port));
}

module.exports = { lookup, lookupService, ...require('internal/dns/shared') };
