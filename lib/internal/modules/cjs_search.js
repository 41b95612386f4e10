// How `require` finds a file. `cjs.js` exposes these steps as the methods of `Module` that tools replace.

const path = require('path');
const files = require('internal/modules/files');

const { DIRECTORY, FILE, canonicalPath, kindOf } = files;
const maps = () => require('internal/modules/package_maps');

/** @param {string} message @param {object} fields */
const notFound = (message, fields) => Object.assign(new Error(message), { code: 'MODULE_NOT_FOUND' }, fields);

/** @param {string[] | undefined} conditions @param {string} [from] */
const importerWith = (conditions, from) => ({ conditions: conditions ?? maps().conditionsFor('require'), from });

/**
 * What a package maps a request to must exist just as it is written.
 * @param {string} result
 * @param {import('internal/modules/files').Package} pkg
 */
function mappedFile(result, pkg) {
  if (result.startsWith('node:')) return result;
  const filename = path.normalize(maps().unescapePath(result, { conditions: [] }, 'file://'));
  if (kindOf(filename) === FILE) return canonicalPath(filename);
  throw notFound(`Cannot find module '${filename}'`, { path: pkg.path });
}

/**
 * A request for one of the `imports` of the requirer's own package, or for that package by name.
 * @param {string} request
 * @param {string} from
 * @param {string[]} [conditions]
 */
function findInOwnPackage(request, from, conditions) {
  const pkg = files.packageScope(path.resolve(from));
  if (request[0] === '#' && pkg?.imports !== undefined) {
    try {
      return mappedFile(maps().resolveImports(request, pkg.path, importerWith(conditions, from)), pkg);
    } catch (error) {
      throw /** @type {Failure} */ (error).code === 'ERR_MODULE_NOT_FOUND'
        ? notFound(`Cannot find module '${request}'`, {})
        : error;
    }
  }
  if (pkg?.exports === undefined) return undefined;
  const { name, subpath } = files.splitPackageName(request);
  if (name !== pkg.name) return undefined;
  return mappedFile(maps().resolveExports(pkg, subpath, importerWith(conditions, from)), pkg);
}

/** @param {string} folder @param {string[]} extensions @param {string} request */
function findInFolder(folder, extensions, request) {
  const pkg = files.readPackage(folder);
  const main = files.mainFile(pkg, extensions);
  if (main !== undefined) return main;
  const index = files.indexFile(folder, extensions);
  if (!pkg?.main) return index;
  if (index !== undefined) {
    const warning = `Invalid 'main' field in '${pkg.path}' of '${pkg.main}'. Please either fix that or report it to the module author`;
    process.emitWarning(warning, 'DeprecationWarning', 'DEP0128');
    return index;
  }
  const message = `Cannot find module '${path.resolve(folder, pkg.main)}'. Please verify that the package.json has a valid "main" entry`;
  throw notFound(message, { path: pkg.path, requestPath: request });
}

/**
 * @param {string} request
 * @param {string[]} folders
 * @param {string[]} extensions
 * @param {boolean} [isMain]
 * @param {string[]} [conditions]
 */
function findFile(request, folders, extensions, isMain, conditions) {
  const isBare = !files.isAbsolute(request) && !files.isRelative(request);
  const lastName = files.lastName(request);
  const namesFolder = lastName === '' || lastName === '.' || lastName === '..';
  for (let index = 0; index < folders.length; index++) {
    const folder = folders[index];
    if (isBare) {
      if (folder !== '' && kindOf(folder) !== DIRECTORY) continue;
      const { name, subpath } = files.splitPackageName(request);
      const pkg = files.readPackage(path.resolve(folder, name));
      if (pkg?.exports !== undefined) {
        return mappedFile(maps().resolveExports(pkg, subpath, importerWith(conditions)), pkg);
      }
    }
    const base = path.resolve(folder, request);
    const kind = kindOf(base);
    let found;
    if (!namesFolder) found = kind === FILE ? base : files.firstFile(base, extensions);
    if (kind === DIRECTORY) found ??= findInFolder(base, extensions, request);
    if (found !== undefined) return canonicalPath(found, isMain);
  }
  return undefined;
}

/** The folders that are searched after every `node_modules`. */
function globalFolders() {
  const { NODE_PATH = '' } = process.env;
  const home = process.env[path.sep === '/' ? 'HOME' : 'USERPROFILE'];
  const folders = NODE_PATH.split(path.delimiter).filter(Boolean);
  if (home) folders.push(path.resolve(home, '.node_modules'), path.resolve(home, '.node_libraries'));
  return folders;
}

module.exports = { findFile, findInOwnPackage, globalFolders, notFound };
