import { once } from 'node:events';
import { WebSocket, WebSocketServer } from 'ws';

const server = new WebSocketServer({ port: 0, host: '127.0.0.1', perMessageDeflate: { threshold: 0 } });
server.on('connection', (socket) => socket.on('message', (data, binary) => socket.send(data, { binary })));
await once(server, 'listening');
const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
await once(client, 'open');
for (const message of ['héllo', Buffer.alloc(100_000, 7)]) {
  client.send(message);
  console.log(await once(client, 'message'));
}
client.close(1000, 'bye');
console.log(await once(client, 'close'));
server.close();
