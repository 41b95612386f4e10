const { mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { registerHooks } = require('node:module');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { createContext, runInContext } = require('node:vm');

const folder = mkdtempSync(join(tmpdir(), 'hooks-'));
const load = (name, text) => {
  writeFileSync(join(folder, name), text);
  try {
    return require(join(folder, name));
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
};
console.log(load('marked.js', '\ufeff#!/usr/bin/env node\nmodule.exports = 1;'));

const original = require.extensions['.js'];
require.extensions['.js'] = (mod, filename) => {
  const compile = mod._compile;
  mod._compile = (source, ...rest) => compile.call(mod, source.replace('plain', 'handled'), ...rest);
  original(mod, filename);
};
require.extensions['.txt'] = (mod) => {
  mod.exports = 'text';
};
registerHooks({
  load(url, context, next) {
    const loaded = next(url, context);
    return { ...loaded, source: `${loaded.source}`.replace('first', 'hooked') };
  },
});
console.log(load('a.js', 'module.exports = "first plain"'), load('b.txt', ''), load('c.json', '["first"]'));
rmSync(folder, { recursive: true });

const context = createContext();
console.log(
  runInContext('[Intl, Atomics, DisposableStack, SuppressedError, console].map((each) => typeof each).join()', context),
);
console.log(runInContext('Object.keys(globalThis).length', context), context);
