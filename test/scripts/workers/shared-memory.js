const { once } = require('events');
const { Worker } = require('worker_threads');

const start = (main, workerData) => new Worker(`(${main})(require('worker_threads'))`, { eval: true, workerData });

async function main() {
  // Neighbouring bytes, a counter, and a plain sum under a lock.
  const bytes = new Uint8Array(new SharedArrayBuffer(20_001));
  const cells = new Int32Array(new SharedArrayBuffer(12));
  const write = ({ workerData: { bytes, cells, me } }) => {
    for (let at = me; at < bytes.length; at += 3) bytes[at] = me + 1;
    for (let round = 0; round < 300; round++) {
      Atomics.add(cells, 0, 1);
      while (Atomics.compareExchange(cells, 1, 0, 1) !== 0) Atomics.wait(cells, 1, 1);
      cells[2]++;
      Atomics.store(cells, 1, 0);
      Atomics.notify(cells, 1, 1);
    }
  };
  await Promise.all([0, 1, 2].map((me) => once(start(write, { bytes, cells, me }), 'exit')));
  console.log(
    cells,
    bytes.every((byte, at) => byte === (at % 3) + 1),
  );

  // The main thread blocks, as a synchronous API does.
  const wide = new BigInt64Array(new SharedArrayBuffer(24), 8);
  start(({ workerData }) => {
    setTimeout(() => {
      workerData[1] = -5n;
      Atomics.store(workerData, 0, 1n);
      Atomics.notify(workerData, 0);
    }, 5);
  }, wide);
  Atomics.wait(wide, 0, 0n);
  console.log(wide, Atomics.wait(wide, 0, 0n), Atomics.wait(wide, 0, 1n, 1));

  // A wait that began before the memory was shared, and a write that only the end of a worker can publish.
  const flags = new Int32Array(new SharedArrayBuffer(8));
  const { value } = Atomics.waitAsync(flags, 0, 0);
  const spinner = start(({ workerData }) => {
    Atomics.notify(workerData, 0);
    for (;;) workerData[1] = 7;
  }, flags);
  console.log(await value);
  while (flags[1] === 0) await new Promise((resolve) => setTimeout(resolve, 1));
  console.log(await spinner.terminate(), flags[1]);

  const sleeper = start(({ workerData, parentPort }) => {
    workerData[1] = 8;
    parentPort.postMessage(workerData);
    Atomics.wait(workerData, 0, 0);
  }, flags);
  const [again] = await once(sleeper, 'message');
  again[0] = 0;
  console.log(await sleeper.terminate(), flags[1], again[1]);
}
main();
