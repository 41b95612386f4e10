import { createInterface } from 'node:readline/promises';
import { PassThrough } from 'node:stream';

const input = new PassThrough();
const rl = createInterface({ input, output: process.stdout });

setImmediate(() => input.write('Ada\n'));
console.log(await rl.question('Name? '));

const controller = new AbortController();
setImmediate(() => controller.abort());
await rl.question('Age? ', { signal: controller.signal }).catch((error) => console.log(error.name));

rl.close();
await rl.question('More? ').catch((error) => console.log(error.code));
