const { codedError } = require('internal/errors');
const { Session } = require('internal/inspector/session');
const { isLoaded } = require('internal/bootstrap/loaders');
const { defineLazy } = require('internal/lazy');
const { addRefusals } = require('internal/refusals');
const { validateInt32, validateString } = require('internal/validators');

const port = () => require('internal/inspector/port');

const url = () => (isLoaded('internal/inspector/port') ? port().url() : undefined);

const close = () => port().close();

function waitForDebugger() {
  if (url() === undefined) throw codedError(Error, 'ERR_INSPECTOR_NOT_ACTIVE', 'Inspector is not active');
  port().waitForDebugger();
}

/** @param {number} [number] @param {string} [host] @param {boolean} [waits] */
function open(number, host, waits) {
  if (url() !== undefined) {
    const message = 'Inspector is already activated. Close it with inspector.close() before activating it again.';
    throw codedError(Error, 'ERR_INSPECTOR_ALREADY_ACTIVATED', message);
  }
  const usual = port().defaultAddress();
  const [chosen, name] = [number ?? usual.port, host ?? usual.host];
  validateInt32(chosen, 'port', 0, 65535);
  validateString(name, 'host');
  port().open(name, chosen);
  if (!/^(localhost$|127\.|::1$)/i.test(name))
    process.emitWarning(
      'The inspector is open to other machines. Whoever can reach it can run any code as you.',
      'SecurityWarning',
    );
  if (waits && url() !== undefined) waitForDebugger();
  return { __proto__: null, [Symbol.dispose]: close };
}

module.exports = addRefusals(
  { Session, close, open, url, waitForDebugger },
  'inspector',
  '| DOMStorage Network NetworkResources',
);
defineLazy(module.exports, 'console', () =>
  addRefusals(
    { ...require('internal/inspector/console').inspectorConsole },
    'inspector.console',
    'context createTask profile profileEnd timeStamp',
  ),
);
