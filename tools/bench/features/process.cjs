const { AsyncLocalStorage } = require('node:async_hooks');
const readline = require('node:readline');
const { Readable } = require('node:stream');

/** Resolves once `schedule` has called back `size` times, each call scheduling the next. */
const chain = (schedule) => (size) =>
  new Promise((resolve) => {
    let left = size;
    const step = () => (left-- > 0 ? schedule(step) : resolve());
    step();
  });

module.exports = {
  'timers set, half of them cleared': {
    size: 10_000,
    run: (size) =>
      new Promise((resolve) => {
        let left = Math.ceil(size / 2);
        const onTimer = () => --left === 0 && resolve();
        for (let index = 0; index < size; index++) {
          const timer = setTimeout(onTimer, 1 + (index % 7));
          if (index % 2 === 1) clearTimeout(timer);
        }
      }),
  },
  'setImmediate chain': { size: 5_000, run: chain((step) => setImmediate(step)) },
  'nextTick chain': { size: 50_000, run: chain((step) => process.nextTick(step)) },
  'lines by for await': {
    size: 20_000,
    setUp(size) {
      const text = Array.from({ length: size }, (_, index) => `${index},record ${index % 97},ok\n`).join('');
      const bytes = Buffer.from(text);
      return Array.from({ length: Math.ceil(bytes.length / 65_536) }, (_, index) =>
        bytes.subarray(index * 65_536, (index + 1) * 65_536),
      );
    },
    async run(_, chunks) {
      let length = 0;
      for await (const line of readline.createInterface({ input: Readable.from(chunks) })) length += line.length;
      return length;
    },
  },
  await: {
    size: 50_000,
    async run(size) {
      let sum = 0;
      for (let index = 0; index < size; index++) sum += await index;
      return sum;
    },
  },
  // Last, because a storage makes every later `await` in the process carry its context.
  'AsyncLocalStorage across await': {
    size: 5_000,
    setUp: () => new AsyncLocalStorage(),
    async run(size, storage) {
      let sum = 0;
      const request = async () => {
        await null;
        await null;
        sum += storage.getStore();
      };
      for (let index = 0; index < size; index++) await storage.run(index, request);
      return sum;
    },
  },
};
