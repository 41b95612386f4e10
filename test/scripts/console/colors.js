const { Console } = require('node:console');

const colored = new Console({ stdout: process.stdout, colorMode: true });
colored.log('plain', 1, 2n, true, null, undefined, Symbol('s'), ['text'], new Date(0), /a/, () => {}, {
  'a-b': new Map([[1, 2]]),
});
colored.log('%s %d %o', 1, 2, [3], new Array(2), Promise.resolve(), new Boolean(true));
