import { Duplex, PassThrough, Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';

const { readable, writable } = Duplex.toWeb(new PassThrough());
const sending = pipeline(Readable.from(['there ', 'and back']), Writable.fromWeb(writable));
console.log(await text(Readable.fromWeb(readable)));
await sending;

const failing = new ReadableStream({ pull: (controller) => controller.error(new Error('from the web')) });
await finished(Readable.fromWeb(failing).resume()).catch((error) => console.log(error.message));

const source = new Readable({ read() {} });
await Readable.toWeb(source).cancel(new Error('not wanted'));
console.log(source.destroyed, source.errored.message);
