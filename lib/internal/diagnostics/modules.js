// The tracing channels of `require` and `import()`. The loaders come here only once a program could be listening.

const { TracingChannel } = require('internal/diagnostics/tracing');

const requires = new TracingChannel('module.require');
const imports = new TracingChannel('module.import');

/** @param {{ _load: Function }} Module @param {string} id @param {{ filename?: unknown }} parent */
const traceRequire = (Module, id, parent) =>
  requires.traceSync(Module._load, { parentFilename: parent?.filename, id }, Module, id, parent, false);

/** @param {() => Promise<unknown>} load @param {string} url @param {string} parentURL */
const traceImport = (load, url, parentURL) => imports.tracePromise(load, { parentURL, url });

module.exports = { traceImport, traceRequire };
