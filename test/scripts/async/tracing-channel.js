const { AsyncLocalStorage } = require('node:async_hooks');
const { tracingChannel } = require('node:diagnostics_channel');

const storage = new AsyncLocalStorage();
const queries = tracingChannel('query');
queries.start.bindStore(storage, ({ text }) => text);
for (const event of ['start', 'end', 'asyncStart', 'asyncEnd', 'error']) {
  queries[event].subscribe(({ text, result, error }) => console.log(event, text, result, error?.message));
}

(async () => {
  queries.traceSync(() => storage.getStore().length, { text: 'sync' });
  await queries.tracePromise(async () => await storage.getStore(), { text: 'promise' });
  await queries.tracePromise(() => Promise.reject(new Error('refused')), { text: 'failure' }).catch(() => {});
})();
