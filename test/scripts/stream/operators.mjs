import { compose, Duplex, Readable } from 'node:stream';
import { bytes, json, text } from 'node:stream/consumers';

const numbers = () => Readable.from([1, 2, 3, 4, 5, 6]);
const doubled = numbers().map(async (number) => number * 2, { concurrency: 3 });
console.log(await doubled.drop(1).take(3).toArray());
console.log(await numbers().reduce((sum, number) => sum + number), await numbers().find((number) => number > 4));

async function* shout(source) {
  for await (const chunk of source) yield `${chunk}`.toUpperCase();
}
console.log(await text(compose(Readable.from(['a', 'b']), Duplex.from(shout))));
console.log(await json(Readable.from([Buffer.from([0x22, 0xc3]), Buffer.from([0xa9, 0x22])])));
console.log(await bytes(Readable.from(['a', Buffer.of(1)])));
