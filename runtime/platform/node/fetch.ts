import type { Agent, ClientRequest, IncomingMessage } from 'node:http';
import type { LookupFunction, Socket } from 'node:net';
import { type Hop, type HopHead, type HopRequest, hopFailure } from '../../http/hop.ts';
import { builtin } from './builtin.ts';
import { connectMetered, type Meter } from './metered-tls.ts';

export interface ClientOwner {
  /** The only addresses that may be connected to. */
  resolve(host: string, port: number): Promise<{ address: string; family: number }[]>;
  /** Asked before a connection is kept for reuse. Returns how to give up the place, or undefined if there is none. */
  reserveIdle(): (() => void) | undefined;
  /** For a guest whose time is limited. */
  meter: Meter | undefined;
}

interface Target {
  host: string;
  port: number;
  rejectUnauthorized?: boolean;
  wasAborted(): boolean;
}

// Node's own `fetch` has these times.
const IDLE_MS = 4000;
const CONNECT_MS = 10_000;
const SILENCE_MS = 300_000;

const ignore = () => {};
const otherSideClosed = () => hopFailure('SocketError', 'other side closed');

/** From the errors of `http` to those of `fetch`. */
function translate(error: NodeJS.ErrnoException & { reason?: string }): Error {
  const { code, reason, syscall } = error;
  // An early but orderly close is reported as a reset that has no system call.
  if (code === 'ECONNRESET' && syscall === undefined) return otherSideClosed();
  if (code === 'HPE_HEADER_OVERFLOW') return hopFailure('HeadersOverflowError', 'Headers Overflow Error');
  if (!code?.startsWith('HPE_')) return error;
  const message = `Response does not match the HTTP/1.1 protocol (${reason})`;
  return Object.assign(new Error(message), { name: 'HTTPParserError', code });
}

function headersOf({ headers, body, length, method }: HopRequest, url: URL): [string, string][] {
  const names = new Set(headers.map(([name]) => name.toLowerCase()));
  const encodings = url.protocol === 'https:' ? 'br, gzip, deflate' : 'gzip, deflate';
  const defaults = Object.entries({
    accept: '*/*',
    'accept-language': '*',
    'sec-fetch-mode': 'cors',
    'user-agent': 'node',
    'accept-encoding': names.has('range') ? 'identity' : encodings,
  }).filter(([name]) => !names.has(name));
  const size = body === 'streamed' ? length : (body?.length ?? (/^(GET|HEAD|DELETE|OPTIONS)$/.test(method) ? null : 0));
  const framing =
    size === undefined ? { 'transfer-encoding': 'chunked' } : size !== null && { 'content-length': `${size}` };
  const opening = Object.entries({ host: url.host, ...(!names.has('connection') && { connection: 'keep-alive' }) });
  return [...opening, ...headers, ...defaults, ...Object.entries(framing)];
}

function hopOf(outgoing: ClientRequest): Hop {
  let incoming: IncomingMessage;
  let broken: Error | undefined;
  let wake = ignore;
  const fail = (error: Error) => {
    broken ??= translate(error);
    wake();
  };
  const head = new Promise<HopHead>((resolve, reject) => {
    outgoing.on('error', (error) => {
      fail(error);
      reject(broken);
    });
    outgoing.on('close', () => incoming ?? reject(otherSideClosed()));
    outgoing.on('response', (response) => {
      incoming = response
        .on('error', fail)
        .on('readable', () => wake())
        .on('end', () => wake());
      outgoing.setTimeout(0);
      const { statusCode: status = 0, statusMessage: statusText = '', rawHeaders: headers } = response;
      resolve({ status, statusText, headers, isEncoded: true });
    });
  });
  head.catch(ignore);
  outgoing.setTimeout(SILENCE_MS, () => {
    if (outgoing.socket?.connecting) return;
    outgoing.destroy(hopFailure('HeadersTimeoutError', 'Headers Timeout Error'));
  });

  return {
    write: (chunk) =>
      new Promise((resolve, reject) => {
        if (chunk === undefined) outgoing.end();
        if (chunk === undefined || outgoing.destroyed) return resolve();
        const finish = (error?: Error | null) => {
          outgoing.off('close', finish);
          if (error) reject(translate(error));
          else resolve();
        };
        outgoing.on('close', finish).write(chunk, finish);
      }),
    head: () => head,
    async read() {
      for (;;) {
        const chunk = incoming.read();
        if (chunk !== null) return chunk;
        if (incoming.complete && incoming.readableLength === 0) return undefined;
        if (broken !== undefined) throw broken;
        const timer = setTimeout(() => fail(hopFailure('BodyTimeoutError', 'Body Timeout Error')), SILENCE_MS).unref();
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
        clearTimeout(timer);
      }
    },
    async abort() {
      fail(otherSideClosed());
      outgoing.destroy();
    },
  };
}

