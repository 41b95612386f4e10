// Passes the calls of the console, and errors that end the program, on to clients.

const { listeningTo } = require('internal/inspector/client');
const { wrap } = require('internal/inspector/objects');
const { currentStackTrace } = require('internal/inspector/scripts');

const MAX_KEPT = 1000;
const SAME_NAMES = 'log info debug error dir dirxml table trace clear assert';

/** The protocol's name for each method that it reports. @type {Record<string, string>} */
const TYPES = {
  ...Object.fromEntries(SAME_NAMES.split(' ').map((name) => [name, name])),
  warn: 'warning',
  group: 'startGroup',
  groupCollapsed: 'startGroupCollapsed',
  groupEnd: 'endGroup',
};

/** @typedef {{ type: string, values: unknown[], timestamp: number, stackTrace: object }} Message */

/** For a client that comes later. @type {Message[]} */
const kept = [];
/** @type {Map<string, number>} */
const counts = new Map();
/** @type {Map<string, number>} */
const timers = new Map();
let isWatching = false;
let isReporting = false;

/** @param {import('./client').Peer} client @param {Message} message */
function show(client, { values, ...message }) {
  const args = values.map((value) => wrap(client, value, { objectGroup: 'console', generatePreview: true }));
  client.notify('Runtime.consoleAPICalled', { ...message, args, executionContextId: 1 });
}

/** @param {string} type @param {unknown[]} values */
function report(type, values) {
  const message = { type, values, timestamp: Date.now(), stackTrace: currentStackTrace() };
  if (require('internal/inspector/port').url() !== undefined && kept.push(message) > MAX_KEPT) kept.shift();
  for (const client of listeningTo('Runtime')) show(client, message);
}

/** @param {unknown} label @param {unknown[]} more */
function reportTime(label = 'default', ...more) {
  const started = timers.get(`${label}`);
  if (started !== undefined) report('timeEnd', [`${label}: ${Date.now() - started} ms`, ...more]);
}

/** A console that speaks to clients alone. @type {Record<string, (...values: unknown[]) => unknown>} */
const inspectorConsole = {
  ...Object.fromEntries(
    Object.keys(TYPES).map((name) => [name, (/** @type {unknown[]} */ ...values) => report(TYPES[name], values)]),
  ),
  assert: (holds, ...values) => void (holds || report('assert', values.length > 0 ? values : ['console.assert'])),
  count(label = 'default') {
    counts.set(`${label}`, (counts.get(`${label}`) ?? 0) + 1);
    report('count', [`${label}: ${counts.get(`${label}`)}`]);
  },
  countReset: (label = 'default') => void counts.delete(`${label}`),
  time: (label = 'default') => void timers.set(`${label}`, Date.now()),
  timeLog: reportTime,
  timeEnd(label = 'default') {
    reportTime(label);
    timers.delete(`${label}`);
  },
};

function watchConsole() {
  if (isWatching) return;
  isWatching = true;
  const console = require('console');
  for (const name of Object.keys(inspectorConsole)) {
    const print = console[name];
    console[name] = {
      [name](/** @type {unknown[]} */ ...values) {
        // One method may call another, and a listener may log.
        if (isReporting) return Reflect.apply(print, this, values);
        isReporting = true;
        try {
          inspectorConsole[name](...values);
          return Reflect.apply(print, this, values);
        } finally {
          isReporting = false;
        }
      },
    }[name];
  }
  const { setFatalHandler } = require('internal/process/uncaught');
  const end = setFatalHandler((error, exitCode) => {
    for (const client of listeningTo('Runtime')) {
      const details = require('internal/inspector/evaluation').exceptionDetails(client, error, {
        objectGroup: 'console',
      });
      client.notify('Runtime.exceptionThrown', {
        timestamp: Date.now(),
        exceptionDetails: { ...details, executionContextId: 1 },
      });
    }
    end(error, exitCode);
  });
}

module.exports = { inspectorConsole, kept, show, watchConsole };
