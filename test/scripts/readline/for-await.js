const readline = require('node:readline');
const { PassThrough, Readable } = require('node:stream');

(async () => {
  const chunks = Array.from({ length: 5 }, (_, index) => `${index}\n`.repeat(2000));
  let sum = 0;
  for await (const line of readline.createInterface({ input: Readable.from(chunks) })) sum += Number(line);
  console.log(sum);

  for await (const line of readline.createInterface({ input: Readable.from(['first\nsecond\n']) })) {
    console.log(line);
    break;
  }

  const input = new PassThrough();
  input.write('before the failure\n');
  setImmediate(() => input.destroy(new Error('input failed')));
  try {
    for await (const line of readline.createInterface({ input })) console.log(line);
  } catch (error) {
    console.log(error.message);
  }
})();
