const timers = require('timers/promises');
const report = (error) => console.log(error.name, error.code, error.cause);
(async () => {
  await timers.setTimeout(1, 0, { signal: AbortSignal.abort('before') }).catch(report);
  const controller = new AbortController();
  const { signal } = controller;
  const waits = [timers.setTimeout(60000, 0, { signal }), timers.setInterval(60000, 0, { signal }).next()];
  controller.abort('during');
  for (const { reason } of await Promise.allSettled(waits)) report(reason);
  await timers.setTimeout(1, 0, { ref: 'no' }).catch(report);
  await timers.setImmediate(0, null).catch(report);
})();
