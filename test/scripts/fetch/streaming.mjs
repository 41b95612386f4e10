import { createServer } from 'node:http';
import { serve } from './fixtures/serve.mjs';

const origin = await serve(createServer((request, response) => request.pipe(response)));
const { readable, writable } = new TextEncoderStream();
const writer = writable.getWriter();
writer.write('one');
const response = await fetch(origin, { method: 'POST', body: readable, duplex: 'half' });
const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
console.log(await reader.read());
writer.write('two');
console.log(await reader.read());
writer.close();
console.log(await reader.read());
