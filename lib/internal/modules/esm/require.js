module.exports = {
  requireEsm(/** @type {any[]} */ ...args) {
    throw args[3] ?? require('internal/errors').unsupported('ES modules');
  },
};
