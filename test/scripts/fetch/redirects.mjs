import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { serve } from './fixtures/serve.mjs';

async function handle(request, response) {
  const { searchParams } = new URL(request.url, 'http://localhost');
  const seen = `${request.method} ${request.headers.authorization} ${await text(request)}`;
  if (!searchParams.has('to')) return response.end(seen);
  response.writeHead(Number(searchParams.get('status')), { location: searchParams.get('to') || request.url }).end();
}
const [origin, other] = [await serve(createServer(handle)), await serve(createServer(handle))];

async function follow(status, to, options) {
  try {
    const init = { method: 'POST', body: 'data', headers: { authorization: 'key' }, ...options };
    const response = await fetch(`${origin}/?${new URLSearchParams({ status, to })}`, init);
    console.log(status, response.status, response.redirected, await response.text());
  } catch (error) {
    console.log(status, error.message, error.cause.message);
  }
}
for (const status of [301, 303, 307]) await follow(status, '/end');
await follow(308, other);
await follow(302, '/end', { redirect: 'manual' });
await follow(302, '/end', { redirect: 'error' });
await follow(302, '');
await follow(302, 'data:,text');
