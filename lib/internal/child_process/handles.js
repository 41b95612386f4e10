// Sockets and servers that go with a message to another process.

const { codedError, unsupported } = require('internal/errors');

/** @typedef {{ kind: 'socket' | 'server' | 'datagrams' | 'refused', id?: number }} Received */

/** Its server still counts a connection, and waits for it. @param {{ _workers: object[] } | null} server @param {InstanceType<typeof import('events')>} receiver */
function noteReceiver(server, receiver) {
  if (!server?._workers || server._workers.includes(receiver)) return;
  server._workers.push(receiver);
  receiver.once('exit', () => {
    server._workers = server._workers.filter((each) => each !== receiver);
  });
}

/** @param {unknown} handle @param {InstanceType<typeof import('events')>} receiver @returns {{ id: number | undefined, release(): void }} `release` lets go of what does not stay open */
function outgoing(handle, receiver) {
  const { Socket: Datagrams, idOf } = require('internal/dgram/socket');
  const { Server } = require('internal/net/server');
  const { Socket } = require('internal/net/socket');
  if (handle instanceof Socket) {
    noteReceiver(handle._server, receiver);
    return { id: handle._handle?.id, release: () => handle.destroy() };
  }
  if (handle instanceof Server) return { id: handle._handle?.id, release() {} };
  if (handle instanceof Datagrams) return { id: idOf(handle), release() {} };
  throw codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
}

/** @param {Received} received @param {boolean} isBare gives what a socket or server is made from */
function incoming({ kind, id = 0 }, isBare) {
  if (kind === 'refused') throw unsupported('Receiving a socket or a server while the script runs on a worker thread');
  if (kind === 'datagrams') return isBare ? id : require('internal/dgram/socket').adoptDatagrams(id);
  if (kind === 'server') return require('internal/net/server').adoptServer(id);
  const handle = new (require('internal/net/stream_handle').StreamHandle)(id);
  return isBare ? handle : new (require('internal/net/socket').Socket)({ handle });
}

module.exports = { incoming, outgoing };
