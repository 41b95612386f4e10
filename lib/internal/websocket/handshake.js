// The HTTP request that opens a WebSocket. It goes through `http`, and so through the network policy.

const { Buffer } = require('buffer');
const { BAD_PORTS } = require('internal/fetch/bad_ports');

const random = internalBinding('random');

/** RFC 6455 has the server hash the key with this. */
const KEY_SUFFIX = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const COMPRESSION = 'permessage-deflate';

/**
 * @typedef {InstanceType<typeof import('internal/net/socket').Socket>} Socket
 * @typedef {Record<string, string | undefined>} Fields
 * @typedef {{ socket: Socket, head: Uint8Array, protocol: string, extensions: string }} Upgrade
 */

/** @param {Fields} headers @param {string} key @param {string[]} protocols @returns {string | undefined} */
function faultOf(headers, key, protocols) {
  const protocol = headers['sec-websocket-protocol'];
  const extensions = headers['sec-websocket-extensions']?.split(',') ?? [];
  if (headers.upgrade?.toLowerCase() !== 'websocket') return 'Server did not set Upgrade header to "websocket".';
  if (headers['sec-websocket-accept'] !== require('crypto').hash('sha1', key + KEY_SUFFIX, 'base64')) {
    return 'Incorrect hash received in Sec-WebSocket-Accept header.';
  }
  if (extensions.some((each) => each.split(';')[0].trim() !== COMPRESSION))
    return 'Sec-WebSocket-Extensions does not match.';
  if (protocol === undefined) return protocols.length > 0 ? 'Server did not respond with sent protocols.' : undefined;
  return protocols.includes(protocol) ? undefined : 'Protocol was not set in the opening handshake.';
}

/**
 * @param {InstanceType<typeof import('internal/url/url').URL>} url
 * @param {string[]} protocols
 * @param {Iterable<[string, string]>} extraHeaders
 * @param {(upgrade: Upgrade) => void} onOpen
 * @param {(error: Error) => void} onFailure never called at once
 * @returns {() => void} gives the attempt up
 */
function shakeHands(url, protocols, extraHeaders, onOpen, onFailure) {
  const nonce = Buffer.alloc(16);
  random.fill(nonce);
  const key = nonce.toString('base64');
  const headers = {
    accept: '*/*',
    'user-agent': 'node',
    ...Object.fromEntries(extraHeaders),
    connection: 'upgrade',
    upgrade: 'websocket',
    'sec-websocket-key': key,
    'sec-websocket-version': '13',
    ...(protocols.length > 0 && { 'sec-websocket-protocol': protocols.join(', ') }),
    'sec-websocket-extensions': `${COMPRESSION}; client_max_window_bits`,
  };
  try {
    if (BAD_PORTS.has(url.port)) throw new Error('bad port');
    const client = url.protocol === 'wss:' ? require('https') : require('http');
    const request = /** @type {typeof import('http').get} */ (client.get)(url.href.replace('ws', 'http'), {
      headers,
      agent: false,
    });
    request.on('error', onFailure);
    request.on('response', (/** @type {{ statusCode: number }} */ { statusCode }) =>
      request.destroy(new Error(`Received status code ${statusCode} instead of 101.`)),
    );
    /** @param {{ headers: Fields }} response @param {Socket} socket @param {Uint8Array} head */
    const upgraded = ({ headers }, socket, head) => {
      const fault = faultOf(headers, key, protocols);
      if (fault === undefined) {
        const { 'sec-websocket-protocol': protocol = '', 'sec-websocket-extensions': extensions = '' } = headers;
        return onOpen({ socket, head, protocol, extensions });
      }
      socket.destroy();
      onFailure(new Error(fault));
    };
    request.on('upgrade', upgraded);
    return () => request.destroy(new Error('Connection was closed before it was established.'));
  } catch (error) {
    process.nextTick(onFailure, error);
    return () => {};
  }
}

module.exports = { shakeHands };
