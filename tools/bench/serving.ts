/** An unmodified hono app in a sandbox, against the same app in a process of its own. And a long stream through a small guest. */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { interleave, type Row, timeOf } from './measure.ts';
import { PEERS } from './peers/load.ts';
import { loadMinirt } from './runtimes.ts';

const ROUNDS = 11;
const SAMPLE_MS = 150;
const STREAM_BYTES = 2 ** 30;
const CHUNK_BYTES = 64 * 1024;
const BY_FETCH = 'Node over loopback, by fetch';

interface Exchange {
  path: string;
  init: { method?: string; headers: Record<string, string>; body?: string };
  answer: string;
}

const headers = { accept: 'application/json', 'user-agent': 'bench' };
const GET: Exchange = { path: '/users/7?fields=name', init: { headers }, answer: '{"id":"7","fields":"name"}' };
const POST: Exchange = {
  path: '/users',
  init: { method: 'POST', headers: { ...headers, 'content-type': 'application/json' }, body: '{"name":"a"}' },
  answer: '{"name":"a","id":7}',
};

type Client = (exchange: Exchange) => Promise<string>;

async function inSandbox(thread: 'worker' | 'inline'): Promise<Client> {
  const box = await (await loadMinirt()).createSandbox({ thread, mounts: { '/app': { from: PEERS } } });
  type App = { default: { fetch(request: Request): Response } };
  const { default: app } = await box.import<App>('./programs/hono-app.js');
  return async ({ path, init }) => (await app.fetch(new Request(`http://localhost${path}`, init))).text();
}

/** The leanest client that Node has. It makes no `Request` and no `Response`. */
function byHttp(origin: string): Client {
  const agent = new Agent({ keepAlive: true });
  return ({ path, init: { body, ...init } }) =>
    new Promise((resolve, reject) => {
      const sent = request(origin + path, { ...init, agent }, (response) => {
        let text = '';
        response.setEncoding('utf8').on('data', (chunk) => (text += chunk));
        response.on('end', () => resolve(text));
      });
      sent.on('error', reject).end(body);
    });
}

async function* hono(): AsyncGenerator<Row> {
  const server = fork(join(PEERS, 'hono-server.js'), { execArgv: [] });
  try {
    const origin = `http://127.0.0.1:${(await once(server, 'message'))[0]}`;
    const clients: Record<string, Client> = {
      minirt: await inSandbox('worker'),
      'minirt inline': await inSandbox('inline'),
      [BY_FETCH]: async ({ path, init }) => (await fetch(origin + path, init)).text(),
      'Node over loopback, by http.request': byHttp(origin),
    };
    for (const [title, exchange, atOnce] of [
      ['hono `app.fetch`: GET, one at a time', GET, 1],
      ['The same, 32 at a time', GET, 32],
      ['The same, POST with JSON', POST, 1],
    ] as const) {
      const contenders = Object.entries(clients).map(([name, client]) => ({
        name,
        async sample() {
          const lane = () => timeOf(() => client(exchange), exchange.answer, SAMPLE_MS);
          const times = await Promise.all(Array.from({ length: atOnce }, lane));
          return 1000 / times.reduce((perMs, ms) => perMs + 1 / ms, 0);
        },
      }));
      const figures = await interleave(contenders, ROUNDS, 5);
      yield { title, unit: 'µs', figures, target: { rival: BY_FETCH, ratio: 1 } };
    }
  } finally {
    server.disconnect();
  }
}

async function throughGuest(thread: 'worker' | 'inline'): Promise<number> {
  await using box = await (await loadMinirt()).createSandbox({ thread, limits: { memoryMb: 64 } });
  const relay = await box.eval<(stream: ReadableStream) => Promise<ReadableStream<Uint8Array>>>(
    '(stream) => stream.pipeThrough(new TransformStream())',
  );
  let sent = 0;
  function pull(controller: ReadableStreamDefaultController): void {
    controller.enqueue(new Uint8Array(CHUNK_BYTES));
    sent += CHUNK_BYTES;
    if (sent === STREAM_BYTES) controller.close();
  }
  const count = async () => {
    let received = 0;
    for await (const chunk of await relay(new ReadableStream({ pull }))) received += chunk.length;
    return received;
  };
  return (await timeOf(count, STREAM_BYTES)) / 1000;
}

export async function* serving(): AsyncGenerator<Row> {
  yield* hono();
  const contenders = [
    { name: 'minirt', sample: () => throughGuest('worker') },
    { name: 'minirt inline', sample: () => throughGuest('inline') },
  ];
  // It has no rival: that it ends at all is the target.
  yield { title: '1 GB in and out of a 64 MB sandbox', unit: 's', figures: await interleave(contenders, 1, 0) };
}
