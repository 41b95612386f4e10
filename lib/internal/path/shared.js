// What POSIX and Windows paths have in common. It leans on the string methods, which run far faster than a loop.

const { validateObject, validateString } = require('internal/validators');

/** @typedef {{ root: string, dir: string, base: string, ext: string, name: string }} ParsedPath */

/**
 * Drops empty and `.` segments, and lets each `..` cancel the segment before it.
 * @param {string[]} segments
 * @param {boolean} mayClimb whether a `..` with nothing to cancel stays, as it does in a relative path
 */
function collapse(segments, mayClimb) {
  /** @type {string[]} */
  const kept = [];
  for (let index = 0; index < segments.length; index++) {
    const segment = segments[index];
    if (segment === '' || segment === '.') continue;
    if (segment !== '..') kept.push(segment);
    else if (kept.length > 0 && kept[kept.length - 1] !== '..') kept.pop();
    else if (mayClimb) kept.push(segment);
  }
  return kept;
}

/**
 * Where `path` would end without its trailing slashes.
 * @param {string} path
 * @param {number} floor
 */
function trimmedLength(path, floor) {
  let end = path.length;
  while (end > floor && path[end - 1] === '/') end--;
  return end;
}

/**
 * @param {string} path with forward slashes only
 * @param {number} floor how much of its start is no part of any name
 */
function lastName(path, floor) {
  const end = trimmedLength(path, floor);
  return path.slice(Math.max(floor, path.lastIndexOf('/', end - 1) + 1), end);
}

/** @param {string} name */
function extensionOf(name) {
  const dot = name.lastIndexOf('.');
  return dot <= 0 || name === '..' ? '' : name.slice(dot);
}

/** @param {string} path @param {string} name @param {string | undefined} suffix */
function withoutSuffix(path, name, suffix) {
  if (!suffix) return name;
  if (suffix === path) return '';
  return name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
}

/**
 * @param {string} path
 * @param {string} slashed the same, with forward slashes only
 * @param {number} rootLength
 * @returns {ParsedPath}
 */
function splitPath(path, slashed, rootLength) {
  const root = path.slice(0, rootLength);
  const base = lastName(slashed, rootLength);
  const start = trimmedLength(slashed, rootLength) - base.length;
  const ext = extensionOf(base);
  const dir = start > rootLength ? path.slice(0, start - 1) : root;
  return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
}

/** @param {string} separator @param {Partial<ParsedPath>} parts */
function formatPath(separator, parts) {
  validateObject(parts, 'pathObject');
  const dir = parts.dir || parts.root;
  const ext = parts.ext ? `${parts.ext[0] === '.' ? '' : '.'}${parts.ext}` : '';
  const base = parts.base || `${parts.name || ''}${ext}`;
  if (!dir) return base;
  return dir === parts.root ? `${dir}${base}` : `${dir}${separator}${base}`;
}

/** @param {string[]} paths @param {string} separator */
function joinNonEmpty(paths, separator) {
  let joined = '';
  for (let index = 0; index < paths.length; index++) {
    const path = paths[index];
    if (typeof path !== 'string') validateString(path, 'path');
    if (path !== '') joined = joined === '' ? path : joined + separator + path;
  }
  return joined;
}

/** @param {string[]} left @param {string[]} right */
function sharedLength(left, right) {
  let count = 0;
  while (count < left.length && left[count] === right[count]) count++;
  return count;
}

module.exports = {
  collapse,
  extensionOf,
  formatPath,
  joinNonEmpty,
  lastName,
  sharedLength,
  splitPath,
  trimmedLength,
  withoutSuffix,
};
