// The protocol's Runtime domain.

const { evaluateLasting } = require('internal/embed/code');
const { kept, show, watchConsole } = require('internal/inspector/console');
const { answer, evaluate, exceptionDetails, runScript } = require('internal/inspector/evaluation');
const { find, getProperties, unwrap } = require('internal/inspector/objects');

const compiler = internalBinding('compiler');

/** @typedef {import('./client').Peer} Client */

const name = `${process.title}[${process.pid}]`;
const context = { id: 1, origin: '', name, uniqueId: `${process.pid}.1`, auxData: { isDefault: true } };

/**
 * At a console, a declaration may be made again, and `await` needs no function. The script's own promise is wanted, and
 * not one that follows it, since no job runs during a pause.
 * @param {string} code
 */
const runInput = (code) =>
  evaluateLasting(compiler.compile(code, { filename: '<input>', kind: 'async' }), 'cell', false);

/** @type {Record<string, import('./client').Command>} */
const commands = {
  enable(_, client) {
    if (client.enabled.has('Runtime')) return;
    client.enabled.add('Runtime');
    watchConsole();
    client.notify('Runtime.executionContextCreated', { context });
    for (const message of kept) show(client, message);
  },
  disable: (_, client) => void client.enabled.delete('Runtime'),
  evaluate(params, client) {
    if ((params.contextId ?? context.id) !== context.id) throw new Error('Cannot find context with specified id');
    return params.replMode ? evaluate(client, params, runInput, true) : evaluate(client, params, runScript);
  },
  callFunctionOn(params, client) {
    const { value, group } =
      params.objectId === undefined ? { value: globalThis, group: undefined } : find(client, params.objectId);
    const args = (params.arguments ?? []).map((/** @type {import('./objects').CallArgument} */ each) =>
      unwrap(client, each),
    );
    return answer(client, { objectGroup: group, ...params }, () =>
      Reflect.apply(runScript(`(${params.functionDeclaration}\n)`, 'script', ''), value, args),
    );
  },
  awaitPromise(params, client) {
    const { value, group } = find(client, params.promiseObjectId);
    return answer(client, { ...params, objectGroup: group, awaitPromise: true }, () => value);
  },
  /** Only to check the syntax, as a console does to tell whether its input is complete. */
  compileScript({ expression, persistScript }, client) {
    if (persistScript) throw require('internal/errors').unsupported('Runtime.compileScript with persistScript');
    try {
      compiler.compile(`${expression}`, { filename: '' });
      return {};
    } catch (error) {
      return { exceptionDetails: exceptionDetails(client, error, {}) };
    }
  },
  getProperties,
  releaseObject: ({ objectId }, client) => void client.objects.delete(objectId),
  releaseObjectGroup: ({ objectGroup }, client) => client.releaseGroup(`${objectGroup}`),
  discardConsoleEntries(_, client) {
    kept.length = 0;
    client.releaseGroup('console');
  },
  runIfWaitingForDebugger: () => require('internal/inspector/port').stopWaiting(),
  getIsolateId: () => ({ id: context.uniqueId }),
  getHeapUsage() {
    const { used, reserved } = internalBinding('engine').heapUsage();
    return { usedSize: used, totalSize: reserved };
  },
};

const events = 'consoleAPICalled exceptionThrown executionContextCreated executionContextDestroyed';

module.exports = { commands, context, events };
