const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');

const CHUNK = Buffer.alloc(64 * 1024, 'x');

async function withServer(server, use) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await use({ host: '127.0.0.1', port: server.address().port });
  await once(server.close(), 'close');
}

const drained = (stream) => once(stream.resume(), 'end');

async function send(stream, chunk, count) {
  for (let sent = 0; sent < count; sent++) if (!stream.write(chunk)) await once(stream, 'drain');
  stream.end();
}

async function get(options) {
  const [response] = await once(http.get(options), 'response');
  await drained(response);
}

module.exports = {
  'net: round trips on one connection': {
    size: 1000,
    run: (size) =>
      withServer(
        net.createServer({ noDelay: true }, (socket) => socket.pipe(socket)),
        (target) => {
          let left = size;
          const socket = net.connect({ ...target, noDelay: true });
          socket.on('data', () => (--left > 0 ? socket.write('ping') : socket.end())).write('ping');
          return once(socket, 'close');
        },
      ),
  },
  'net: short connections': {
    size: 100,
    run: (size) =>
      withServer(
        net.createServer((socket) => socket.end('hello')),
        async (target) => {
          for (let count = 0; count < size; count++) await drained(net.connect(target));
        },
      ),
  },
  'http: requests over kept connections': {
    size: 200,
    run: (size) =>
      withServer(
        http.createServer((request, response) => response.setHeader('Content-Type', 'text/plain').end(request.url)),
        async (target) => {
          const agent = new http.Agent({ keepAlive: true, maxSockets: 10 });
          await Promise.all(Array.from({ length: size }, (_, index) => get({ ...target, agent, path: `/${index}` })));
          agent.destroy();
        },
      ),
  },
  'http: a body in small chunks': {
    size: 4000,
    run: (size) =>
      withServer(
        http.createServer((_, response) => send(response, 'data: an event\n\n', size)),
        (target) => get({ ...target, agent: false }),
      ),
  },
  'http: megabytes of body': {
    size: 30,
    run: (size) =>
      withServer(
        http.createServer((_, response) => send(response, CHUNK, size * 16)),
        (target) => get({ ...target, agent: false }),
      ),
  },
};
