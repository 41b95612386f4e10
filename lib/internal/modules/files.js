// What both loaders ask of the file system, and remember about it.

const { childOf, isAbsolute, lastName, parentOf, withSlashes } = require('internal/path/native');
const { getFlag, onStart } = require('internal/process/start');

const fs = internalBinding('fs');

const FILE = 0;
const DIRECTORY = 1;

/**
 * @typedef {object} Package
 * @property {string} path of its package.json
 * @property {string} folder
 * @property {string | undefined} name
 * @property {string | undefined} main
 * @property {'commonjs' | 'module' | undefined} type
 * @property {unknown} exports undefined if it has none
 * @property {unknown} imports
 */

/** @type {Map<string, Package>} */
const packages = new Map();
/** @type {Map<string, Package | undefined>} */
const scopes = new Map();
/** @type {Map<string, string>} */
const realPaths = new Map();

onStart(() => {
  packages.clear();
  scopes.clear();
  realPaths.clear();
});

const { kindOf } = fs;

/** A file that may not be read looks like one that is missing. This throws the refusal, if that was the cause. @param {string} path */
function checkAccess(path) {
  try {
    fs.statIfThere(path, true, false);
  } catch (error) {
    if (/** @type {Failure} */ (error).code === 'ERR_ACCESS_DENIED') throw error;
  }
}

/** @type {((path: string) => void) | undefined} */
let onRead;

/** @param {(path: string) => void} observer */
function observeReads(observer) {
  onRead = observer;
}

/** @param {string} path */
function readText(path) {
  onRead?.(path);
  return fs.readText(path);
}

/** @param {string} text */
const stripBom = (text) => (text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);

/**
 * The name by which a module is known, so that every link to it gives the same instance.
 * @param {string} path
 * @param {boolean} [isMain]
 */
function canonicalPath(path, isMain) {
  if (getFlag(isMain ? 'preserve-symlinks-main' : 'preserve-symlinks')) return path;
  let real = realPaths.get(path);
  if (real === undefined) {
    real = /** @type {string} */ (fs.realpath(path));
    realPaths.set(path, real);
  }
  return real;
}

/** @param {string} path */
function parsePackage(path) {
  const text = stripBom(fs.readText(path));
  try {
    const fields = JSON.parse(text);
    if (typeof fields === 'object' && fields !== null && !Array.isArray(fields))
      return Object.setPrototypeOf(fields, null);
  } catch {
    // Reported below, as for any other content that is not an object.
  }
  throw require('internal/errors').codedError(Error, 'ERR_INVALID_PACKAGE_CONFIG', `Invalid package config ${path}.`);
}

/** @param {string} folder @returns {Package | undefined} */
function readPackage(folder) {
  const known = packages.get(folder);
  if (known !== undefined) return known;
  const path = childOf(folder, 'package.json');
  if (kindOf(path) !== FILE) return undefined;
  const fields = parsePackage(path);
  const found = {
    path,
    folder,
    name: typeof fields.name === 'string' ? fields.name : undefined,
    main: typeof fields.main === 'string' ? fields.main : undefined,
    type: fields.type === 'module' || fields.type === 'commonjs' ? fields.type : undefined,
    exports: fields.exports ?? undefined,
    imports: fields.imports ?? undefined,
  };
  packages.set(folder, found);
  return found;
}

/**
 * The package that a file or folder lies in.
 * @param {string} path
 * @returns {Package | undefined}
 */
function packageScope(path) {
  const folder = parentOf(path);
  if (folder === path || lastName(folder) === 'node_modules') return undefined;
  if (!scopes.has(folder)) scopes.set(folder, readPackage(folder) ?? packageScope(folder));
  return scopes.get(folder);
}

/**
 * Where packages are looked for from `folder`, nearest first.
 * @param {string} folder absolute and normal
 */
function nodeModulesFolders(folder) {
  const folders = [];
  for (let current = folder, last = ''; current !== last; last = current, current = parentOf(current)) {
    if (lastName(current) !== 'node_modules') folders.push(childOf(current, 'node_modules'));
  }
  return folders;
}

/**
 * `path` with the first of `endings` that makes it the name of a file.
 * @param {string} path
 * @param {string[]} endings
 */
function firstFile(path, endings) {
  for (let index = 0; index < endings.length; index++) {
    if (kindOf(path + endings[index]) === FILE) return path + endings[index];
  }
  return undefined;
}

/** @param {string} folder @param {string[]} extensions */
const indexFile = (folder, extensions) => firstFile(childOf(folder, 'index'), extensions);

/** The file that a package's `main` leads to. @param {Package | undefined} pkg @param {string[]} extensions */
function mainFile(pkg, extensions) {
  if (!pkg?.main) return undefined;
  const path = require('path').resolve(pkg.folder, pkg.main);
  return firstFile(path, ['', ...extensions]) ?? indexFile(path, extensions);
}

/**
 * Splits a bare specifier into the package's name and a subpath that starts with a dot.
 * @param {string} specifier
 */
function splitPackageName(specifier) {
  const slash = specifier.indexOf('/', specifier[0] === '@' ? specifier.indexOf('/') + 1 : 0);
  const name = slash === -1 ? specifier : specifier.slice(0, slash);
  return { name, subpath: `.${specifier.slice(name.length)}` };
}

/** @param {string} specifier */
const isRelative = (specifier) =>
  specifier[0] === '.' && (specifier[1] === '/' || /^\.\.?(\/|$)/.test(withSlashes(specifier)));

/** @param {string} text @param {string} filename */
function parseJsonModule(text, filename) {
  try {
    return JSON.parse(stripBom(text));
  } catch (error) {
    /** @type {Failure} */ (error).message = `${filename}: ${/** @type {Failure} */ (error).message}`;
    throw error;
  }
}

module.exports = {
  DIRECTORY,
  FILE,
  canonicalPath,
  checkAccess,
  childOf,
  firstFile,
  indexFile,
  isAbsolute,
  isRelative,
  kindOf,
  lastName,
  mainFile,
  nodeModulesFolders,
  packageScope,
  parentOf,
  parseJsonModule,
  readPackage,
  observeReads,
  readText,
  splitPackageName,
  stripBom,
  withSlashes,
};
