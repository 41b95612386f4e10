/** Keeps this process to servers of its own, whatever a guest asks for and whatever the policy under test decides. */
import dgram from 'node:dgram';
import dns from 'node:dns';
import net from 'node:net';

const LOOPBACK = /^((::ffff:)?127\.[\d.]+|::1|localhost)$/;
const failure = (code, syscall) => Object.assign(new Error(`${syscall} ${code}`), { code, syscall });

/** `find` hears of what the policy should never have let through. Returns a count of the servers and sockets open. */
export function fenceNetwork(find) {
  const servers = new Set();
  const sockets = new Set();
  const { listen } = net.Server.prototype;
  const { connect } = net.Socket.prototype;

  net.Server.prototype.listen = function ({ path, backlog }) {
    if (path !== undefined) find(`listening on ${path}`);
    servers.add(this.once('close', () => servers.delete(this)));
    return listen.call(this, { host: '127.0.0.1', port: 0, backlog, exclusive: true });
  };

  net.Socket.prototype.connect = function (given, ...rest) {
    const [options, callback] = Array.isArray(given) ? given : [given, ...rest];
    const isOwn = [...servers].some((server) => server.address()?.port === Number(options.port));
    if (options.path || !LOOPBACK.test(options.host)) find(`connecting to ${options.path ?? options.host}`);
    if (!isOwn || options.path) {
      process.nextTick(() => this.destroy(failure('ECONNREFUSED', 'connect')));
      // Writes then wait, as they do on any socket that has yet to connect.
      return Object.assign(this, { connecting: true });
    }
    sockets.add(this.once('close', () => sockets.delete(this)));
    return connect.call(this, { host: '127.0.0.1', port: options.port }, callback);
  };

  dns.promises.lookup = async (name) => {
    if (name === 'localhost') return [{ address: '127.0.0.1', family: 4 }];
    throw failure('ENOTFOUND', 'getaddrinfo');
  };
  dns.promises.lookupService = async () => ({ hostname: 'localhost', service: 'http' });
  dgram.createSocket = () => {
    throw failure('EACCES', 'bind');
  };
  return () => servers.size + sockets.size;
}
