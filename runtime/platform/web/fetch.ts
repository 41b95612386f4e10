import { codedError } from '../../core/errors.ts';
import { MB } from '../../core/limits.ts';
import { type Hop, type HopRequest, hopsOver } from '../../http/hop.ts';
import type { ClientOwner } from '../node/fetch.ts';
import { notInBrowser } from './machine.ts';

const MAX_GATHERED_MB = 32;

/** Only some browsers can send a stream, and then only over HTTP/2. The others would send its name as text. */
function gather(body: ReadableStream<Uint8Array>): Promise<Blob> {
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_GATHERED_MB * MB) throw notInBrowser(`A streamed request body of over ${MAX_GATHERED_MB} MB`);
      controller.enqueue(chunk);
    },
  });
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const keeper = new WritableStream({ write: (chunk) => void chunks.push(chunk) });
  return body
    .pipeThrough(counter)
    .pipeTo(keeper)
    .then(() => new Blob(chunks));
}

/** The page's cookies, its address and what its cache holds are not the guest's. */
async function fetchAsStranger(url: string, init: RequestInit): Promise<Response> {
  const body = init.body instanceof ReadableStream ? await gather(init.body) : init.body;
  const anonymous = { credentials: 'omit', referrerPolicy: 'no-referrer', cache: 'no-store', mode: 'cors' } as const;
  const response = await fetch(url, { ...init, body, ...anonymous });
  if (response.type !== 'opaqueredirect') return response;
  const message = 'A browser hides where a redirect leads, so it cannot be checked against the "net" option';
  throw codedError(Error, 'ERR_MINIRT_UNSUPPORTED', message);
}

/** One guest's requests. The browser resolves their names and keeps their connections. */
export class HttpClient {
  readonly #hops = hopsOver(fetchAsStranger);

  // biome-ignore lint/complexity/noUselessConstructor: it takes what its twin takes
  constructor(_owner: ClientOwner) {}

  open(request: HopRequest): Promise<Hop> {
    return this.#hops.open(request);
  }

  closeIdle(): void {}

  close(): void {
    this.#hops.close();
  }
}
