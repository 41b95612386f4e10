const readline = require('node:readline');
const { PassThrough } = require('node:stream');

process.env.TERM = 'xterm';
const input = new PassThrough();
const completer = (line) => [['commit', 'clone'].filter((word) => word.startsWith(line)), line];
const rl = readline.createInterface({ input, output: new PassThrough(), terminal: true, completer });
rl.on('line', (line) => console.log(JSON.stringify(line)));

const [LEFT, UP, HOME, WORD_BACK, KILL, YANK] = ['\x1b[D', '\x1b[A', '\x01', '\x17', '\x0b', '\x19'];
const keys = [
  ...['ac', LEFT, 'b', '\r'],
  ...['one two', WORD_BACK, 'three', '\r'],
  ...['tail', HOME, KILL, 'head ', YANK, '\r'],
  ...[UP, UP, '!', '\r'],
  ...['😀😀', '\x7f', '\r'],
  ...['co', '\t', '\r'],
];
(async () => {
  for (const key of keys) await new Promise((resolve) => input.write(key, () => setImmediate(resolve)));
  console.log(rl.history);
})();
