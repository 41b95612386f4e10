// The engine build moves these instructions out of the interpreter. Each must work, and throw to the right `catch`.
const fail = () => {
  throw new Error('thrown');
};
const hostile = new Proxy({}, new Proxy({}, { get: () => fail }));
class Base {
  get value() {
    return 1;
  }
  set value(next) {
    this.stored = next;
  }
}
class Derived extends Base {
  #field = 2;
  #method() {
    return this.#field++;
  }
  static has = (object) => #field in object;
  static read = (object) => object.#method();
  ['com' + 'puted'](key) {
    super[key] += 1;
    super.value++;
    return this.stored;
  }
}
const uses = {
  arguments: (given) =>
    (function (first, ...rest) {
      return [arguments.length, first, rest, ...given];
    })(1, 2, 3),
  spread: (given) => ({ __proto__: null, ...given, [typeof given]: () => {}, list: [0, ...given] }),
  construct: (given) => new Array(...given),
  destructure({ length, ...others }) {
    const target = {};
    [target.a, target[length] = 5] = [length];
    return [target, others];
  },
  classes: (given) => [Derived.has(given), new Derived().computed('value'), Derived.read(new Derived()), given.length],
  brand: (given) => Derived.read(given),
  extend: (given) => class extends given.constructor {}.name,
  scope: new Function(
    'given',
    'var n = 1; with (given) { n += length; length++; delete n; return [n, join(), typeof absent] }',
  ),
  evaluate: (given) => [eval('given.length'), eval(...['1 + 2'])],
  enumerate(given) {
    const keys = [];
    for (const key in given) keys.push(key);
    return keys;
  },
  iterate(given) {
    function* relay() {
      yield* given;
    }
    for (const item of relay()) return item;
  },
  operators: (given) => [
    0 in given,
    given instanceof Array,
    delete given[0],
    given.length ** 2,
    3n ** 2n,
    /a/g.test('a'),
  ],
  update: (given) => [given[0]++, (given[1] ??= 4), (given[0] &&= 0), given],
};

for (const [name, use] of Object.entries(uses)) {
  for (const given of [[7, 8], hostile]) {
    try {
      console.log(name, 1 + 1, use(given));
    } catch (error) {
      console.log(name, error.name);
    }
  }
}

(async () => {
  for await (const item of [Promise.resolve(1), 2]) console.log(item);
  for await (const item of hostile) console.log(item);
})().catch((error) => console.log(error.message));
