// What `import()` does in code compiled by `vm`. The answer rides along in the name that the engine knows the code by.

const { codedError, invalidArgType } = require('internal/errors');

const USE_MAIN_CONTEXT_DEFAULT_LOADER = Symbol('vm_dynamic_import_main_context_default');

/** @param {unknown} importModuleDynamically the option */
function importTag(importModuleDynamically) {
  if (importModuleDynamically === undefined) return 'vm';
  if (importModuleDynamically === USE_MAIN_CONTEXT_DEFAULT_LOADER) return 'vm-loader';
  if (typeof importModuleDynamically === 'function') return 'vm-callback';
  throw invalidArgType('options.importModuleDynamically', 'function', importModuleDynamically);
}

/** @param {string} tag */
function checkImportAllowed(tag) {
  if (tag === 'vm') {
    throw codedError(
      TypeError,
      'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING',
      'A dynamic import callback was not specified.',
    );
  }
  if (tag === 'vm-callback') {
    const message = 'A dynamic import callback was invoked without --experimental-vm-modules';
    throw codedError(TypeError, 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG', message);
  }
}

module.exports = { USE_MAIN_CONTEXT_DEFAULT_LOADER, checkImportAllowed, importTag };
