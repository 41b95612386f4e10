const { inspect } = require('node:util');

const value = {
  z: [1234567.891, [2, [3, [4]]], 5, 6],
  a: 'some text here',
  get g() {
    return 1;
  },
  m: new Set([2, 1]),
};
const choices = [
  { depth: 0 },
  { depth: null },
  { compact: false },
  { compact: true, breakLength: 20 },
  { compact: 1 },
  { sorted: true },
];
choices.push(
  { getters: true },
  { showHidden: true },
  { maxArrayLength: 1, maxStringLength: 4 },
  { numericSeparator: true },
  { breakLength: Infinity },
);
for (const options of choices) console.log(inspect(value, options));
console.log({
  custom: { [inspect.custom]: (depth, options, show) => `${depth} ${options.colors} ${show([1])}\nnext` },
});
