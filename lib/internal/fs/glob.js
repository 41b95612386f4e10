// `fs.glob`. minimatch turns a pattern into one matcher for each name; the walk is here.

const { invalidArgType } = require('internal/errors');
const { pathText, toPath } = require('internal/fs/arguments');
const { call } = require('internal/fs/plan');
const { Kind, kindOf, toDirent, toStats } = require('internal/fs/stats');
const { compileGlob } = require('internal/path/glob');
const { validateBoolean, validateObject, validateString, validateStringArray } = require('internal/validators');
const { basename, dirname, isAbsolute, join, resolve, sep } = require('path');
const { GLOBSTAR } = require('vendor/minimatch');

const binding = internalBinding('fs');

/** @typedef {import('internal/fs/plan').Steps} Steps */
/** @typedef {{ names: string[], kinds: number[] }} Listing */

/** What cannot be read holds no matches. @param {import('internal/fs/plan').Plan} plan @returns {Steps} */
function* orNothing(plan) {
  try {
    return yield plan;
  } catch (error) {
    if (/** @type {Failure} */ (error).syscall === undefined) throw error;
  }
}

/** Where a pattern starts, and how many of its parts say so. @param {unknown[]} parts */
function rootOf(parts) {
  const [first, second, server, share] = parts;
  if (parts.length > 1 && sep !== '/' && typeof first === 'string' && /^[a-z]:$/i.test(first))
    return { root: `${first}${sep}`, length: 1 };
  if (parts.length === 1 || first !== '') return { root: '.', length: 0 };
  const isShare = sep !== '/' && second === '' && typeof server === 'string' && typeof share === 'string';
  return isShare ? { root: join(`//${server}`, share), length: 4 } : { root: sep, length: 1 };
}

class Search {
  /** Each match with its kind. @type {Map<string, number>} */
  #found = new Map();
  /** @type {Map<string, Listing | undefined>} */
  #listings = new Map();
  #root;
  #withFileTypes;
  #followsLinks;
  /** @type {(path: string, kind: number, isUnderGlobstar: boolean) => boolean} */
  #excludes = () => false;

