import { createHash } from 'node:crypto';
import { isMainThread } from 'node:worker_threads';
import Tinypool from 'tinypool';

export default (bytes) => createHash('sha1').update(bytes).digest('hex');

if (isMainThread) {
  const pool = new Tinypool({ filename: import.meta.url });
  const hash = (bytes) => pool.run(bytes, { transferList: [bytes.buffer] });
  console.log(await Promise.all([1, 2, 3, 4, 5].map((n) => hash(new Uint8Array(n * 1e5).fill(n)))));
  await pool.destroy();
}
