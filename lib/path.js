const { defineLazy } = require('internal/lazy');
const shared = require('internal/path/shared');
const { validateString } = require('internal/validators');

const { collapse, extensionOf, joinNonEmpty, lastName, trimmedLength, withoutSuffix } = shared;

/** @param {string} path */
const isNormal = (path) => path[0] !== '.' && !path.includes('/.') && !path.includes('//');

/** @param {...string} paths @returns {string} */
function resolve(...paths) {
  let joined = '';
  for (let index = paths.length - 1; index >= 0 && joined[0] !== '/'; index--) {
    const path = paths[index];
    if (typeof path !== 'string') validateString(path, `paths[${index}]`);
    if (path !== '') joined = joined === '' ? path : `${path}/${joined}`;
  }
  if (joined[0] !== '/') {
    const cwd =
      module.exports.sep === '/'
        ? process.cwd()
        : process
            .cwd()
            .replaceAll('\\', '/')
            .replace(/^[^/]*/, '');
    joined = joined === '' || cwd === '' ? cwd + joined : `${cwd}/${joined}`;
  }
  if (joined[0] !== '/') return collapse(joined.split('/'), true).join('/') || '.';
  return isNormal(joined) && !joined.endsWith('/') ? joined : `/${collapse(joined.split('/'), false).join('/')}`;
}

/** @param {string} path */
function normalize(path) {
  validateString(path, 'path');
  if (isNormal(path)) return path || '.';
  const isRooted = path[0] === '/';
  const body = collapse(path.split('/'), !isRooted).join('/');
  if (isRooted && body === '') return '/';
  return `${isRooted ? '/' : ''}${body || '.'}${path.endsWith('/') ? '/' : ''}`;
}

/** @param {string} path */
function isAbsolute(path) {
  validateString(path, 'path');
  return path[0] === '/';
}

/** @param {...string} paths */
function join(...paths) {
  return normalize(joinNonEmpty(paths, '/'));
}

/** @param {string} from @param {string} to */
function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  if (from === to) return '';
  const source = collapse(resolve(from).split('/'), false);
  const target = collapse(resolve(to).split('/'), false);
  const common = shared.sharedLength(source, target);
  return source.slice(common).fill('..').concat(target.slice(common)).join('/');
}

/** @param {string} path */
function dirname(path) {
  validateString(path, 'path');
  const slash = path.lastIndexOf('/', trimmedLength(path, 1) - 1);
  if (slash <= 0) return slash === 0 ? '/' : '.';
  return slash === 1 && path[0] === '/' ? '//' : path.slice(0, slash);
}

/** @param {string} path @param {string} [suffix] */
function basename(path, suffix) {
  if (suffix !== undefined) validateString(suffix, 'suffix');
  validateString(path, 'path');
  return withoutSuffix(path, lastName(path, 0), suffix);
}

/** @param {string} path */
function extname(path) {
  validateString(path, 'path');
  return extensionOf(lastName(path, 0));
}

/** @param {string} path */
function parse(path) {
  validateString(path, 'path');
  return shared.splitPath(path, path, path[0] === '/' ? 1 : 0);
}

module.exports = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  /** @param {string} path */
  toNamespacedPath: (path) => path,
  dirname,
  basename,
  extname,
  /** @param {Partial<import('internal/path/shared').ParsedPath>} parts */
  format: (parts) => shared.formatPath('/', parts),
  parse,
  /** @param {string} path @param {string} pattern @returns {boolean} */
  matchesGlob: (path, pattern) => require('internal/path/glob').matchesGlob(path, pattern, 'linux'),
  sep: '/',
  delimiter: ':',
  win32: /** @type {unknown} */ (undefined),
  posix: /** @type {unknown} */ (undefined),
  /** @param {string} path */
  _makeLong: (path) => path,
};
Object.assign(module.exports, { posix: module.exports });
defineLazy(module.exports, 'win32', () => require('internal/path/win32'));
