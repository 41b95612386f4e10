/** Runs in a guest, so it refers to nothing outside itself. Makes what no well-behaved program would send. */
export function oddValue(seed) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % limit;
  };
  const pick = (choices) => choices[below(choices.length)];
  const made = [];
  const keys = ['a', 'b', '0', '1000', '4294967294', '4294967295', '__proto__', 'then', 'toString', 'length'];
  keys.push('name', 'message', 'stack', 'code', 'cause', 'errors', 'source', 'flags', 'buffer', 'byteLength', 'stdout');
  const size = () => pick([0, 1, 2, 3, 40, 200]);
  const meddle = () => {
    const victim = pick(made);
    pick([
      () => Object.keys(victim).map((key) => delete victim[key]),
      () => Reflect.set(victim, 'length', 0),
      () => victim.clear(),
      () => victim.buffer.transfer(),
      () => victim.buffer.resize(0),
      () => Object.setPrototypeOf(victim, null),
      () => Object.assign(victim, { late: make(1) }),
    ])();
  };
  const leaves = [
    () => pick([undefined, null, true, -0, 0.5, 2 ** 31, NaN, -1, Symbol.iterator]),
    () => pick(['', 'Error', 'AggregateError', '\ud800', 'é'.repeat(size() * 30) + '€'.repeat(size() * 30), '(']),
    () => pick([1n, -1n]) << BigInt(size() * 20),
    () => pick(made),
    () => pick([() => 1, async () => {}, class {}, Math.max, globalThis.give]),
    () => pick([Promise.resolve(), new WeakMap(), [].keys(), (function* () {})(), Object(Symbol()), Math]),
    () => pick([() => new URL('a:b'), () => new Headers(), () => new AbortController(), () => new Event('e')])(),
  ];
  /** It has the tag of one of the web's classes, and nothing else right. */
  const lookalike = (child) => {
    const tag = pick([
      'URL',
      'Headers',
      'Blob',
      'Request',
      'Response',
      'AbortSignal',
      'ReadableStream',
      'WritableStream',
    ]);
    const usual = {
      href: 'a:b',
      url: 'http://a.test/',
      method: 'PUT',
      status: 200,
      statusText: '',
      headers: [['a', 'b']],
    };
    Object.assign(usual, {
      body: null,
      signal: undefined,
      aborted: true,
      reason: 1,
      redirect: 'manual',
      locked: false,
    });
    const fields = { ...usual, [pick(Object.keys(usual))]: child(), [Symbol.iterator]: () => [child()].values() };
    return Object.assign(Object.create({ [Symbol.toStringTag]: tag }), fields);
  };
  const chunks = (child) => {
    const chunk = child();
    const steps = [(output) => output.enqueue(chunk), (output) => output.close(), (output) => output.error(chunk)];
    return new ReadableStream({ pull: (output) => pick(steps)(output), cancel: () => Promise.reject(chunk) });
  };
  const live = [
    lookalike,
    chunks,
    (child) =>
      new Response(pick([() => chunks(child), () => 'é'.repeat(size() * 400), () => new Uint8Array(size())])()),
    (child) =>
      new Request('http://a.test/', {
        method: 'PUT',
        body: chunks(child),
        duplex: 'half',
        signal: AbortSignal.abort(child()),
      }),
    () => new File(['a', new Uint8Array(size())], pick(keys)).slice(below(3)),
    (child) => ({ later: pick([Promise.resolve(child()), new Promise(() => {})]) }),
    (child) => ({ [Symbol.asyncIterator]: pick([child, () => ({ next: child, return: child })]) }),
    (child) => new WritableStream({ write: child, abort: () => Promise.reject(child()) }),
    async function* items(child) {
      yield child();
      throw child();
    },
  ];
  const empties = [
    () => ({}),
    () => ({}),
    () => Object.create(pick([null, Error.prototype, Map.prototype, Array.prototype, { inherited: 1 }])),
    () => new Array(pick([0, 3, 1000, 2 ** 32 - 1])),
    () => new (pick([Error, TypeError, class extends RangeError {}]))('e'),
    () => new AggregateError([]),
    () => new Date(pick([0, NaN])),
    () => new RegExp(pick(['a', '\\p{L}', '[\\W]']).repeat(size()), pick(['', 'u', 'iu'])),
    () => Object(pick([1, 'text', 1n])),
    () => new (pick([Uint8Array, Float16Array, DataView]))(new ArrayBuffer(16, { maxByteLength: 32 }), pick([0, 8])),
    () => pick([() => Buffer.alloc(size()), () => new SharedArrayBuffer(4)])(),
  ];
  const filled = [
    (child) => Array.from({ length: size() }, child),
    (child) => new Map(Array.from({ length: size() }, () => [child(), child()])),
    (child) => new Set(Array.from({ length: size() }, child)),
    (child) => Object.fromEntries(Array.from({ length: size() }, (_, index) => [`k${index}`, child()])),
    (child) => Array.from({ length: size() }, () => ({ id: child(), name: child() })),
    (child) => new Proxy(pick([{ a: 1 }, [1], () => {}]), { [pick(['get', 'ownKeys', 'getPrototypeOf'])]: child }),
    (child) =>
      Array.from({ length: pick([3, 40, 1100]) }).reduce((inner) => pick([[inner, inner], { inner }]), child()),
  ];
  function make(depth) {
    if (depth === 0 || made.length > 60 || below(4) === 0) return pick(leaves)();
    const child = () => make(depth - 1);
    const object = below(2) === 0 ? pick(empties)() : pick(below(4) === 0 ? live : filled)(child);
    made.push(object);
    for (let count = below(3); count > 0; count--) {
      const value = child();
      const get = () => {
        meddle();
        return value;
      };
      const field = below(5) === 0 ? { get } : { value, writable: true };
      Reflect.defineProperty(object, pick(keys), { ...field, enumerable: below(6) > 0, configurable: true });
    }
    return object;
  }
  return make(3);
}
