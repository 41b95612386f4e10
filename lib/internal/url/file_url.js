// Between paths and `file:` URLs. Every `fs` call comes here, so nothing else loads until a URL does turn up.

const errors = () => require('internal/errors');
/** @param {string} href */
const newUrl = (href) => new (require('internal/url/url').URL)(href);

/** What the URL parser would drop, take for syntax, or leave unescaped where Node escapes it. */
const UNSAFE_IN_PATH = /[\0- "#%<>?[\\\]^`{|}~]/g;

/**
 * Whether `value` is a URL of any implementation, as opposed to what `url.parse` returns.
 * @param {unknown} value
 */
const isURL = (value) =>
  typeof value === 'object' &&
  Boolean(/** @type {Options} */ (value)?.href && /** @type {Fields} */ (value).protocol) &&
  /** @type {Fields} */ (value).auth === undefined &&
  /** @type {Fields} */ (value).path === undefined;

/** @param {{ windows?: boolean } | null} [options] */
const isForWindows = (options) => options?.windows ?? process.platform === 'win32';

/** @param {string} reason @param {unknown} input */
const invalidPath = (reason, input) =>
  errors().codedError(TypeError, 'ERR_INVALID_FILE_URL_PATH', `File URL path ${reason}`, { input });

/** @param {unknown} input @param {boolean} windows @returns {UrlFields} */
function checkedFileUrl(input, windows) {
  if (typeof input !== 'string' && !isURL(input)) throw errors().invalidArgType('path', ['string', 'URL'], input);
  const url = typeof input === 'string' ? newUrl(input) : /** @type {UrlFields} */ (input);
  if (url.protocol !== 'file:') {
    throw errors().codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  }
  if (!windows && url.hostname !== '') {
    const message = `File URL host must be "localhost" or empty on ${process.platform}`;
    throw errors().codedError(TypeError, 'ERR_INVALID_FILE_URL_HOST', message);
  }
  return url;
}

/** @param {UrlFields} url @param {string} path the URL's, decoded */
function toWindowsPath(url, path) {
  const backslashed = path.replaceAll('/', '\\');
  if (url.hostname !== '') return `\\\\${internalBinding('url').domainToUnicode(url.hostname)}${backslashed}`;
  if (!/^\/[a-z]:/i.test(path)) throw invalidPath('must be absolute', url);
  return backslashed.slice(1);
}

/** @param {unknown} input @param {{ windows?: boolean } | null} [options] @returns {string} */
function fileURLToPath(input, options = undefined) {
  const windows = isForWindows(options);
  const url = checkedFileUrl(input, windows);
  let path = url.pathname;
  if (path.includes('%')) {
    if ((windows ? /%2f|%5c/i : /%2f/i).test(path)) {
      throw invalidPath(`must not include encoded ${windows ? '\\ or /' : '/'} characters`, url);
    }
    path = decodeURIComponent(path);
  }
  return windows ? toWindowsPath(url, path) : path;
}

/** @param {unknown} input @param {{ windows?: boolean } | null} [options] */
function fileURLToPathBuffer(input, options = undefined) {
  const windows = isForWindows(options);
  const url = checkedFileUrl(input, windows);
  return require('querystring').unescapeBuffer(windows ? toWindowsPath(url, url.pathname) : url.pathname);
}

/** @param {string} path */
const escapePath = (path) =>
  path.replace(
    UNSAFE_IN_PATH,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );

/** @param {string} path such as `\\server\share` or `\\?\UNC\server\share` */
function uncToFileUrl(path) {
  const [host, ...segments] = path.replace(/^\\\\(\?\\UNC\\)?/, '').split('\\');
  if (segments.length === 0) throw errors().invalidArgValue('path', path, 'Missing UNC resource path');
  if (host === '') throw errors().invalidArgValue('path', path, 'Empty UNC servername');
  return newUrl(`file://${host === '?' ? '' : host}/${escapePath(segments.join('/'))}`);
}

/** @param {string} path @param {{ windows?: boolean } | null} [options] */
function pathToFileURL(path, options = undefined) {
  if (typeof path !== 'string') throw errors().invalidArgType('path', 'string', path);
  const windows = isForWindows(options);
  if (windows && path.startsWith('\\\\')) return uncToFileUrl(path);
  const paths = require('path');
  let resolved = windows
    ? /** @type {typeof paths} */ (paths.win32).resolve(path).replaceAll('\\', '/')
    : /** @type {typeof paths} */ (paths.posix).resolve(path);
  if ((path.endsWith('/') || (windows && path.endsWith('\\'))) && !resolved.endsWith('/')) resolved += '/';
  return newUrl(`file://${resolved[0] === '/' ? '' : '/'}${escapePath(resolved)}`);
}

/** @param {unknown} value */
const toPathIfFileURL = (value) => (isURL(value) ? fileURLToPath(value) : value);

module.exports = { fileURLToPath, fileURLToPathBuffer, pathToFileURL, toPathIfFileURL };
