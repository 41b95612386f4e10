// Prints each name of `node-names.txt` that is neither there nor behind the unsupported-API error.
const { readFileSync } = require('node:fs');

function refuses(use) {
  try {
    use();
  } catch (error) {
    return error.code === 'ERR_MINIRT_UNSUPPORTED';
  }
}

for (const line of readFileSync(`${__dirname}/node-names.txt`, 'utf8').trim().split('\n')) {
  const [[root, ...path], names] = line.split(': ').map((part) => part.split(' '));
  const owners = [root === 'globalThis' ? globalThis : require(root)];
  if (refuses(() => path.map((key) => owners.push(owners.at(-1)?.[key])))) continue;
  const owner = owners.at(-1);
  // The line of its own owner reports it.
  if (owner === undefined && (path.at(-1) !== 'prototype' || owners.at(-2) === undefined)) continue;
  const has = (name) =>
    Array.isArray(owner)
      ? owner.includes(name)
      : (name.startsWith('Symbol.') ? Symbol[name.slice(7)] : name) in Object(owner);
  const gaps = names.filter((name) => !has(name));
  const maker = path.at(-1) === 'prototype' ? owners.at(-2) : owner;
  if (gaps.length === 0 || refuses(() => new maker())) continue;
  for (const name of gaps) console.log([root, ...path, name].join('.'));
}
