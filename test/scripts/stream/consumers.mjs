import { Readable } from 'node:stream';
import * as consumers from 'node:stream/consumers';

const euro = Buffer.from('"€"');
const sources = { none: [], split: [euro.subarray(0, 2), euro.subarray(2)], mixed: ['[', euro, ']'] };
for (const [name, chunks] of Object.entries(sources)) {
  const read = (form) => consumers[form](Readable.from(chunks)).catch((error) => error.name);
  const [blob, whole] = [await read('blob'), await read('arrayBuffer')];
  console.log(
    name,
    blob.size,
    whole.byteLength,
    await read('buffer'),
    await read('bytes'),
    await read('text'),
    await read('json'),
  );
}
