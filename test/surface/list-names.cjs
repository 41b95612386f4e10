// Prints the names of a Node's API, one owner to a line. To record them again, with Node 24:
//   node test/surface/list-names.cjs > test/surface/node-names.txt
const OF_ANY_FUNCTION = ['arguments', 'caller', 'constructor', 'length', 'name', 'prototype'];
/** These hold the state of one run. */
const UNSTABLE = /^(config|env|mainModule|stderr|stdin|stdout|globalAgent)$/;
const seen = new Set();

function read(owner, key) {
  try {
    return owner[key];
  } catch {}
}

function list(path, owner) {
  if (Object(owner) !== owner || Array.isArray(owner) || seen.has(owner)) return [];
  seen.add(owner);
  const isPrototype = path.at(-1) === 'prototype';
  const keys = path.at(-1) === 'constants' ? Object.keys(owner) : Object.getOwnPropertyNames(owner);
  const names = keys.filter((key) => /^[a-z][\w$]*$/i.test(key) && !OF_ANY_FUNCTION.includes(key));
  const symbols = Object.getOwnPropertySymbols(owner).map(({ description }) => description);
  const members = [...names, ...symbols.filter((name) => /^Symbol\.(async)?(iterator|dispose)$/i.test(name))];
  if (members.length > 0) console.log(`${path.join(' ')}: ${members.sort().join(' ')}`);
  if (isPrototype) return [];
  const inner = [...names.filter((name) => !UNSTABLE.test(name)), 'prototype'];
  return inner.map((name) => [[...path, name], read(owner, name)]);
}

const ids = require('node:module').builtinModules.toSorted((a, b) => a.startsWith('_') - b.startsWith('_'));
console.log(`module builtinModules: ${ids.join(' ')}`);
// Breadth first, so that each thing is listed under its shortest name.
const queue = [...ids.map((id) => [[id], require(id)]), [['globalThis'], globalThis]];
for (const [path, owner] of queue) queue.push(...list(path, owner));
