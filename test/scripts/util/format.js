const { format } = require('node:util');

const cycle = {};
cycle.cycle = cycle;
const values = ['12.5px', -0, 7n, null, Symbol('s'), [1, [2]], { toString: () => 'own' }, cycle, new Date(0)];
for (const letter of 'sdifOc') console.log(values.map((value) => format(`%${letter}`, value)).join(' | '));
console.log(
  format('%j %j %%s %x %s', cycle, { a: undefined }),
  format('%s', 1, 'more', {}),
  format(1, '%s'),
  format('%o', [() => {}]),
);
