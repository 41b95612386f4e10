import { once } from 'node:events';
import { createServer } from 'node:net';

process.removeAllListeners('warning').on('warning', ({ code }) => console.log(code));

/** Echoes the request's line and two of its headers, unless its query says how to answer. */
const answer = (socket) =>
  socket.once('data', (data) => {
    const lines = `${data}`.split('\r\n');
    const query = new URL(lines[0].split(' ')[1], 'http://localhost').searchParams;
    const fields = [...query].map(([name, value]) => `${name}: ${value}\r\n`).join('');
    const seen = [lines[0], ...lines.filter((line) => /^(referer|connection)/i.test(line))];
    socket.end(`HTTP/1.1 ${query.get('status') ?? 200} OK\r\nconnection: close\r\n${fields}\r\n${seen.join(' | ')}`);
  });
const servers = [createServer(answer), createServer(answer)];
await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
const [home, away] = servers.map((server) => `http://127.0.0.1:${server.address().port}`);

const referring = { referrer: 'http://page.test/private?q=1', referrerPolicy: 'unsafe-url' };
for (const [path, init] of [
  [`/?status=302&location=${away}`, referring],
  [`/?status=302&location=${away}&referrer-policy=no-referrer`, referring],
  [`/?status=302&location=${away}&referrer-policy=no-referrer, origin, other`, referring],
  [`/?status=302&location=${away}`, { mode: 'same-origin' }],
  ['/?status=302&location=/next', { mode: 'same-origin' }],
  ['/?status=407'],
  ['/empty?'],
  ['/', { method: 'patch' }],
  ['/', { method: 'Search', headers: { connection: 'close' } }],
]) {
  try {
    const response = await fetch(home + path, init);
    console.log(response.type, await response.text());
  } catch (error) {
    console.log(error.message, error.cause.message);
  }
}
await fetch(home, { headers: { refused: 'a\x01b' } }).catch((error) => console.log(error.message));
for (const server of servers) server.close();
