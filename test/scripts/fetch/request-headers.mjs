import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { serve } from './fixtures/serve.mjs';

const origin = await serve(
  createServer(async (request, response) => {
    const { host: _, ...headers } = request.headers;
    console.log(request.method, request.url, Object.entries(headers).sort(), await text(request));
    response.end();
  }),
);
await fetch(`${origin}/a b?c=é#hidden`);
await fetch(origin, { method: 'POST', cache: 'no-store', headers: { 'User-Agent': 'mine', range: 'bytes=0-1' } });
await fetch(origin, { method: 'DELETE', body: 'é' });
await fetch(origin, { method: 'PUT', body: ReadableStream.from([Buffer.from('streamed')]), duplex: 'half' });
