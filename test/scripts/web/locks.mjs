import { locks as threadLocks } from 'node:worker_threads';

const { locks } = navigator;
const pause = () => new Promise(setImmediate);
const outcome = (promise) => promise.then(String, (error) => error.name);
console.log(locks === threadLocks, `${locks}`);

const hold = (label, mode) =>
  locks.request('a', { mode }, async (lock) => {
    console.log('start', label, lock.name, lock.mode);
    await pause();
    console.log('end', label);
    return label;
  });
const all = [hold(1, 'shared'), hold(2, 'shared'), hold(3, 'exclusive'), hold(4, 'shared')];
console.log(await Promise.all(all));

const never = () => new Promise(() => {});
const first = outcome(locks.request('b', never));
const controller = new AbortController();
const waiting = outcome(locks.request('b', { signal: controller.signal }, () => 'granted'));
await pause();
const { held, pending } = await locks.query();
console.log(
  held.map(({ name, mode }) => [name, mode]),
  pending.length,
);
console.log(await locks.request('b', { ifAvailable: true }, (lock) => lock));
controller.abort();
console.log(await waiting, await locks.request('b', { steal: true }, () => 'stolen'), await first);

console.log(
  await outcome(locks.request('c', () => Promise.reject(new RangeError()))),
  await locks.request('c', () => 1),
);
for (const options of [
  { mode: 'other' },
  { steal: true, ifAvailable: true },
  { steal: true, mode: 'shared' },
  { signal: 1 },
]) {
  console.log(await outcome(locks.request('d', options, () => {})));
}
console.log(await outcome(locks.request('-d', () => {})), await outcome(locks.request('d')));
