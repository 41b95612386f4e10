/**
 * A TLS client whose work can be timed. Over a socket, Node shakes hands in native code whenever the peer chooses. Over
 * a plain stream, it works on each chunk as that is pushed.
 */
import type { Socket, TcpNetConnectOpts } from 'node:net';
import type { Duplex } from 'node:stream';
import type { ConnectionOptions } from 'node:tls';
import { builtin } from './builtin.ts';

/** Runs each piece of work in order, now or later, on a guest's account. */
export type Meter = (work: () => void) => void;

function meteredStream(socket: Socket, meter: Meter): Duplex {
  const stream = new (builtin('stream').Duplex)({
    read: () => void socket.resume(),
    write: (chunk, _encoding, done) => void socket.write(chunk, () => done()),
    final: (done) => void socket.end(() => done()),
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
  socket.on('data', (chunk) => {
    socket.pause();
    meter(() => stream.push(chunk) && socket.resume());
  });
  socket.on('end', () => meter(() => stream.push(null)));
  socket.on('error', (error) => meter(() => stream.destroy(error)));
  return stream;
}

function connect(address: TcpNetConnectOpts, security: ConnectionOptions, meter: Meter): Socket {
  const plain = builtin('net').connect({ ...address, noDelay: true });
  const stream = meteredStream(plain, meter);
  try {
    const socket = builtin('tls').connect({ ...security, socket: stream });
    // An idle connection must not keep the host alive.
    return Object.assign(socket, { ref: () => plain.ref() && socket, unref: () => plain.unref() && socket });
  } catch (error) {
    stream.destroy();
    throw error;
  }
}

/** Gives nothing if the request has been aborted by the time that its turn comes. */
export function connectMetered(
  address: TcpNetConnectOpts,
  security: ConnectionOptions,
  meter: Meter,
  wasAborted: () => boolean,
): Promise<Socket | undefined> {
  return new Promise((resolve, reject) =>
    meter(() => {
      try {
        resolve(wasAborted() ? undefined : connect(address, security, meter));
      } catch (error) {
        reject(error);
      }
    }),
  );
}
