/**
 * The text of a function that makes another, which runs programs and gives what each one logged. Both engines evaluate
 * it, in a realm that is theirs to change.
 */
export const RUNNER = `((setImmediate) => {
  // The engines word their errors differently, and only the kind is compared.
  Error.prototype.toString = function () { return this.name; };

  function show(value, depth = 2) {
    if (typeof value === 'string') return '"' + value + '"';
    if (typeof value === 'bigint') return value + 'n';
    if (typeof value === 'function') return 'function ' + value.name;
    if (Object(value) !== value) return Object.is(value, -0) ? '-0' : String(value);
    if (value instanceof Error) return value.name;
    if (depth === 0) return '...';
    const entry = (key) => {
      const property = Object.getOwnPropertyDescriptor(value, key);
      return key + ':' + ('value' in property ? show(property.value, depth - 1) : 'accessor');
    };
    return (Array.isArray(value) ? value.length : '') + '{' + Object.keys(value).sort().map(entry) + '}';
  }

  function helpers(lines) {
    let steps = 150, flips = 0, passes = 0;
    const kept = [];
    const log = (value) => (lines.push(show(value)), value);
    const step = () => --steps > 0;
    const settle = (promise) => promise.then(log, (error) => log(['rejected', error]));
    return {
      kept, log, show, step, settle,
      o: { x: 1, y: 2 }, p: { y: 0.5, z: 'z' }, list: [1, 2, 3], bytes: new Uint8Array(8), floats: new Float64Array(6),
      keep: (closure) => kept.push(closure),
      flip: () => ++flips % 3 === 1,
      again: () => ++passes % 3 !== 0,
      box: (value) => (Object(value) === value ? value : { x: value }),
      call: (callee, value) => (typeof callee === 'function' ? callee(value) : callee),
      later: async (value) => (await 0, value),
      // Keeps what a loop feeds back into itself from doubling on each pass.
      small(value) {
        if (typeof value === 'string') return value.slice(0, 24);
        if (typeof value === 'bigint') return value % 10n ** 30n;
        if (!Array.isArray(value)) return value;
        return value.length > 8 || value.some(Array.isArray) ? value.length : value;
      },
      // An iterator that tells when it is closed, and in some moods misbehaves.
      counter(count, mood) {
        let at = 0;
        const iterator = {
          [Symbol.iterator]: () => iterator,
          next() {
            if (mood === 0 && at === 1) throw 'next';
            return { done: at >= count, value: at++ };
          },
          return() {
            log('closed');
            if (mood === 1) throw 'return';
            return mood === 2 ? 0 : {};
          },
        };
        return iterator;
      },
      // Resumes a generator of either kind in the ways that the bits of a plan give.
      drive(plan, generator) {
        for (let turn = 0; turn < 5; turn++, plan >>= 2) {
          const way = turn < 1 || plan % 4 > 0 ? 'next' : plan & 4 ? 'return' : 'throw';
          const result = generator[way](turn & 1 ? [turn, 7] : turn);
          if (result instanceof Promise) settle(result);
          else log(result);
        }
      },
    };
  }
  const names = Object.keys(helpers([]));

  async function run(program, waits) {
    const lines = [];
    const given = helpers(lines);
    program(...Object.values(given));
    if (waits) await new Promise((resolve) => setImmediate(resolve));
    for (const closure of given.kept) {
      try { given.log(closure()); } catch (error) { given.log(error); }
    }
    for (const name of ['o', 'list', 'bytes', 'floats']) given.log(given[name]);
    return lines.join('\\n');
  }

  return async (sources, runs) => {
    const logs = [];
    for (const source of sources) {
      try {
        const program = Function(...names, source);
        const outcomes = new Set();
        for (let count = 0; count < runs; count++) outcomes.add(await run(program, source.includes('async')));
        logs.push([...outcomes].join('\\nand on another run\\n'));
      } catch (error) {
        logs.push('failed with ' + show(error));
      }
    }
    return logs;
  };
})`;
