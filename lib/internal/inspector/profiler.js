// The protocol's Profiler domain.

/** @typedef {import('./client').Peer} Client */

const coverage = () => require('internal/inspector/coverage');

/** @type {WeakMap<Client, { detailed?: boolean, callCount?: boolean }>} */
const covering = new WeakMap();

/** @param {Client} client */
function forget(client) {
  client.enabled.delete('Profiler');
  if (covering.delete(client)) coverage().stop();
}

/** @param {Client} client */
function requireEnabled(client) {
  if (!client.enabled.has('Profiler')) throw new Error('Profiler is not enabled');
}

/** @type {Record<string, import('./client').Command>} */
const commands = {
  enable: (_, client) => void client.enabled.add('Profiler'),
  disable: (_, client) => forget(client),
  startPreciseCoverage(params, client) {
    requireEnabled(client);
    if (!covering.has(client)) coverage().start();
    covering.set(client, params);
    return { timestamp: process.uptime() };
  },
  takePreciseCoverage(_, client) {
    const wanted = covering.get(client);
    if (wanted === undefined) throw new Error('Precise coverage has not been started.');
    return {
      result: coverage().take(wanted.detailed === true, wanted.callCount === true),
      timestamp: process.uptime(),
    };
  },
  stopPreciseCoverage: (_, client) => void (covering.delete(client) && coverage().stop()),
};

module.exports = { commands, events: '', forget };
