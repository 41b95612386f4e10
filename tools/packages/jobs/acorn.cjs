const { readFileSync } = require('node:fs');
const acorn = require('acorn');

const counts = {};
const source = readFileSync(require.resolve('acorn'), 'utf8');
const tree = acorn.parse(source, {
  ecmaVersion: 2020,
  onToken: ({ type }) => {
    counts[type.label] = (counts[type.label] ?? 0) + 1;
  },
});
console.log(tree.end, counts, acorn.parseExpressionAt('a?.[1n] ?? /x/gu', 0, { ecmaVersion: 2022 }));
