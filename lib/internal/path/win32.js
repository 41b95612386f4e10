const shared = require('internal/path/shared');
const { validateString } = require('internal/validators');

const { collapse, extensionOf, lastName, trimmedLength, withoutSuffix } = shared;

const DRIVE = /^[a-z]:/i;
const SHARE = /^\/\/([^/]+)\/+([^/]+)/;
const RESERVED_DEVICE = /^(con|prn|aux|nul|(com|lpt)[1-9¹²³]):/i;

/** @param {string} path */
const slashed = (path) => path.replaceAll('\\', '/');

/** @param {string} path @param {boolean} mayClimb */
const tidy = (path, mayClimb) => collapse(slashed(path).split('/'), mayClimb).join('\\');

/**
 * The drive, share or namespace that a path starts with, and what follows it.
 * @param {string} path
 */
function splitDevice(path) {
  const share = SHARE.exec(slashed(path));
  if (share !== null) {
    const [whole, server, name] = share;
    const isNamespace = server === '.' || server === '?';
    const device = isNamespace ? `\\\\${server}` : `\\\\${server}\\${name}`;
    return { device, rest: path.slice(isNamespace ? 4 : whole.length), isRooted: true };
  }
  const device = DRIVE.test(path) ? path.slice(0, 2) : '';
  const rest = path.slice(device.length);
  return { device, rest, isRooted: rest[0] === '/' || rest[0] === '\\' };
}

/** @param {string} path with forward slashes only */
function rootLength(path) {
  const length = SHARE.exec(path)?.[0].length ?? (DRIVE.test(path) ? 2 : 0);
  return path[length] === '/' ? length + 1 : length;
}

/** Windows keeps a working folder for each drive. @param {string} drive */
function cwdOn(drive) {
  const cwd = process.env[`=${drive}`] || process.cwd();
  return cwd[2] === '\\' && cwd.slice(0, 2).toLowerCase() !== drive.toLowerCase() ? `${drive}\\` : cwd;
}

/** @param {...string} paths */
function resolve(...paths) {
  let device = '';
  let tail = '';
  let isRooted = false;
  for (let index = paths.length - 1; index >= -1 && !(isRooted && device); index--) {
    const path = index >= 0 ? paths[index] : device ? cwdOn(device) : process.cwd();
    validateString(path, `paths[${index}]`);
    const part = splitDevice(path);
    if (device && part.device && part.device.toLowerCase() !== device.toLowerCase()) continue;
    device ||= part.device;
    if (isRooted) continue;
    tail = `${part.rest}\\${tail}`;
    isRooted = part.isRooted;
  }
  return `${device}${isRooted ? '\\' : ''}${tidy(tail, !isRooted)}` || '.';
}

/** @param {string} path */
function normalize(path) {
  validateString(path, 'path');
  const reserved = RESERVED_DEVICE.exec(path)?.[0];
  const { device, rest, isRooted } = reserved
    ? { device: reserved, rest: path.slice(reserved.length), isRooted: false }
    : splitDevice(path);
  let tail = tidy(rest, !isRooted) || (isRooted ? '' : '.');
  if (tail !== '' && /[\\/]$/.test(path)) tail += '\\';
  // A relative path must not come out looking like a drive or a device.
  const isAmbiguous = !isRooted && !device && (DRIVE.test(tail) || /:([\\/]|$)/.test(path));
  return `${reserved || isAmbiguous ? '.\\' : ''}${device}${isRooted ? '\\' : ''}${tail}`;
}

/** @param {string} path */
function isAbsolute(path) {
  validateString(path, 'path');
  return /^([a-z]:)?[\\/]/i.test(path);
}

/** @param {...string} paths */
function join(...paths) {
  const joined = shared.joinNonEmpty(paths, '\\');
  // Only a first part that names a server by itself makes the result a share.
  const isShare = /^[\\/]{2}[^\\/]/.test(paths.find((path) => path !== '') ?? '');
  const path = isShare ? joined : joined.replace(/^[\\/]{2,}/, '\\');
  const namesDevice = path.split('\\').some((part) => RESERVED_DEVICE.test(part));
  return namesDevice ? path.replaceAll('/', '\\') : normalize(path);
}

/** @param {string} from @param {string} to */
function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  const namesIn = (/** @type {string} */ path) => collapse(path.split('\\'), false);
  const destination = resolve(to);
  const source = namesIn(resolve(from).toLowerCase());
  const common = shared.sharedLength(source, namesIn(destination.toLowerCase()));
  if (common === 0 && source.length > 0 && destination !== '\\') return destination;
  return source.slice(common).fill('..').concat(namesIn(destination).slice(common)).join('\\');
}

/** @param {unknown} path */
function toNamespacedPath(path) {
  if (typeof path !== 'string' || path === '') return path;
  const resolved = resolve(path);
  if (resolved.length <= 2) return path;
  if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`;
  return /^[a-z]:\\/i.test(resolved) ? `\\\\?\\${resolved}` : resolved;
}

/** @param {string} path */
function dirname(path) {
  validateString(path, 'path');
  const forward = slashed(path);
  const root = rootLength(forward);
  const slash = forward.lastIndexOf('/', trimmedLength(forward, root) - 1);
  return path.slice(0, Math.max(slash, root)) || '.';
}

/** @param {string} path */
function nameOf(path) {
  validateString(path, 'path');
  return lastName(slashed(path), DRIVE.test(path) ? 2 : 0);
}

/** @param {string} path @param {string} [suffix] */
function basename(path, suffix) {
  if (suffix !== undefined) validateString(suffix, 'suffix');
  return withoutSuffix(path, nameOf(path), suffix);
}

/** @param {string} path */
function parse(path) {
  validateString(path, 'path');
  const forward = slashed(path);
  return shared.splitPath(path, forward, rootLength(forward));
}

module.exports = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  dirname,
  basename,
  /** @param {string} path */
  extname: (path) => extensionOf(nameOf(path)),
  /** @param {Partial<import('internal/path/shared').ParsedPath>} parts */
  format: (parts) => shared.formatPath('\\', parts),
  parse,
  /** @param {string} path @param {string} pattern @returns {boolean} */
  matchesGlob: (path, pattern) => require('internal/path/glob').matchesGlob(path, pattern, 'win32'),
  sep: '\\',
  delimiter: ';',
  win32: /** @type {unknown} */ (undefined),
  posix: require('path'),
  _makeLong: toNamespacedPath,
};
Object.assign(module.exports, { win32: module.exports });
