// Programs that get hot on one thing and then meet another. Each returns a list of strings, the same in any engine.
// biome-ignore-all lint: the programs are odd on purpose

/** Runs in the engine under test. `hot` calls a function until it has been compiled, and `attempt` notes one result. */
export function harness(program, spins) {
  const log = [];
  const show = (value) => {
    if (Object.is(value, -0)) return '-0';
    if (Array.isArray(value)) return `[${Array.from({ length: value.length }, (_, at) => show(value[at]))}]`;
    return Object(value) === value ? typeof value : `${typeof value} ${String(value).slice(0, 40)}`;
  };
  const attempt = (callee, ...args) => {
    try {
      log.push(show(callee(...args)));
    } catch (error) {
      log.push(`threw ${error?.name ?? error}`);
    }
  };
  // The compiler takes its time, which it measures in jumps.
  const passTime = () => {
    for (let spin = 0; spin < spins; spin++);
  };
  const hot = (callee, ...args) => {
    for (let round = 0; round < 600; round++) {
      if (round % 299 === 0) passTime();
      try {
        callee(...args);
      } catch {}
    }
    attempt(callee, ...args);
  };
  passTime();
  return Promise.resolve(program({ hot, attempt, log })).then(() => log);
}

export const PROGRAMS = {
  'operators on new kinds of operand'({ hot, attempt, log }) {
    const rope = 'r'.repeat(600) + 's'.repeat(600);
    const values = [
      0,
      -0,
      1,
      -1,
      7,
      33,
      0.5,
      -2.5,
      2 ** 31 - 1,
      -(2 ** 31),
      2 ** 32 + 3,
      2 ** 53,
      1e300,
      NaN,
      -Infinity,
    ];
    values.push('', '7', 'ab', rope, true, null, undefined, 7n, Symbol.iterator, { valueOf: () => 3 });
    const binary = '+ - * / % & | ^ << >> >>> < <= > >= == != === !== && ??'.split(' ').map((sign) => `a ${sign} b`);
    const others = `(a + b) | 0; (a >>> 0) + (b >>> 0) - a; a * 3 + (b - 1); [-a, +b, ~a, !b]; [a++, --b, a];
      { let s = a\n s += b\n s++\n return s }; a ? b : 1.5; [typeof a, typeof b === 'object', typeof a == 'function', a == null];
      [Math.min(a, b), Math.max(a, b), Math.imul(a, b)]; [Math.floor(a), Math.round(b), Math.abs(a), Math.ceil(b), Math.clz32(a)]`;
    for (const text of [...binary, ...others.split(';').map((each) => each.trim())]) {
      for (const warm of [
        [6, 3],
        [1.5, 2.25],
        [2 ** 31 - 1, 5],
        ['a', 'b'],
        [values.at(-1), null],
      ]) {
        const callee = new Function('a', 'b', text.startsWith('{') ? text : `return ${text}`);
        log.push(`${text} after ${typeof warm[0]}`);
        hot(callee, ...warm);
        for (const [index, a] of values.entries())
          for (const b of [a, values[(index * 7 + 2) % values.length], 0, -1]) attempt(callee, a, b);
      }
    }
  },

  'elements of other arrays, and outside them'({ hot, attempt }) {
    const types = [
      Array,
      Uint8ClampedArray,
      Int8Array,
      Uint16Array,
      Int32Array,
      Uint32Array,
      Float32Array,
      Float64Array,
    ];
    for (const Type of types) {
      const copy = new Function('a', 'i', 'v', 'a[i] = v; a[i] += 1; return [a[i], a.length]');
      const array = Type.from([1, 2, 3]);
      hot(copy, array, 1, Type.name.length % 2 ? 5 : 5.5);
      for (const value of [-1, 0.5, 1.5, 254.5, 300, 2 ** 32 - 2, -1e20, NaN, '9', null])
        attempt(copy, array, 2, value);
      for (const index of [3, 4, -1, 0.5, -0, '1', 9]) attempt(copy, array, index, 8);
      for (const other of [Object.freeze([1]), Object.preventExtensions([]), 'ab', {}, null, new Int16Array(1)])
        attempt(copy, other, 0, 8);
    }
    const first = (array) => [array[0], array.length];
    const bytes = new Float64Array(new BigUint64Array([0x7ff8000900000010n]).buffer);
    hot(first, bytes);
    Object.defineProperty(Float64Array.prototype, 'length', { value: 'other' });
    attempt(first, bytes);
    const stack = (array) => [array.push(1), array.pop(), array.pop()];
    hot(stack, []);
    const fixed = Object.defineProperty([1], 'length', { writable: false });
    for (const array of [new Array(2), fixed, { length: 1, push: [].push, pop: [].pop }]) attempt(stack, array);
  },

  'characters of other strings'({ hot, attempt }) {
    const readers = [(s, i) => s[i], (s, i) => s.charAt(i), (s, i) => s.charCodeAt(i), (s, i) => s.codePointAt(i)];
    for (const read of [...readers, (_, i) => String.fromCharCode(i), (s, i) => ({ 1: 'one', b: 'bee' })[s[i]]]) {
      hot(read, 'abc', 1);
      for (const text of ['01', 'é€', '😀😀', 'x'.repeat(600) + 'y'.repeat(600), '', ['p', 'q'], 5]) {
        for (const index of [0, 1, 1.5, -1, 700, 8364, '1']) attempt(read, text, index);
      }
    }
  },

  'shapes and prototypes that change'({ hot, attempt }) {
    const changes = [
      (o) => delete o.x,
      (o) => Object.freeze(o),
      (o) => Object.preventExtensions(o),
      (o) => Object.defineProperty(o, 'x', { get: () => 'own getter' }),
      (o) => Object.assign(o, { m: 'own', absent: 'own' }),
      (o) => Object.setPrototypeOf(o, { m: 'other' }),
      (_, near) => Object.assign(near, { m: 'nearer', absent: 'near' }),
      (_, near) => Object.setPrototypeOf(near, new Proxy({}, { get: () => 'trap', set: () => true })),
      (_, __, far) => Object.assign(far, { m: 'changed' }),
      (_, __, far) => delete far.m,
      (_, __, far) => Object.defineProperty(far, 'm', { get: () => 'getter' }),
      (_, __, far) => Object.defineProperty(far, 'added', { set() {} }),
      (_, __, far) => Object.defineProperty(far, 'added', { value: 'fixed' }),
      (_, __, far) => Object.assign(far, Object.fromEntries(Array.from({ length: 99 }, (_, at) => [`k${at}`, at]))),
    ];
    for (const change of changes) {
      const far = { m: 'far' };
      const near = Object.create(far);
      const make = () => Object.assign(Object.create(near), { x: 1 });
      const use = new Function(
        'o',
        '"use strict"; const seen = [o.x, o.m, o.absent]; o.x = 2; o.added = 3; return [seen, o.x, o.added]',
      );
      hot(() => use(make()));
      const object = make();
      change(object, near, far);
      attempt(use, object);
      hot(() => use(make()));
    }
  },

  'large objects, and arrays that are filled backwards'({ hot, attempt }) {
    const large = (size) => Object.fromEntries(Array.from({ length: size }, (_, at) => [`k${at}`, at]));
    const extend = (object) => {
      object.added = object.k1;
      return object;
    };
    for (const size of [3, 255, 300]) {
      const objects = Array.from({ length: 601 }, () => large(size));
      const done = [];
      hot(() => done.push(extend(objects.pop())));
      delete done[599].added;
      attempt(() => done.slice(-3).map((object) => [object.added, Object.keys(object).length]));
    }
    const fill = (array, from, to) => {
      for (let at = from; at >= to; at--) array[at] = at;
      return [array, array[0], array[from + 1], Object.keys(array).join()];
    };
    hot(() => fill([], 5, 0));
    const guarded = Object.defineProperty([], 1, { get: () => 'getter' });
    for (const array of [[], new Array(9), Object.assign([], { name: 1 }), guarded])
      for (const to of [2, 0]) attempt(fill, array, 4, to);
    Array.prototype[6] = 'inherited';
    const filled = fill([], 5, 1)[2];
    Array.prototype.length = 0;
    attempt(() => filled);
  },

  'built-ins and globals that are replaced'({ hot, attempt }) {
    globalThis.shared = 1;
    const use = (text) => [Math.floor(2.5), text.charCodeAt(0), Array.isArray(text), shared++, text.extra];
    const walk = (list) => {
      const [first] = list;
      let sum = first;
      for (const item of list) if ((sum += item) > 5) break;
      return sum;
    };
    hot(use, 'a');
    hot(walk, [1, 2, 3, 4]);
    const { floor } = Math;
    const { charCodeAt } = String.prototype;
    const iterators = Object.getPrototypeOf([].values());
    const { next } = iterators;
    Math.floor = Math.ceil;
    Object.assign(String.prototype, { charCodeAt: () => 'replaced', extra: 'extra' });
    attempt(use, 'a');
    Object.assign(String.prototype, { charCodeAt });
    Object.assign(Math, { floor });
    Object.defineProperty(globalThis, 'shared', { get: () => 'getter' });
    attempt(use, 'a');
    delete globalThis.shared;
    attempt(use, 'a');
    let closed = 0;
    iterators.return = () => ({ closed: closed++ });
    const sum = walk([1, 2, 3, 4]);
    delete iterators.return;
    iterators.next = () => ({ value: 9 });
    const other = walk([1]);
    iterators.next = next;
    attempt(() => [sum, closed, other]);
    for (const list of [new Set([4, 5]), 'abc', Object.assign([1], { 3: 2 }), new Uint8Array(3)]) attempt(walk, list);
  },

  'callees and constructors that change'({ hot, attempt }) {
    function Point(x) {
      this.x = x;
      if (x === 'other') return [x];
    }
    class Base {
      #secret = 1;
      static reveal = (object) => object.#secret++;
    }
    class Derived extends Base {
      constructor(x) {
        if (x !== 'early') super();
        this.x = x;
        if (x === 'other') return 1;
      }
    }
    const build = (Type, x) => {
      const object = new Type(x);
      return [object.x, object.tag, object instanceof Type, object instanceof Point];
    };
    for (const Type of [Point, Derived, Point.bind(null), Array, () => {}]) {
      hot(build, Type, 1);
      for (const x of ['other', 'early']) attempt(build, Type, x);
    }
    Point.prototype = { tag: 'new' };
    attempt(build, Point, 1);
    Object.defineProperty(Point, Symbol.hasInstance, { value: () => false });
    attempt(build, Point, 1);
    hot(Base.reveal, new Derived());
    attempt(Base.reveal, {});
    const sloppy = new Function('a', 'b', 'arguments[0] = 5; b = typeof this; return [a, b, arguments.length]');
    const call = (callee, receiver) => callee.call(receiver, 1);
    for (const callee of [sloppy, (a, b = 2, ...rest) => [a, b, rest], Math.abs, Base, 5]) {
      hot(call, callee, {});
      for (const receiver of [undefined, 5]) attempt(call, callee, receiver);
    }
  },

  'operands that are freed while they are in use'({ hot, attempt }) {
    const fresh = () => ({ inner: { text: `a${'b'.repeat(3)}` } });
    const overwrite = (o) => [o.inner, (o.inner = fresh()), fresh().inner.text].map((each) => each.text ?? each);
    const reassign = (o) => {
      let held = fresh();
      return [held.inner.text, held, (held = o), held.inner.text, (held = held.inner).text].join();
    };
    const drop = (o) => o.inner.text + ((o.inner = null), fresh().inner.text);
    const grow = () => {
      let text = fresh().inner.text;
      const before = [text, (text += 'c'), text];
      text += text;
      return [before, text];
    };
    for (const callee of [overwrite, reassign, drop, grow]) hot(() => callee(fresh()));
  },

  async 'loops that are entered, left and suspended'({ attempt, log }) {
    let sum = 0;
    outer: for (let row = 0; row < 300; row++) {
      for (let column = 0; column < 300; column++) {
        try {
          sum += row === 200 ? 0.5 : column * row;
          if (column === 290 && row % 50 === 0) throw row;
          if (column === 295) continue outer;
        } catch (thrown) {
          log.push(`${thrown} ${sum}`);
        } finally {
          if (row === 299 && column === 9) sum = `${sum}`;
        }
      }
    }
    function* count(step) {
      for (let at = 0; ; at += step) step = (yield { at, step }) ?? step;
    }
    const counter = count(1);
    for (let round = 0; round < 3000; round++) sum = counter.next(round === 2990 ? 'x' : undefined).value.at;
    attempt(() => sum);
    attempt(() => counter.throw('stop'));
    sum = 0;
    for (let round = 0; round < 3000; round++) sum += { a: round, b: await (round === 2900 ? 0.5 : 1) }.b;
    attempt(() => sum);
  },

  'numbers that the frame does not have yet'({ hot, attempt }) {
    const fail = (value) => {
      if (value > 100) throw new RangeError();
      return value;
    };
    const programs = [
      (a, b) => {
        let sum = a * 0.5;
        try {
          sum += 1.5;
          sum = fail(b) + sum;
          sum *= 2;
        } catch {
          return sum;
        } finally {
          a = sum - 1;
        }
        return [a, sum];
      },
      (a, b) => {
        var carried = 0.5;
        const seen = [];
        for (let round = 0; round < 4; round++) {
          seen.push(carried);
          const scaled = a * round;
          carried = round & 1 ? scaled + b : scaled;
          for (const step of [1, 2]) if (step < round) continue;
        }
        return seen;
      },
      (a, b) => {
        function* halves(rest) {
          for (let count = 0; ; count++) {
            rest = rest / 2;
            yield rest + b + count;
          }
        }
        const [first, , third] = halves(a);
        return [first, third];
      },
      (a, b) => {
        let value = { a };
        value = a + 0.25;
        const before = value + (value = b * 2);
        return [before, value, typeof value, value ?? 0, value === b + b];
      },
    ];
    for (const program of programs) {
      hot(program, 3, 4);
      for (const b of [0.5, 101, 2 ** 31, '7', 7n, undefined, { valueOf: () => 200 }]) attempt(program, 3, b);
    }
  },

  'arrays and captured variables that change between two reads'({ hot, attempt }) {
    let list;
    let count;
    const changes = [
      () => 0,
      () => (list.length = 1),
      () => list.push(...new Array(200).fill(9)),
      () => (list = new Float64Array([0.5, 1.5, 2.5])),
      () => (count = 'many'),
    ];
    const programs = [
      (other) => [list[0] + count, +other, list[2] + count, list[150]],
      (other) => [list[0], (list[3] = count), (list[4] = list[3]), other.got, list[4], list[2]],
      (other) => [list[1], list.pop?.(), list[2], (count += 1), count, +other, (list = [7, 8]), list[1]],
      (other, same = list) => [same[2], list.pop?.(), same[2], +other, (same = [5, 6, 7])[2], same[1], list[1]],
    ];
    const run = (program, change) => {
      [list, count] = [[1, 2, 3], 5];
      const act = () => (change(), 1);
      return program(Object.defineProperty({ valueOf: act }, 'got', { get: act }));
    };
    for (const program of programs) {
      hot(run, program, changes[0]);
      for (const change of changes) hot(run, program, change);
    }
    globalThis.tally = 1;
    const throughGlobal = new Function(
      'step',
      'return [tally, (globalThis.tally += step), tally, (this["tally"] = 1), tally]',
    );
    hot(throughGlobal, 2);
    const buffer = new ArrayBuffer(16, { maxByteLength: 64 });
    const view = new Uint8Array(buffer).fill(3);
    const around = (size) => [view[8], +{ valueOf: () => (buffer.resize(size), 0) }, view[8], view[40]];
    hot(around, 16);
    for (const size of [64, 4, 64]) attempt(around, size);
  },

  'small callees that meet something new'({ hot, attempt }) {
    const callees = `(a, b) => a * b + 0.5; (a, b) => (a < 0 ? -a : a > b ? b : a); (a) => a.x; (a, b, c) => c ?? b; () => 'text';
      (a, b) => { const sum = a + b, twice = sum * 2
 a = twice - a
 return [a, sum] }; (a, b) => { a.x = b }; (a, b) => (a.x = a.x + b);
      function (a) { return this === undefined || this.x + a }; function (a) { 'use strict'
 return typeof this }; (a, b) => a && b;
      (a, b) => { if (b === 7) return late
 let late = a
 return late }; (a, b) => Math.abs(a) + inner(b); (a, b) => (total += b);
      (a, b) => { if (b === null) throw new RangeError()
 return b }; (a, b) => a.list.push(b); (a, b) => a.list[b]; (a) => 'x' in a`;
    const values = [3, -2, 0.5, 2 ** 31 - 1, 7, '7', null, undefined, 7n, { x: 1, list: [] }, { list: 'ab', x: 'y' }];
    const callers = ['f(a, b)', 'holder.f(a, b)', '[a, f(a), f(b, a, {}, 4), b]', 'f({ x: a, list: [b] }, b)'];
    for (const callee of callees.split(';')) {
      for (const call of callers) {
        const [caller, replace] =
          new Function(`let total = 0, inner = (n) => n + 1, f = ${callee}; const holder = { x: 2, f };
          return [(a, b) => ${call}, (next) => (holder.f = f = inner = next)]`)();
        const first = callee.includes('a.') || callee.includes(' in ') ? { x: 1, list: [5] } : 5;
        hot(caller, first, 0);
        hot(caller, first, 6);
        for (const a of values) attempt(caller, a, 2), attempt(caller, first, a);
        attempt(() => first.x);
        for (const next of [() => 'other', Math.max, class {}, async () => 1, 5])
          replace(next), attempt(caller, first, 2);
      }
    }
  },

  'a small callee that is freed'({ hot, attempt }) {
    const caller = (holder) => holder.take()(1);
    const slot = { take: () => [slot.callee, (slot.callee = slot.next)][0] };
    slot.callee = slot.next = new Function('n', `return n ? 'a constant of its own' : 0`);
    hot(caller, slot);
    hot(caller, slot);
    slot.next = undefined;
    attempt(caller, slot);
    for (let round = 0; round < 20; round++) {
      slot.callee = slot.next = new Function('n', `return n ? 'a constant of round ${round}' : 0`);
      hot(slot.callee, 1);
      attempt(caller, slot);
    }
  },

  'an object that changes its shape between two uses'({ hot, attempt }) {
    const changes = [
      () => 0,
      (o) => delete o.a,
      (o) => Object.freeze(o),
      (o) => Object.defineProperty(o, 'c', { get: () => 'got', set() {} }),
      (o) => Object.assign(o, { a: 'text', b: {}, c: [1] }, 'a longer list of properties'),
    ];
    const others = [
      { c: 1, b: 2, a: 3 },
      { a: 1, b: 2 },
      { a: 1, b: 2, c: 3, d: 4 },
      Object.create({ a: 1, b: 2, c: 3 }),
    ];
    const programs = [
      (o, act) => [o.a, o.b, act(o), (o.b = 5), o.b, o.c, o.a],
      (o, act, other) => [o.a, (o = other).a, o.c, (o.c += 1), +{ valueOf: () => (act(o), 1) }, o.c],
      (o, act) => [o.a > 0 ? o.b : act(o), (o.extra = o.c), o.extra, o.a, o.b++, o.c],
    ];
    const make = () => ({ a: 1, b: 2, c: 3 });
    for (const program of programs) {
      hot(() => program(make(), changes[0], make()));
      for (const change of changes) attempt(program, make(), change, make());
      for (const other of others) attempt(program, { ...other }, changes[0], other);
    }
  },

  'getters, names and bound functions'({ hot, attempt }) {
    class Base {
      #mark;
      get size() {
        return 1;
      }
      static has = (value) => #mark in value;
    }
    class Heir extends Base {}
    const heir = new Heir();
    const read = (object, key) => [object.size, key in object, 'size' in object, Base.has(object)];
    hot(read, heir, 'constructor');
    for (const key of ['absent', 'si' + 'ze'.repeat(1), 0, Symbol.iterator, 1n]) attempt(read, heir, key);
    const trapped = new Proxy({}, { has: () => true, get: () => 'trapped' });
    for (const object of [{}, trapped, Object.create(trapped), new Uint8Array(1), 'text']) attempt(read, object, 'NaN');
    for (const descriptor of [{ get: () => 2 }, { get: undefined }, { value: 3 }]) {
      Object.defineProperty(Base.prototype, 'size', descriptor);
      hot(read, heir, 'constructor');
    }
    function describe(...args) {
      return [this.name, ...args];
    }
    const call = (callee) => callee(1, 2);
    hot(call, describe.bind({ name: 'first' }));
    for (const target of [describe.bind({ name: 'inner' }), describe.bind({}, 0), Heir, Math.max, trapped.toString])
      attempt(() => call(target.bind({ name: 'outer' })));
  },

  'a stack that overflows'({ hot, attempt }) {
    const sizes = [0, 3, 40, 200].map((size) => Array.from({ length: size }, (_, at) => `v${at}`));
    for (const names of sizes) {
      const locals = names.map((name) => `let ${name} = n * 0.5;`).join('');
      for (const recur of ['f(n - 1)', 'new f(n - 1)', '({ get g() { return f(n - 1) } }).g']) {
        const f = new Function(
          `return function f(n) { ${locals} for (let i = 0; i < 1; i++) if (n) ${recur}; return 0 + ${names.join('+') || 0} }`,
        )();
        hot(f, 2);
        attempt(f, -1);
      }
    }
  },
};
