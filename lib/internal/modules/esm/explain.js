// Says more than the engine can about why a graph of ES modules failed.

const { packageScope } = require('internal/modules/files');
const { toPath } = require('internal/modules/urls');

const { moduleNamespace } = internalBinding('compiler');

const COMMONJS_NAME = /^'?(require|module|exports|__filename|__dirname)'? is not defined$/;

/**
 * The engine names a missing export's module only in part, and not its importer.
 * @param {import('internal/modules/esm/records').ModuleRecord[]} unlinked importers first
 */
function missingExportError(unlinked) {
  for (const { edges = [] } of unlinked.reverse()) {
    for (const { specifier, record, names } of edges) {
      const name = names.find((each) => !(each in moduleNamespace(record.code)));
      if (name === undefined) continue;
      if (record.format !== 'commonjs') {
        return new SyntaxError(`The requested module '${specifier}' does not provide an export named '${name}'`);
      }
      return new SyntaxError(`Named export '${name}' not found. The requested module '${specifier}' is a CommonJS module, which may not support all module.exports as named exports.
CommonJS modules can always be imported via the default export, for example using:

import pkg from '${specifier}';
const { ${names.join(', ')} } = pkg;
`);
    }
  }
  return undefined;
}

/** Adds the cause to the message of an error that comes of writing CommonJS in an ES module. @param {unknown} error */
function explainFailure(error) {
  if (!(error instanceof ReferenceError)) return error;
  const name = COMMONJS_NAME.exec(error.message)?.[1];
  if (name === undefined) return error;
  const stack = `${error.stack}`;
  let message = `${name} is not defined in ES module scope${name === 'require' ? ', you can use import instead' : ''}`;
  const url = /(file:\S+\.js):\d+:\d+\)?$/.exec(stack.split('\n')[1])?.[1];
  const scope = url === undefined ? undefined : packageScope(toPath(url));
  if (scope?.type === 'module') {
    message += `\nThis file is being treated as an ES module because it has a '.js' file extension and '${scope.path}' contains "type": "module". To treat it as a CommonJS script, rename it to use the '.cjs' file extension.`;
  }
  return Object.assign(error, { stack: stack.replace(error.message, () => message), message });
}

module.exports = { explainFailure, missingExportError };
