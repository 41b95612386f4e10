/** One HTTP request and its response, with no redirect followed. `lib` builds `fetch` out of these. */
import { codedError } from '../core/errors.ts';

export interface HopRequest {
  url: string;
  method: string;
  /** Never one that frames the message or names its host. */
  headers: [name: string, value: string][];
  /** `streamed` is a body that follows through `write`. */
  body: Uint8Array | 'streamed' | undefined;
  /** Of a streamed body, where it is known. */
  length: number | undefined;
  /** The guest has asked, as Node lets it, that certificates go unchecked. Only its own connections comply. */
  isInsecure: boolean;
}

export interface HopHead {
  status: number;
  statusText: string;
  /** Names and values, alternating. */
  headers: string[];
  /** Whether the body is still as `content-encoding` says. */
  isEncoded: boolean;
}

/** Every member is asynchronous, so that it can be called from another thread. Undefined is the end of a body. */
export interface Hop {
  write(chunk: Uint8Array | undefined): Promise<void>;
  head(): Promise<HopHead>;
  read(): Promise<Uint8Array | undefined>;
  abort(): Promise<void>;
}

export type OpenHop = (request: HopRequest) => Promise<Hop>;
export type Fetch = (url: string, init: RequestInit & { headers: Headers }) => Response | Promise<Response>;

/** A response made in memory is one chunk, however long. */
const MAX_CHUNK_BYTES = 256 * 1024;

const ignore = () => {};

/** Programs know the failures of Node's `fetch` by these names and codes. */
const FAILURE_CODES = {
  BodyTimeoutError: 'UND_ERR_BODY_TIMEOUT',
  ConnectTimeoutError: 'UND_ERR_CONNECT_TIMEOUT',
  HeadersOverflowError: 'UND_ERR_HEADERS_OVERFLOW',
  HeadersTimeoutError: 'UND_ERR_HEADERS_TIMEOUT',
  InvalidArgumentError: 'UND_ERR_INVALID_ARG',
  NotSupportedError: 'UND_ERR_NOT_SUPPORTED',
  RequestContentLengthMismatchError: 'UND_ERR_REQ_CONTENT_LENGTH_MISMATCH',
  SocketError: 'UND_ERR_SOCKET',
};

export const hopFailure = (name: keyof typeof FAILURE_CODES, message: string): Error =>
  Object.assign(codedError(Error, FAILURE_CODES[name], message), { name });

export const lengthMismatch = (): Error =>
  hopFailure('RequestContentLengthMismatchError', 'Request body length does not match content-length header');

/** The other fields of an embedder's error may hold the request, with its credentials. */
function rethrowBare(error: any): never {
  const { message, code } = error?.cause instanceof Error ? error.cause : (error ?? {});
  throw codedError(Error, typeof code === 'string' ? code : 'ERR_MINIRT_FETCH_FAILED', String(message ?? error));
}

function hopOver(fetch: Fetch, request: HopRequest, aborter: AbortController, onDone: () => void): Hop {
  const upload = request.body === 'streamed' ? new TransformStream<Uint8Array, Uint8Array>() : undefined;
  const writer = upload?.writable.getWriter();
  const headers = new Headers(request.headers);
  if (request.length !== undefined) headers.set('content-length', String(request.length));
  const { signal } = aborter;
  const body = upload ? { body: upload.readable, duplex: 'half' } : { body: request.body };
  const init = { method: request.method, headers, redirect: 'manual', signal, ...body } as Parameters<Fetch>[1];
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  let unread: Uint8Array = new Uint8Array();

  const letGo = () => {
    reader?.cancel().catch(ignore);
    writer?.abort().catch(ignore);
    onDone();
  };
  signal.addEventListener('abort', letGo);

  const head = (async (): Promise<HopHead> => {
    const response = await fetch(request.url, init);
    if (!(response?.status >= 200) || typeof response.headers?.[Symbol.iterator] !== 'function') {
      throw codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', 'The `fetch` option must give a readable Response');
    }
    reader = response.body?.getReader();
    if (signal.aborted) letGo();
    const { status, statusText = '' } = response;
    return { status, statusText, headers: [...response.headers].flat(), isEncoded: false };
  })().catch(rethrowBare);
  head.catch(ignore);

  return {
    write: async (chunk) => (chunk === undefined ? writer?.close() : writer?.write(chunk))?.catch(rethrowBare),
    head: async () => head,
    async read() {
      while (unread.length === 0) {
        const result = await reader?.read().catch(rethrowBare);
        if (result === undefined || result.done) return void letGo();
        if (!ArrayBuffer.isView(result.value)) rethrowBare(new TypeError('A response body must consist of bytes'));
        unread = new Uint8Array(result.value.buffer, result.value.byteOffset, result.value.byteLength);
      }
      // A copy, because the rest of the underlying buffer is not the guest's to see.
      const chunk = unread.slice(0, MAX_CHUNK_BYTES);
      unread = unread.subarray(chunk.length);
      return chunk;
    },
    abort: async () => aborter.abort(),
  };
}

/** Makes hops with a standard `fetch`. `close` aborts those still under way. */
export function hopsOver(fetch: Fetch): { open: OpenHop; close(): void } {
  const underWay = new Set<AbortController>();
  return {
    async open(request) {
      const aborter = new AbortController();
      const hop = hopOver(fetch, request, aborter, () => underWay.delete(aborter));
      underWay.add(aborter);
      return hop;
    },
    close() {
      for (const aborter of underWay) aborter.abort();
    },
  };
}
