import { createServer } from 'node:http';
import { serve } from './fixtures/serve.mjs';

const echo = (request, response) => request.pipe(response.setHeader('content-type', request.headers['content-type']));
const form = new FormData();
form.append('say "hi"', 'two\nlines');
form.append('tag', 'é');
form.append('tag', 2);
form.set('file', new Blob([Uint8Array.of(0, 13, 10, 255)], { type: 'image/png' }), 'naïve.png');

const response = await fetch(await serve(createServer(echo)), { method: 'POST', body: form });
for (const [name, value] of await response.formData()) {
  console.log(name, typeof value === 'string' ? [value] : [value.name, value.type, await value.bytes()]);
}
console.log(await new Response(new URLSearchParams('a=1&a=2&b=%C3%A9')).formData());