/** One guest's connections. */
export class HttpClient {
  readonly #owner: ClientOwner;
  readonly #agents = new Map<string, Agent>();
  readonly #idle = new Map<Socket, () => void>();

  constructor(owner: ClientOwner) {
    this.#owner = owner;
  }

  async open(request: HopRequest): Promise<Hop> {
    const url = new URL(request.url);
    const scheme = url.protocol === 'https:' ? 'https' : 'http';
    const options = {
      agent: this.#agentFor(scheme),
      host: url.hostname.replace(/^\[|\]$/g, ''),
      port: Number(url.port || (scheme === 'https' ? 443 : 80)),
      path: url.href.slice(url.origin.length),
      method: request.method,
      setHost: false,
      ...(request.isInsecure && { rejectUnauthorized: false }),
      wasAborted: () => outgoing.destroyed,
    };
    const headers = headersOf(request, url);
    // Before there is a request, whose errors nothing would hear if a header were refused.
    for (const [name, value] of headers) {
      builtin('http').validateHeaderName(name);
      builtin('http').validateHeaderValue(name, value);
    }
    const outgoing: ClientRequest = builtin(scheme).request(options);
    // `request` has made it upper case.
    outgoing.method = request.method;
    for (const [name, value] of headers) outgoing.appendHeader(name, value);
    const hop = hopOf(outgoing);
    if (request.body === 'streamed') outgoing.flushHeaders();
    else outgoing.end(request.body);
    return hop;
  }

  closeIdle(): void {
    for (const socket of this.#idle.keys()) {
      this.#leaveIdle(socket);
      socket.destroy();
    }
  }

  close(): void {
    for (const agent of this.#agents.values()) agent.destroy();
  }

  #leaveIdle(socket: Socket): void {
    this.#idle.get(socket)?.();
    this.#idle.delete(socket);
  }

  #agentFor(scheme: 'http' | 'https'): Agent {
    const known = this.#agents.get(scheme);
    if (known !== undefined) return known;
    const agent = new (builtin(scheme).Agent)({ keepAlive: true, timeout: IDLE_MS });
    const { keepSocketAlive, reuseSocket } = agent as any;
    this.#agents.set(scheme, agent);
    return Object.assign(agent, {
      createConnection: (target: Target, done: (error: unknown, socket?: Socket) => void) => {
        this.#connect(scheme, target).then((socket) => done(null, socket), done);
      },
      keepSocketAlive: (socket: Socket) => {
        const release = keepSocketAlive.call(agent, socket) && this.#owner.reserveIdle();
        if (release) this.#idle.set(socket, release);
        return Boolean(release);
      },
      reuseSocket: (socket: Socket, request: ClientRequest) => {
        this.#leaveIdle(socket);
        reuseSocket.call(agent, socket, request);
      },
    });
  }

  async #connect(scheme: 'http' | 'https', { host, port, rejectUnauthorized, wasAborted }: Target): Promise<Socket> {
    const addresses = await this.#owner.resolve(host, port);
    if (wasAborted()) throw otherSideClosed();
    // The name is never resolved a second time, and an address is connected to as the policy spelt it.
    const lookup: LookupFunction = (_name, _options, answer) => process.nextTick(answer, null, addresses);
    const isAddress = builtin('net').isIP(host) !== 0;
    const options = { host: isAddress ? addresses[0]?.address : host, port, lookup, autoSelectFamily: true };
    const security = {
      servername: isAddress ? undefined : host,
      ...(rejectUnauthorized === false && { rejectUnauthorized }),
    };
    const { meter } = this.#owner;
    const socket =
      scheme === 'http'
        ? builtin('net').connect(options)
        : meter === undefined
          ? builtin('tls').connect({ ...options, ...security })
          : await connectMetered(options, { host, ...security }, meter, wasAborted);
    if (socket === undefined) throw otherSideClosed();
    const timer = setTimeout(
      () => socket.destroy(hopFailure('ConnectTimeoutError', 'Connect Timeout Error')),
      CONNECT_MS,
    );
    socket.once(scheme === 'http' ? 'connect' : 'secureConnect', () => clearTimeout(timer));
    socket.on('error', ignore).on('close', () => {
      clearTimeout(timer);
      this.#leaveIdle(socket);
    });
    return socket.setNoDelay(true);
  }
}