  /** @param {Fields} options */
  constructor({ cwd, exclude, followSymlinks = false, withFileTypes }) {
    this.#root = cwd === undefined ? '.' : pathText(toPath(cwd, 'options.cwd'));
    this.#withFileTypes = Boolean(withFileTypes);
    validateBoolean(followSymlinks, 'options.followSymlinks');
    this.#followsLinks = followSymlinks;
    if (Array.isArray(exclude)) {
      validateStringArray(exclude, 'options.exclude');
      const matchers = exclude.map((pattern) => compileGlob(resolve(this.#root, pattern)));
      this.#excludes = (path, kind) => {
        const absolute = resolve(this.#root, path) + (kind === Kind.directory ? '/' : '');
        return matchers.some((matcher) => matcher.match(absolute));
      };
    } else if (typeof exclude === 'function') {
      // Under `**`, Node asks about the bare name as well as the path.
      this.#excludes = (path, kind, isUnderGlobstar) =>
        withFileTypes
          ? exclude(this.#dirent(path, kind))
          : (isUnderGlobstar && exclude(basename(path))) || exclude(path);
    } else if (exclude !== undefined && exclude !== null)
      throw invalidArgType('options.exclude', ['string[]', 'function'], exclude);
  }

  /** @param {string} path */
  #locate(path) {
    return isAbsolute(path) ? path : join(this.#root, path);
  }

  /** @param {string} path @param {number} kind */
  #dirent(path, kind) {
    const located = this.#locate(path);
    return toDirent(basename(located), kind, dirname(located));
  }

  /** @param {string} path @param {boolean} follow @returns {import('internal/fs/plan').Steps<number | undefined>} */
  *#kindOf(path, follow) {
    const values = yield* orNothing(call(binding.statIfThere, [this.#locate(path), follow, false]));
    return values ? kindOf(toStats(/** @type {number[]} */ (values))) : undefined;
  }

  /** @param {string} path @returns {Generator<unknown, Listing | undefined, unknown>} */
  *#list(path) {
    if (!this.#listings.has(path))
      this.#listings.set(
        path,
        /** @type {Listing | undefined} */ (
          yield* orNothing(call(binding.readEntries, [this.#locate(path), false, 'scandir']))
        ),
      );
    return this.#listings.get(path);
  }

  /** Whether following a link would come back to a directory above it. @param {string} link @returns {Steps} */
  *#isCycle(link) {
    const target = yield* orNothing(call(binding.realpath, [this.#locate(link)]));
    for (let above = dirname(link); ; above = dirname(above)) {
      if (target === (yield* orNothing(call(binding.realpath, [this.#locate(above)])))) return true;
      if (above === dirname(above)) return false;
    }
  }

  /** @param {unknown[]} parts a string, a RegExp or GLOBSTAR for each name @returns {import('internal/fs/plan').Steps<void>} */
  *#walk(parts) {
    const { root, length } = rootOf(parts);
    /** @type {{ path: string, kind: number, index: number }[]} */
    const places = [{ path: root, kind: Kind.directory, index: length }];
    const seen = new Set();
    /** @param {string} path @param {number} kind @param {number} index */
    const reach = (path, kind, index) => {
      const key = `${index}:${path}`;
      if (!seen.has(key)) places.push({ path, kind, index });
      seen.add(key);
    };
    for (const { path, kind, index } of places) {
      const part = parts[index];
      if (part === undefined) {
        if (!this.#excludes(path, kind, false)) this.#found.set(path, kind);
      } else if (
        kind !== Kind.directory &&
        (kind !== Kind.link || (yield* this.#kindOf(path, true)) !== Kind.directory)
      ) {
      } else if (part === '' || part === '.') reach(path, kind, index + 1);
      else if (typeof part === 'string') {
        const next = join(path, part);
        const nextKind = /** @type {number | undefined} */ (yield* this.#kindOf(next, false));
        const isPassed = part === '..' || index + 1 === parts.length;
        if (nextKind !== undefined && (isPassed || !this.#excludes(next, nextKind, false)))
          reach(next, nextKind, index + 1);
      } else {
        if (part === GLOBSTAR) reach(path, kind, index + 1);
        const { names, kinds } = (yield* this.#list(path)) ?? { names: [], kinds: [] };
        const prefix = path === '.' ? '' : join(path, '/');
        const isLast = index + 1 === parts.length;
        for (let at = 0; at < names.length; at++) {
          const child = prefix + names[at];
          const childKind = kinds[at];
          if (!isLast && childKind !== Kind.directory && childKind !== Kind.link) continue;
          if (part !== GLOBSTAR) {
            if (
              /** @type {RegExp} */ (part).test(names[at]) &&
              !this.#excludes(child, childKind, parts[index - 1] === GLOBSTAR)
            )
              reach(child, childKind, index + 1);
          } else if (names[at][0] !== '.' && !this.#excludes(child, childKind, true)) {
            const isFollowed = childKind === Kind.link && this.#followsLinks && !(yield* this.#isCycle(child));
            if (childKind === Kind.directory || isFollowed) reach(child, childKind, index);
            // As in bash, `**` may end on a link to a directory unless it begins the pattern.
            if (isLast || (childKind === Kind.link && index > 0)) reach(child, childKind, index + 1);
          }
        }
      }
    }
  }

  /** @param {string[]} patterns @returns {Steps} */
  *run(patterns) {
    if ((yield* this.#kindOf('.', true)) !== Kind.directory && !patterns.some((pattern) => isAbsolute(pattern)))
      return [];
    for (const pattern of patterns) for (const parts of compileGlob(pattern).set) yield* this.#walk(parts);
    return Array.from(this.#found, ([path, kind]) => (this.#withFileTypes ? this.#dirent(path, kind) : path));
  }
}

/** @param {unknown} pattern @param {unknown} options */
function glob(pattern, options = {}) {
  validateObject(options, 'options');
  const search = new Search(options);
  if (typeof pattern === 'object') validateStringArray(pattern, 'patterns');
  else validateString(pattern, 'patterns');
  return search.run([pattern].flat());
}

module.exports = { glob };
