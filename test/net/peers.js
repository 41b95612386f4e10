import { createServer } from 'node:net';
import { listen } from '../streams/servers.js';

/** Defines `attempt(start)` in a guest: 'ok' once what `start` makes has connected or is listening, or an error's code. */
export const ATTEMPT = `const net = require('net');
globalThis.attempt = (start) => new Promise((resolve) => {
  const made = start().on('error', (error) => resolve(error.code));
  for (const event of ['connect', 'listening', 'response']) {
    made.on(event, () => {
      resolve('ok');
      made.destroy ? made.destroy() : made.close();
    });
  }
});
globalThis.reach = (...args) => attempt(() => net.connect(...args));
globalThis.bind = (...args) => attempt(() => net.createServer().listen(...args));
globalThis.find = (name) => require('dns/promises').lookup(name).then(({ address }) => address, (error) => error.code);
`;

/** A loopback server that keeps its connections, and reads nothing unless `onConnection` does. */
export async function peer(onConnection = () => {}, address = undefined) {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket) && onConnection(socket));
  return { port: await listen(server, address), sockets };
}

/** A resolver that knows these names, and notes what it is asked. */
export function resolver(table) {
  const asked = [];
  return { asked, lookup: (name) => (asked.push(name) && table[name]) || [] };
}
