const readline = require('node:readline');
const { PassThrough } = require('node:stream');

const input = new PassThrough();
readline.emitKeypressEvents(input);
input.on('keypress', (text, { name, ctrl, meta, shift }) =>
  console.log(JSON.stringify({ text, name, ctrl, meta, shift })),
);
input.write('aA\x03\r\x7f\x1bb\x1b[1;5C\x1bOP\x1b[3~\x1b[Zé');
