module.exports = {
  stripFile(/** @type {any[]} */ ..._args) {
    throw require('internal/errors').unsupported('TypeScript');
  },
};
