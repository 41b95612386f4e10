import { once } from 'node:events';
import http from 'node:http';

const SHOWN = ['sec-fetch-mode', 'referer', 'cache-control'];

async function serve() {
  const server = http.createServer(({ url, headers }, response) => {
    const location = new URL(url, 'http://any').searchParams.get('to');
    if (location) response.writeHead(302, { location, 'referrer-policy': 'unsafe-url' }).end();
    else response.end(SHOWN.map((name) => headers[name]).join(' '));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

const here = await serve();
const away = `${here}?to=${await serve()}`;
for (const [url, init] of [
  [here, { mode: 'no-cors' }],
  [away, { mode: 'no-cors' }],
  [here, { mode: 'no-cors', method: 'PUT' }],
  [here, { mode: 'navigate' }],
  [here, { cache: 'only-if-cached' }],
  [here, { window: 1 }],
  [here, { mode: 'same-origin', headers: { 'sec-fetch-mode': 'other' } }],
  [here, { headers: { 'if-none-match': 'tag' } }],
  [here, { referrer: 'https://page.test/private' }],
  [away, { referrer: 'https://page.test/private' }],
]) {
  const outcome = fetch(url, init).then(async (response) => [response.type, response.status, await response.text()]);
  console.log(JSON.stringify(init), await outcome.catch(({ message }) => message));
}
