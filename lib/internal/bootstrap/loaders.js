// How minirt starts, in the same steps as Node:
//
//   1. The host registers its bindings (`builtins/`) and creates an engine, a context and an Environment.
//   2. `primordials.js` puts the language's built-ins out of reach of scripts.
//   3. This file makes the two loaders that the rest of `lib` stands on: `internalBinding` for the host's bindings,
//      and `require` for the modules of `lib`.
//   4. `node.js` uses them to build `process` and the globals. The build stores the heap as it is at that point, and
//      a normal start restores that image instead of taking steps 2 to 4.
//   5. A module of `internal/main` runs the user's program. The event loop, `beforeExit` and `exit` follow.

const { finishModule, loadModule, manifest } = openBinding('loader');

/** Every module of `lib` is given this object. `node.js` fills it in. */
const processObject = {};

/** The order in which things loaded, as `process.moduleLoadList` shows it. @type {string[]} */
const loadList = [];

/** @type {Map<string, unknown>} */
const bindings = new Map();

/**
 * A binding is set up for this guest the first time it is asked for.
 * @param {Parameters<typeof openBinding>[0]} name
 */
function getBinding(name) {
  if (!bindings.has(name)) {
    bindings.set(name, openBinding(name));
    loadList.push(`Internal Binding ${name}`);
  }
  return bindings.get(name);
}

/** @type {Map<string, { exports: unknown }>} */
const modules = new Map();

/**
 * The `require` of `lib`. A module is cached before it runs, so a cycle sees its unfinished exports.
 * @param {string} id
 */
function requireBuiltin(id) {
  const cached = modules.get(id);
  if (cached !== undefined) return cached.exports;
  const record = { exports: {} };
  const wrapper = loadModule(id);
  modules.set(id, record);
  try {
    wrapper(record.exports, requireBuiltin, record, getBinding, processObject);
  } catch (error) {
    modules.delete(id);
    throw error;
  } finally {
    finishModule();
  }
  loadList.push(`NativeModule ${id}`);
  return record.exports;
}

/** What a script may require. The rest of `lib` is out of its reach. */
const publicIds = new Set(manifest().ids.filter((id) => !id.startsWith('internal/') && !id.startsWith('vendor/')));

// The host calls what this file exports. It is also what `require('internal/bootstrap/loaders')` gives.
module.exports = Object.assign(requireBuiltin, {
  publicIds,
  loadList,
  protectRealm,
  /** @param {string} id */
  isLoaded: (id) => modules.has(id),
});
modules.set('internal/bootstrap/loaders', { exports: requireBuiltin });
