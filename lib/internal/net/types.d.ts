/** The objects of `net`, `tls` and `http`, which their modules pass to each other. */

type NetSocket = InstanceType<typeof import('internal/net/socket').Socket>;
type NetServer = InstanceType<typeof import('internal/net/server').Server>;
type TlsSocket = InstanceType<typeof import('internal/tls/socket').TLSSocket>;
type Incoming = InstanceType<typeof import('internal/http/incoming').IncomingMessage>;
type Outgoing = InstanceType<typeof import('internal/http/outgoing').OutgoingMessage>;
type HttpRequest = InstanceType<typeof import('internal/http/client_request').ClientRequest>;
type HttpResponse = InstanceType<typeof import('internal/http/server_response').ServerResponse>;

/** With what `http` adds to it. A script may also give any duplex stream, so some members are looked for first. */
type HttpSocket = NetSocket & { parser?: object | null; _httpMessage?: Outgoing | null; _paused?: boolean };

/** What a request uses of its agent. */
interface HttpAgent {
  protocol?: string;
  defaultPort?: number;
  keepAlive?: boolean;
  maxSockets?: number;
  options?: Fields;
  addRequest(request: object, options: object): void;
}

/** A list of addresses, which may be a script's own. */
interface AddressFilter {
  check(address: string, family: string): boolean;
}

/** The options of sockets and servers, before they are checked. */
interface NetOptions extends Fields {
  fd?: number;
  host?: string;
  port?: number;
  path?: string;
  localAddress?: string;
  localPort?: number;
  timeout?: number;
  keepAliveInitialDelay?: number;
}

interface HttpServer extends Emitter, Fields {
  connectionsCheckingInterval: number;
  headersTimeout: number;
  keepAliveTimeout: number;
  keepAliveTimeoutBuffer: number;
  maxRequestsPerSocket: number;
  requestTimeout: number;
  timeout: number;
  maxHeaderSize?: number;
  shouldUpgradeCallback?: Callback;
}
