/** Downloads from a loopback server to a file inside a 64 MB sandbox, and reports the host's memory on the way. */
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { loadMinirt } from './runtimes.ts';

const { run } = await loadMinirt();

const MB = 1024 * 1024;
const QUARTERS = 4;
const sizeMb = Number(process.argv[2] ?? 1024);

const GUEST = `
  const { body } = await fetch(process.env.URL);
  await require('stream/promises').pipeline(body, require('fs').createWriteStream('/out/download'));`;

async function digestOf(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<string> {
  const hash = createHash('sha1');
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

/** Each megabyte differs from its neighbours, so one that is lost, repeated or moved changes the digest. */
const BLOCKS = Array.from({ length: 7 }, (_, index) => Buffer.alloc(MB, `block ${index} `));

function* content(onBlock = (_index: number) => {}): Generator<Buffer> {
  for (let index = 0; index < sizeMb; index++) {
    onBlock(index);
    yield BLOCKS[index % BLOCKS.length] as Buffer;
  }
}

async function download(thread: 'worker' | 'inline', expected: string): Promise<void> {
  const peaks: number[] = new Array(QUARTERS).fill(0);
  const sample = (index: number) => {
    const quarter = Math.floor((index * QUARTERS) / sizeMb);
    peaks[quarter] = Math.max(peaks[quarter] as number, Math.round(process.memoryUsage.rss() / MB));
  };
  // The guest's own failure is the one to report.
  const server = createServer((_request, response) => void pipeline(content(sample), response).catch(() => {}));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const folder = mkdtempSync(join(tmpdir(), 'minirt-download-'));
  try {
    const start = performance.now();
    await run(GUEST, {
      thread,
      net: [address],
      env: { URL: `http://${address}/` },
      mounts: { '/out': { from: folder, write: true } },
      limits: { memoryMb: 64, writeMb: sizeMb + 1, timeMs: 600_000 },
    });
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    if ((await digestOf(createReadStream(join(folder, 'download')))) !== expected) throw new Error('The file differs');
    console.log(`${thread}: ${sizeMb} MB in ${seconds} s. Peak host memory by quarter: ${peaks.join(', ')} MB`);
  } finally {
    server.close();
    rmSync(folder, { recursive: true });
  }
}

const expected = await digestOf(content());
await download('worker', expected);
await download('inline', expected);
