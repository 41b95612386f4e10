// Says more than the engine can about why a graph of ES modules failed.

const { placeAfter, syntaxLocations } = require('internal/engine_errors');
const { packageScope, readText, stripBom } = require('internal/modules/files');
const { toPath } = require('internal/modules/urls');

const { moduleNamespace } = internalBinding('compiler');

const COMMENT_OR_STRING = /\/\/.*|\/\*[\s\S]*?\*\/|"[^"\n]*"|'[^'\n]*'/g;
const IMPORT = /(\b(?:import|export)\b\s*)([^;'"=()]*?)\bfrom\s*(['"])(.*?)\3/g;
const IMPORTED_NAME = /(^|[{,]\s*)([^\s{},*]+)/g;
const COMMONJS_NAME = /^'?(require|module|exports|__filename|__dirname)'? is not defined$/;

/** @param {import('internal/modules/esm/records').Edge} edge @param {string} name */
function describeMissing({ specifier, record, names }, name) {
  if (record.format !== 'commonjs')
    return `The requested module '${specifier}' does not provide an export named '${name}'`;
  return `Named export '${name}' not found. The requested module '${specifier}' is a CommonJS module, which may not support all module.exports as named exports.
CommonJS modules can always be imported via the default export, for example using:

import pkg from '${specifier}';
const { ${names.join(', ')} } = pkg;
`;
}

/** The engine keeps no places for imports, so this reads the file again. @param {string} url @param {string} specifier @param {string} name */
function placeOfImport(url, specifier, name) {
  let source;
  try {
    source = stripBom(readText(toPath(url)));
  } catch {
    return undefined;
  }
  const code = source.replace(COMMENT_OR_STRING, (found) => (found[0] === '/' ? ' '.repeat(found.length) : found));
  for (const { 1: keyword, 2: clause, 4: from, index } of code.matchAll(IMPORT)) {
    if (from !== specifier) continue;
    for (const { 1: lead, 2: word, index: offset } of clause.matchAll(IMPORTED_NAME)) {
      const imported = lead === '' ? 'default' : word;
      if (imported === name) return placeAfter(url, source.slice(0, index + keyword.length + offset + lead.length));
    }
  }
  return undefined;
}

/**
 * The engine names a missing export's module only in part, and not its importer.
 * @param {import('internal/modules/esm/records').ModuleRecord[]} unlinked importers first
 */
function missingExportError(unlinked) {
  for (const { url, edges = [] } of unlinked.reverse()) {
    for (const edge of edges) {
      const name = edge.names.find((each) => !(each in moduleNamespace(edge.record.code)));
      if (name === undefined) continue;
      const error = new SyntaxError(describeMissing(edge, name));
      const place = placeOfImport(url, edge.specifier, name);
      if (place !== undefined) syntaxLocations.set(error, place);
      return error;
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
