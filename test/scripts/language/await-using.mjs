const resource = (name) => ({
  async [Symbol.asyncDispose]() {
    console.log('closing', name);
    await null;
    console.log('closed', name);
  },
});
const plain = (name) => ({ [Symbol.dispose]: () => console.log('dispose', name) });
globalThis.resource = resource;

let tick = 0;
async function count(work) {
  tick = 0;
  (async () => {
    for (let i = 0; i < 20; i++) tick = await (i + 1);
  })();
  await work();
  console.log('ticks', tick);
  await new Promise(setImmediate);
}
await count(async () => {
  await using a = resource('a'),
    b = plain('b');
  using c = plain('c');
});
await count(async () => {
  await using a = null,
    b = undefined;
});
await count(async () => {
  if (tick >= 0) return;
  await using a = resource('never');
});
for await (await using item of [resource(1), resource(2)]) console.log('item');

const exported = await import('./fixtures/using-exports.mjs');
exported.bump();
console.log({ ...exported }, exported.default.name);
await import('./fixtures/using-throws.mjs').catch((error) => console.log('caught', error.message));
await using last = resource('the module');
console.log('end');
