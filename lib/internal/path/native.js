// Paths as the platform writes them, for the module loaders, which ask too often for `path`'s checks.

const path = require('path');

let isWindows = false;

/** @param {string} name */
const isAbsolute = (name) => name[0] === '/' || (isWindows && path.isAbsolute(name));

/** @param {string} name */
const withSlashes = (name) => (isWindows ? name.replaceAll('\\', '/') : name);

/** @param {string} name */
const lastName = (name) => name.slice(withSlashes(name).lastIndexOf('/') + 1);

/** A root is its own parent. @param {string} name absolute and normal */
const parentOf = (name) =>
  isWindows
    ? path.resolve(lastName(name) === '' ? name : path.dirname(name))
    : name.slice(0, name.lastIndexOf('/')) || '/';

/** @param {string} folder @param {string} name */
const childOf = (folder, name) =>
  isWindows ? path.join(folder, name) : folder === '/' ? `/${name}` : `${folder}/${name}`;

module.exports = {
  childOf,
  isAbsolute,
  isWindows: () => isWindows,
  lastName,
  parentOf,
  useWindows() {
    isWindows = true;
  },
  withSlashes,
};
