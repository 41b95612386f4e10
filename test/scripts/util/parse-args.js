const { parseArgs } = require('node:util');
const attempt = require('./fixtures/attempt');

const options = {
  verbose: { type: 'boolean', short: 'v', multiple: true },
  out: { type: 'string', short: 'o', default: 'a.out' },
  color: { type: 'boolean' },
};
for (const line of [
  '-vvofile',
  '--out=x --color',
  '-vo y',
  '--out',
  '--out -v',
  '-o -v',
  '--color=1',
  '--what',
  'stray',
  '--no-color',
])
  attempt(() => parseArgs({ args: line.split(' '), options }));
attempt(() =>
  parseArgs({
    args: ['-xv', '--no-color', '--a=b', '-', '--', '-v'],
    options,
    strict: false,
    tokens: true,
    allowNegative: true,
  }),
);
attempt(() => parseArgs({ args: ['--what'], options, allowPositionals: true }));
attempt(() => parseArgs({ options: { a: { type: 'number' } } }));
