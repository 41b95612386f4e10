/** The list of targets over HTTP, and a WebSocket for each client, at the paths that Node has them. */
import { createHash, randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage } from 'node:http';
import { type AddressInfo, isIPv4, isIPv6 } from 'node:net';
import type { Duplex } from 'node:stream';
import manifest from '../../../../package.json' with { type: 'json' };
import type { Mail, PortOptions } from '../../inspector-port.ts';
import { closingFrame, readMessages, textFrame } from './frames.ts';

const WEBSOCKET_GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const REFUSAL =
  'HTTP/1.0 400 Bad Request\r\nContent-Type: text/html; charset=UTF-8\r\n\r\nWebSockets request was expected\r\n';

/** A page whose own name has been rebound to this machine sends that name, so only an address or `localhost` will do. */
export function isAllowedHost(header = ''): boolean {
  const [, bracketed, name = ''] = /^(?:\[(.*)\]|([^:]*))(?::\d*)?$/.exec(header) ?? [header, undefined, header];
  if (bracketed !== undefined) return isIPv6(bracketed) && /[1-9a-f]/i.test(bracketed);
  return header === '' || name.toLowerCase() === 'localhost' || (isIPv4(name) && !name.startsWith('0.'));
}

export function serve(
  { host, port, title, url, protocol }: PortOptions,
  onListening: (outcome: { url?: string; failure?: string }) => void,
  onMail: (mail: Mail) => void,
): { send(client: number, text: string): void; close(): Promise<unknown> } {
  const id = randomUUID();
  const clients = new Map<number, Duplex>();
  let lastClient = 0;
  const authority = () => `${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;

  function describe({ url: path = '', headers }: IncomingMessage): string | undefined {
    const [, page = 'list'] = /^\/json(?:\/([^/?]+))?\/?(?:\?.*)?$/i.exec(path) ?? [path, ''];
    const socket = `${headers.host || authority()}/${id}`;
    const frontEnd = (name: string) => `devtools://devtools/bundled/${name}.html?v8only=true&ws=${socket}`;
    const target = {
      description: 'node.js instance',
      id,
      title,
      type: 'node',
      url,
      webSocketDebuggerUrl: `ws://${socket}`,
    };
    const pages = new Map<string, unknown>([
      [
        'list',
        [{ ...target, devtoolsFrontendUrl: frontEnd('js_app'), devtoolsFrontendUrlCompat: frontEnd('inspector') }],
      ],
      ['version', { Browser: `minirt/v${manifest.version}`, 'Protocol-Version': '1.1' }],
    ]);
    return page === 'protocol' ? protocol : JSON.stringify(pages.get(page.toLowerCase()), undefined, 2);
  }

  const isAllowed = ({ method, headersDistinct: { host = [] } }: IncomingMessage) =>
    method === 'GET' && host.length < 2 && isAllowedHost(host[0]);

  const server = createServer({ requireHostHeader: false }, (request, response) => {
    const body = isAllowed(request) ? describe(request) : undefined;
    if (body === undefined) request.socket.end(REFUSAL);
    else
      response
        .writeHead(200, { 'Content-Type': 'application/json; charset=UTF-8', 'Cache-Control': 'no-cache' })
        .end(body);
  });
  server.on('upgrade', (request, socket, head) => {
    const key = request.headers['sec-websocket-key'];
    socket.on('error', () => socket.destroy());
    if (!isAllowed(request) || request.url !== `/${id}` || key === undefined) return void socket.end(REFUSAL);
    const accept = createHash('sha1')
      .update(key + WEBSOCKET_GUID)
      .digest('base64');
    socket.write(
      `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    const client = ++lastClient;
    clients.set(client, socket);
    onMail([client, true]);
    socket.on('end', () => socket.end()).on('close', () => clients.delete(client) && onMail([client, false]));
    socket.unshift(head);
    readMessages(socket, (text) => onMail([client, text]));
  });
  server.on('error', (error: NodeJS.ErrnoException) => onListening({ failure: error.code ?? 'UNKNOWN' }));
  server.listen(port, host, () => onListening({ url: `ws://${authority()}/${id}` }));

  return {
    send: (client, text) => clients.get(client)?.write(textFrame(text)),
    close() {
      server.close();
      return Promise.all(
        [...clients.values()].map((socket) => new Promise((done) => socket.end(closingFrame(), () => done(socket)))),
      );
    },
  };
}
