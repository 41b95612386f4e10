// The protocol's Profiler domain.

/** @typedef {import('./client').Peer} Client */

const binding = internalBinding('inspector');

const DEFAULT_INTERVAL = 1000;

const coverage = () => require('internal/inspector/coverage');

/** @type {WeakMap<Client, { detailed?: boolean, callCount?: boolean }>} */
const covering = new WeakMap();

/** In microseconds. @type {WeakMap<Client, number>} */
const intervals = new WeakMap();
/** The host's number for each recording. @type {WeakMap<Client, number>} */
const recordings = new WeakMap();

/** @param {Client} client */
function stop(client) {
  const id = recordings.get(client);
  if (id === undefined) throw new Error('No recording profiles found');
  recordings.delete(client);
  const profile = binding.stopProfile(id);
  // The profile has numbers of its own for scripts, and a client looks a script up by the debugger's.
  const ids = require('internal/inspector/scripts').idsByUrl();
  if (ids.size > 0) for (const { callFrame } of profile.nodes) callFrame.scriptId = ids.get(callFrame.url) ?? '0';
  return { profile };
}

/** @param {Client} client */
function forget(client) {
  if (recordings.has(client)) stop(client);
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
  setSamplingInterval({ interval }, client) {
    if (recordings.has(client)) throw new Error('Cannot change sampling interval when profiling.');
    intervals.set(client, interval);
  },
  start(_, client) {
    requireEnabled(client);
    if (!recordings.has(client))
      recordings.set(client, binding.startProfile(intervals.get(client) ?? DEFAULT_INTERVAL));
  },
  stop: (_, client) => stop(client),
  startPreciseCoverage(params, client) {
    requireEnabled(client);
    if (!covering.has(client)) coverage().start();
    covering.set(client, params);
    return { timestamp: coverage().timestamp() };
  },
  takePreciseCoverage(_, client) {
    const wanted = covering.get(client);
    if (wanted === undefined) throw new Error('Precise coverage has not been started.');
    return {
      result: coverage().take(wanted.detailed === true, wanted.callCount === true),
      timestamp: coverage().timestamp(),
    };
  },
  stopPreciseCoverage: (_, client) => void (covering.delete(client) && coverage().stop()),
};

module.exports = { commands, events: '', forget };
