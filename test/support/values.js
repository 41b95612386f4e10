/** A seeded generator of numbers in [0, 1), and of choices from it. */
export function seeded(seed) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  return { next, below, pick: (choices) => choices[below(choices.length)] };
}

const CODE_UNITS = [0, 10, 32, 65, 0x7f, 0x80, 0xe9, 0xff, 0x100, 0xfeff, 0xd800, 0xdc00, 0xd83d, 0xde00, 0xffff];
const NUMBERS = [0, -0, 1, -1, 2 ** 31, -(2 ** 31), 2 ** 53, 0.1, -1e-310, NaN, Infinity, -Infinity];
const KEYS = ['a', 'b', '0', '7', '__proto__', 'constructor', 'toString', '', 'é', '4294967295'];

/** Any value that `structuredClone` can copy, with shared references and cycles. */
export function randomValue(random, depth = 4, made = []) {
  const { below, pick } = random;
  const several = (make) => Array.from({ length: below(5) }, make);
  const child = () => randomValue(random, depth - 1, made);
  const keep = (object) => made[made.push(object) - 1];
  const units = CODE_UNITS.slice(0, pick([5, 8, CODE_UNITS.length]));
  const leaves = [
    () => pick([undefined, null, true, false]),
    () => pick(NUMBERS),
    () => String.fromCharCode(...Array.from({ length: pick([0, 1, 5, 13, 70, 300]) }, () => pick(units))),
    () => BigInt(pick([1, -1])) * (2n ** BigInt(pick([0, 30, 31, 32, 63, 64, 200])) - BigInt(below(2))),
    () => keep(new Date(below(2 ** 40))),
    () => keep(new RegExp(pick(['a+', '\\/', '(?<x>.)']), pick(['', 'gi', 'u']))),
    () => keep(new (pick([Uint8Array, Int16Array, Float64Array]))(several(() => below(100)))),
    () => keep(new Uint8Array(several(() => below(256))).buffer),
    () => keep(Object(pick([1, 'a', true, 5n]))),
    () => pick(made),
  ];
  const branches = [
    () => Object.assign(keep([]), several(child)),
    () => Object.assign(keep([]), { [below(9)]: child(), name: child() }),
    () => {
      const object = keep({});
      const field = { writable: true, enumerable: true, configurable: true };
      several(() => Object.defineProperty(object, pick(KEYS), { ...field, value: child() }));
      return object;
    },
    () => several(() => [pick(NUMBERS), child()]).reduce((map, [key, value]) => map.set(key, value), keep(new Map())),
    () => several(child).reduce((set, value) => set.add(value), keep(new Set())),
  ];
  return pick(depth > 0 && below(3) > 0 ? branches : leaves)();
}
