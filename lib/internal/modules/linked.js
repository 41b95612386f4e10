// The embedder's own modules. They answer `require`, `import` and `process._linkedBinding`, ahead of any file.

/** @type {Map<string, unknown>} */
const linked = new Map();

/** A start from a snapshot may give a name again. @param {string} name @param {unknown} moduleExports */
function registerLinked(name, moduleExports) {
  if (linked.has(name) && require('internal/bootstrap/loaders').isLoaded('internal/modules/esm/loader'))
    require('internal/modules/esm/loader').forgetLinked(name);
  linked.set(name, moduleExports);
}

/** @param {string} name */
function linkedBinding(name) {
  if (linked.has(name)) return linked.get(name);
  throw require('internal/errors').codedError(Error, 'ERR_INVALID_MODULE', `No such binding: ${name}`);
}

module.exports = { linked, linkedBinding, registerLinked };
