const { Worker, isMainThread, workerData } = require('node:worker_threads');

const read = () => ({ origin: performance.timeOrigin, now: performance.now(), time: process.hrtime.bigint() });
if (isMainThread) setTimeout(() => new Worker(__filename, { workerData: read() }), 200);
else {
  const { origin, now, time } = read();
  console.log(origin === workerData.origin, now >= workerData.now, time >= workerData.time);
}
