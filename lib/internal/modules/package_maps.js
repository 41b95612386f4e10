// The `exports` and `imports` of a package.json, for both loaders.

const { getFlag } = require('internal/process/start');
const files = require('internal/modules/files');

/**
 * @typedef {import('internal/modules/files').Package} Package
 * @typedef {object} Importer
 * @property {string[]} conditions
 * @property {string} [from] the importing file, for messages
 * @typedef {{ pkg: Package, field: 'exports' | 'imports', key: string, star: string | undefined, importer: Importer }} Match
 *
 * A result is a built-in's `node:` name, or an absolute path whose `%`, `?` and `#` mean what they do in a URL.
 */

const MAIN_EXTENSIONS = ['.js', '.json', '.node'];

/** @param {ErrorConstructor} Base @param {string} code @param {string} message */
const failure = (Base, code, message) => require('internal/errors').codedError(Base, code, message);

/** @param {Importer} importer */
const importedFrom = ({ from }) => (from ? ` imported from ${from}` : '');

/** @param {'import' | 'require'} kind @returns {string[]} */
const conditionsFor = (kind) => ['node', kind, 'module-sync', 'node-addons', ...(getFlag('conditions') ?? [])];

/** @param {string} path */
const escapePath = (path) =>
  /[%?#\\\t\n\r]/.test(path) ? files.withSlashes(path).replace(/[%?#\\\t\n\r]/g, encodeURIComponent) : path;

/** @param {string} specifier @param {string} reason @param {Importer} importer */
const invalidSpecifier = (specifier, reason, importer) =>
  failure(
    TypeError,
    'ERR_INVALID_MODULE_SPECIFIER',
    `Invalid module "${specifier}" ${reason}${importedFrom(importer)}`,
  );

/**
 * The file that a result names.
 * @param {string} result
 * @param {Importer} importer
 * @param {string} [scheme] for messages
 */
function unescapePath(result, importer, scheme = '') {
  if (!/[%?#]/.test(result)) return result;
  const path = result.replace(/[?#].*/s, '');
  if (/%2f|%5c/i.test(path))
    throw invalidSpecifier(scheme + path, 'must not include encoded "/" or "\\" characters', importer);
  return decodeURIComponent(path);
}

/** Whether a path could leave its package or reach into another. @param {string} path */
function hasForbiddenSegment(path) {
  const plain = path.includes('%') ? path.replace(/%[2-7][\da-f]/gi, decodeURIComponent) : path;
  return /(^|[\\/])(\.\.?|node_modules)([\\/]|$)/i.test(plain.replace(/[\t\n\r]/g, ''));
}

/** @param {Package} pkg @param {Importer} importer @param {string} reason */
function invalidConfig(pkg, { from }, reason) {
  const message = `Invalid package config ${pkg.path}${from ? ` while importing ${require('internal/modules/urls').toUrl(from)}` : ''}. ${reason}`;
  return failure(Error, 'ERR_INVALID_PACKAGE_CONFIG', message);
}

/** @param {unknown} target @param {Match} match */
function invalidTarget(target, { pkg, field, key, importer }) {
  const shown = JSON.stringify(`${target}`);
  const subject = key === '.' ? `main target ${shown} defined` : `target ${shown} defined for '${key}'`;
  const lacksDot = field === 'exports' && target !== '' && !`${target}`.startsWith('./');
  const place = `in the package config ${pkg.path}${importedFrom(importer)}`;
  const message = `Invalid "${field}" ${subject} ${place}${lacksDot ? '; targets must start with "./"' : ''}`;
  return failure(Error, 'ERR_INVALID_PACKAGE_TARGET', message);
}

/** @param {string} target @param {Match} match @returns {string} */
function followString(target, match) {
  const { pkg, field, key, star, importer } = match;
  const filled = star === undefined ? target : target.split('*').join(star);
  if (!target.startsWith('./')) {
    if (field === 'exports' || /^(\.\.\/|\/|[a-z][a-z\d+.-]*:)/i.test(target)) throw invalidTarget(target, match);
    return resolvePackage(filled, pkg.path, { conditions: importer.conditions, from: pkg.path });
  }
  if (hasForbiddenSegment(target.slice(2))) throw invalidTarget(target, match);
  if (star !== undefined && hasForbiddenSegment(star)) {
    const reason = `request is not a valid match in pattern "${key}" for the "${field}" resolution of ${pkg.path}`;
    throw invalidSpecifier(key.split('*').join(star), reason, importer);
  }
  return files.childOf(escapePath(pkg.folder), filled.slice(2).replaceAll('\\', '/'));
}

/** The first of several targets that is valid and applies. @param {unknown[]} targets @param {Match} match */
function followFallbacks(targets, match) {
  /** @type {Error | null | undefined} */
  let lastMiss = targets.length === 0 ? null : undefined;
  for (const target of targets) {
    try {
      const result = follow(target, match);
      if (typeof result === 'string') return result;
      if (result === null) lastMiss = null;
    } catch (error) {
      if (/** @type {Failure} */ (error).code !== 'ERR_INVALID_PACKAGE_TARGET') throw error;
      lastMiss = /** @type {Error} */ (error);
    }
  }
  if (lastMiss) throw lastMiss;
  return lastMiss;
}

/**
 * @param {unknown} target
 * @param {Match} match
 * @returns {string | null | undefined} null if the package forbids it, undefined if no condition applies
 */
function follow(target, match) {
  if (typeof target === 'string') return followString(target, match);
  if (target === null) return null;
  if (Array.isArray(target)) return followFallbacks(target, match);
  if (typeof target !== 'object') throw invalidTarget(target, match);
  for (const condition of Object.keys(target)) {
    if (`${+condition >>> 0}` === condition) {
      throw invalidConfig(match.pkg, match.importer, '"exports" cannot contain numeric property keys.');
    }
    if (condition !== 'default' && !match.importer.conditions.includes(condition)) continue;
    const result = follow(/** @type {Fields} */ (target)[condition], match);
    if (result !== undefined) return result;
  }
  return undefined;
}

/**
 * An exact key wins, then the pattern with the longest start, then the longest pattern.
 * @param {Package} pkg @param {Match['field']} field @param {Fields} map @param {string} request @param {Importer} importer
 */
function lookUp(pkg, field, map, request, importer) {
  if (Object.hasOwn(map, request) && !request.includes('*') && !request.endsWith('/')) {
    return follow(map[request], { pkg, field, key: request, star: undefined, importer });
  }
  let best = '';
  let bestAt = -1;
  for (const key of Object.keys(map)) {
    const at = key.indexOf('*');
    if (at === -1 || at < bestAt || (at === bestAt && key.length <= best.length)) continue;
    if (at !== key.lastIndexOf('*') || request.length < key.length) continue;
    if (!request.startsWith(key.slice(0, at)) || !request.endsWith(key.slice(at + 1))) continue;
    best = key;
    bestAt = at;
  }
  if (bestAt === -1) return undefined;
  const star = request.slice(bestAt, request.length - (best.length - bestAt - 1));
  return follow(map[best], { pkg, field, key: best, star, importer });
}

/** @type {WeakMap<Package, object>} */
const subpathMaps = new WeakMap();

/** `exports` in its long form, with a key for each subpath. @param {Package} pkg @param {Importer} importer */
function subpathMap(pkg, importer) {
  const declared = /** @type {object} */ (pkg.exports);
  if (typeof declared === 'string' || Array.isArray(declared)) return { '.': declared };
  const keys = Object.keys(declared);
  const subpaths = keys.filter((key) => key[0] === '.').length;
  if (subpaths === keys.length) return declared;
  if (subpaths === 0) return { '.': declared };
  const reason = `"exports" cannot contain some keys starting with '.' and some not. The exports object must either be an object of package subpath keys or an object of main entry condition name keys only.`;
  throw invalidConfig(pkg, importer, reason);
}

/** @param {Package} pkg @param {string} subpath @param {Importer} importer */
function resolveExports(pkg, subpath, importer) {
  if (!subpathMaps.has(pkg)) subpathMaps.set(pkg, subpathMap(pkg, importer));
  const result = lookUp(pkg, 'exports', /** @type {Fields} */ (subpathMaps.get(pkg)), subpath, importer);
  if (result) return result;
  const problem =
    subpath === '.' ? 'No "exports" main defined' : `Package subpath '${subpath}' is not defined by "exports"`;
  throw failure(Error, 'ERR_PACKAGE_PATH_NOT_EXPORTED', `${problem} in ${pkg.path}${importedFrom(importer)}`);
}

/** @param {string} specifier starts with `#` @param {string} file the importer's @param {Importer} importer */
function resolveImports(specifier, file, importer) {
  if (specifier === '#' || specifier.endsWith('/')) {
    throw invalidSpecifier(specifier, 'is not a valid internal imports specifier name', importer);
  }
  const pkg = files.packageScope(file);
  const result = pkg?.imports
    ? lookUp(pkg, 'imports', /** @type {Fields} */ (pkg.imports), specifier, importer)
    : undefined;
  if (result) return result;
  const place = `${pkg ? ` in package ${pkg.path}` : ''}${importedFrom(importer)}`;
  const message = `Package import specifier "${specifier}" is not defined${place}`;
  throw failure(TypeError, 'ERR_PACKAGE_IMPORT_NOT_DEFINED', message);
}

/**
 * A bare specifier by the rules of `import`, which the targets of `imports` follow too.
 * @param {string} specifier @param {string} file the importer's @param {Importer} importer
 */
function resolvePackage(specifier, file, importer) {
  if (require('internal/modules/builtins').builtinId(specifier) !== undefined) return `node:${specifier}`;
  const { name, subpath } = files.splitPackageName(specifier);
  if (/^\.|[%\\]|^@[^/]*$/.test(name)) throw invalidSpecifier(specifier, 'is not a valid package name', importer);
  const own = files.packageScope(file);
  if (own?.name === name && own.exports !== undefined) return resolveExports(own, subpath, importer);
  let missing = name;
  for (const container of files.nodeModulesFolders(files.parentOf(file))) {
    const folder = files.childOf(container, name);
    if (files.kindOf(folder) !== files.DIRECTORY) continue;
    const pkg = files.readPackage(folder);
    if (pkg?.exports !== undefined) return resolveExports(pkg, subpath, importer);
    if (subpath !== '.') return require('path').join(escapePath(folder), subpath);
    const entry = files.mainFile(pkg, MAIN_EXTENSIONS) ?? files.indexFile(folder, MAIN_EXTENSIONS);
    if (entry !== undefined) return escapePath(entry);
    missing = require('path').resolve(folder, pkg?.main ?? 'index.js');
    break;
  }
  throw failure(Error, 'ERR_MODULE_NOT_FOUND', `Cannot find package '${missing}'${importedFrom(importer)}`);
}

module.exports = {
  conditionsFor,
  resolveExports,
  resolveImports,
  resolvePackage,
  unescapePath,
};
