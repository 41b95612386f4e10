import { once } from 'node:events';
import { createServer } from 'node:http';
import { serve } from './fixtures/serve.mjs';

const server = createServer((request, response) => request.url === '/partial' && response.write('start'));
const origin = await serve(server);
const report = (error) => console.log(error?.name, error?.message ?? error);
const keeper = setInterval(() => {}, 1000);

await fetch(origin, { signal: AbortSignal.abort('beforehand') }).catch(report);
await fetch(origin, { signal: AbortSignal.timeout(20) }).catch(report);

const controller = new AbortController();
const reader = (await fetch(`${origin}/partial`, { signal: controller.signal })).body.getReader();
console.log((await reader.read()).value.length);
controller.abort();
await reader.closed.catch(report);
await reader.read().catch(report);

const arrival = once(server, 'request');
const response = await fetch(`${origin}/partial`);
const closing = once((await arrival)[1], 'close');
await response.body.cancel();
await closing;
console.log('the server saw the cancellation');
clearInterval(keeper);
