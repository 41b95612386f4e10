// From a specifier to a URL, by the rules of `import`.

const path = require('path');
const { builtinId } = require('internal/modules/builtins');
const files = require('internal/modules/files');
const { linked } = require('internal/modules/linked');
const { PLAIN, parseUrl, toPath, toUrl } = require('internal/modules/urls');

const maps = () => require('internal/modules/package_maps');

/** @param {ErrorConstructor} Base @param {string} code @param {string} message @param {object} [fields] */
const failure = (Base, code, message, fields) => require('internal/errors').codedError(Base, code, message, fields);

const LINKED_SCHEME = 'linked:';

/** What the specifier should have been, if `require` would have found it. @param {string} specifier @param {string} from */
function suggestion(specifier, from) {
  const { Module, moduleAt } = require('internal/modules/cjs');
  try {
    const found = Module._resolveFilename(specifier, moduleAt(from));
    const inPackage = files.withSlashes(found).split('/node_modules/').at(-1);
    const nearby = files.withSlashes(path.relative(files.parentOf(from), found)).replace(/^(?!\.\.\/)/, './');
    return `\nDid you mean to import "${files.isRelative(specifier) ? nearby : specifier[0] === '/' ? found : inPackage}"?`;
  } catch {
    return '';
  }
}

/**
 * @param {string} file
 * @param {string} suffix the query and fragment, which make a separate instance of the module
 * @param {string} specifier
 * @param {string} from
 */
function existingFile(file, suffix, specifier, from) {
  const kind = files.kindOf(file);
  if (kind === files.FILE) return toUrl(files.canonicalPath(file)) + suffix;
  files.checkAccess(file);
  const [code, problem] =
    kind === files.DIRECTORY
      ? ['ERR_UNSUPPORTED_DIR_IMPORT', `Directory import '${file}' is not supported resolving ES modules`]
      : ['ERR_MODULE_NOT_FOUND', `Cannot find module '${file}'`];
  const error = failure(Error, code, `${problem} imported from ${from}`, { url: toUrl(file) + suffix });
  const hint = files.isAbsolute(from) ? suggestion(specifier, from) : '';
  if (hint !== '') error.stack = `${error.stack}`.replace(error.message, () => error.message + hint);
  throw error;
}

/** @param {UrlFields} url @param {string} specifier @param {string} from @returns {string} */
function checkUrl(url, specifier, from) {
  if (url.protocol !== 'file:') return url.href;
  maps().unescapePath(url.pathname, { conditions: [], from });
  return existingFile(toPath(url.href), url.search + url.hash, specifier, from);
}

/**
 * @param {string} specifier
 * @param {string} parentUrl
 * @param {string[]} [conditions]
 * @returns {string}
 */
function resolveSpecifier(specifier, parentUrl, conditions) {
  if (linked.has(specifier)) return LINKED_SCHEME + specifier;
  const id = builtinId(specifier);
  if (id !== undefined) return `node:${id}`;
  const isFromFile = parentUrl.startsWith('file:');
  const from = isFromFile ? toPath(parentUrl) : parentUrl;
  const isPath = specifier[0] === '/' || files.isRelative(specifier);
  if (isPath && isFromFile && PLAIN.test(specifier) && !specifier.includes('//')) {
    const file =
      specifier[0] === '/' ? path.join(path.parse(from).root, specifier) : path.join(files.parentOf(from), specifier);
    return existingFile(file, '', specifier, from);
  }
  const url = isPath ? parseUrl(specifier, parentUrl) : specifier.includes(':') ? parseUrl(specifier) : undefined;
  if (url !== undefined) return checkUrl(url, specifier, from);
  if (isPath || !isFromFile) {
    const message = `Failed to resolve module specifier "${specifier}" from "${parentUrl}": Invalid relative URL or base scheme is not hierarchical.`;
    throw failure(TypeError, 'ERR_UNSUPPORTED_RESOLVE_REQUEST', message);
  }
  const importer = { conditions: conditions ?? maps().conditionsFor('import'), from };
  const mapped = (specifier[0] === '#' ? maps().resolveImports : maps().resolvePackage)(specifier, from, importer);
  if (mapped.startsWith('node:')) return mapped;
  return /[%?#]/.test(mapped)
    ? checkUrl(
        /** @type {UrlFields} */ (parseUrl(`file://${files.withSlashes(mapped).replace(/^\/\//, '')}`)),
        specifier,
        from,
      )
    : existingFile(path.normalize(mapped), '', specifier, from);
}

module.exports = { LINKED_SCHEME, resolveSpecifier };
