const { AsyncLocalStorage } = require('node:async_hooks');

const storage = new AsyncLocalStorage();
const shared = new Promise((resolve) => setTimeout(resolve, 1));

async function* steps() {
  yield storage.getStore();
  await null;
  yield storage.getStore();
}

async function request() {
  const seen = [];
  await shared;
  seen.push(storage.getStore());
  // A query builder starts its work only when it is awaited.
  seen.push(await { then: (resolve) => resolve(storage.getStore()) });
  for await (const store of steps()) seen.push(store);
  await Promise.reject(new Error('caught'))
    .finally(() => seen.push(storage.getStore()))
    .catch(() => {});
  return seen.join('');
}

Promise.all(['a', 'b', 'c'].map((name) => storage.run(name, request))).then(console.log);
