const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function* numbers(name, failure) {
  try {
    yield 1;
    yield 2;
  } finally {
    await sleep(1);
    console.log('cleaned up after', name);
    if (failure) await Promise.reject(new Error(failure));
  }
}

const finishing = {
  [Symbol.asyncIterator]: () => finishing,
  next: async () => ({ done: true }),
  return: async () => console.log('return() of a finished iterator'),
};

async function* relay(source) {
  for await (const item of source) if (item === 1) break;
  yield 'relayed';
}

const cases = {
  async break(failure) {
    for await (const _ of numbers('break', failure)) break;
  },
  async return(failure) {
    for await (const item of numbers('return', failure)) return { item };
  },
  async throw(failure) {
    for await (const _ of numbers('throw', failure)) throw new Error('from the body');
  },
  async nested(failure) {
    outer: for await (const _ of numbers('outer')) for await (const _ of numbers('inner', failure)) break outer;
  },
  async caught(failure) {
    try {
      for await (const _ of numbers('outer')) for await (const item of numbers('inner', failure)) throw item;
    } catch (thrown) {
      return `caught ${thrown}`;
    } finally {
      console.log('finally');
    }
  },
  async generator(failure) {
    return (await relay(numbers('a break in a generator', failure)).next()).value;
  },
  async finished() {
    for await (const item of finishing) console.log(item);
  },
  async synchronous() {
    for await (const item of [1, 2].values()) return item;
  },
};

(async () => {
  for (const [name, run] of Object.entries(cases)) {
    for (const failure of [undefined, 'from the cleanup']) console.log(name, await run(failure).catch(String));
  }
})();
