/** Arguments that are nearly right: real ones with a small change, and parts of whatever the host has been seen to say. */
import { setOwn } from '../../runtime/values/objects.ts';
import { randomValue } from '../support/values.js';

const NUMBERS = [0, 1, 2, 3, 4, 9, 16, 64, 0o777, 1000, 65_536, 1e7, -0, -1, 0.5, NaN, Infinity, -Infinity].concat(
  [31, 32, 53].flatMap((bits) => [2 ** bits - 1, 2 ** bits, -(2 ** bits)]),
);
const PATHS = ['/', '.', '..', '/tmp', '/tmp/x', '/app', '/tmp/../../secret.txt', '../secret.txt', '/dev/zero'];
const TEXTS = ['', 'a', 'a\0b', '\ud800', '%', '{}', '[[]]', '__proto__', 'constructor', 'then', 'x'.repeat(70_000)];
const WORDS = ['utf8', 'hex', 'sha256', 'en-US', '127.0.0.1', 'localhost', 'SIGTERM', 'fs', 'http://localhost/'];
const BYTES = [0, 1, 12, 16, 32, 70_000].map((length) => new Uint8Array(length).fill(length));
const CONTAINERS = [[], ['a'], [1, 2], [[]], {}, { length: 2 ** 32 }, { toString: 1 }, { 1000: 1 }, new Array(2 ** 31)];
const OTHERS = [undefined, null, true, false, 5n, 2n ** 200n, new Float64Array(3), new ArrayBuffer(5), new Date(NaN)];
const STOCK = [...NUMBERS, ...PATHS, ...TEXTS, ...WORDS, ...BYTES, ...CONTAINERS, ...OTHERS];
const MAX_SEEN = 400;

const sortOf = (value) => (value instanceof Uint8Array ? 'bytes' : Array.isArray(value) ? 'list' : typeof value);
const isContainer = (value) =>
  Array.isArray(value) ? value.length < 1000 : value?.constructor === Object && value.$guest === undefined;

export class Mutator {
  #random;
  #seen = [];
  #keys = ['length'];

  constructor(random) {
    this.#random = random;
  }

  /** Handles, keys and names that an op took or gave are what the next op is most likely to accept. */
  learn(value, depth = 0) {
    const { below } = this.#random;
    if (value === undefined || value?.isGuestValue || depth > 3) return;
    this.#seen[this.#seen.length < MAX_SEEN ? this.#seen.length : below(MAX_SEEN)] = value;
    if (!isContainer(value)) return;
    for (const key of Object.keys(value).slice(0, 12)) {
      if (!Array.isArray(value)) this.#keys[Math.min(this.#keys.length, below(MAX_SEEN))] = key;
      this.learn(value[key], depth + 1);
    }
  }

  /** Something of the guest's own, which only it can make. */
  guestValue() {
    return { $guest: this.#random.below(1000) };
  }

  any() {
    const { below, pick } = this.#random;
    if (below(20) === 0) return randomValue(this.#random, 2);
    return pick(below(2) === 0 && this.#seen.length > 0 ? this.#seen : STOCK);
  }

  /** Most values stop at the codec, so this looks for one that passes. A refusal may well list the choices. */
  fitting(codec) {
    if (codec.wire === 'guest') return this.guestValue();
    let hints = [];
    for (let attempt = 0; attempt < 30; attempt++) {
      const value = hints.length > 0 && attempt % 2 === 1 ? this.#random.pick(hints) : this.any();
      try {
        codec.parse(value);
        return value;
      } catch (error) {
        hints = /one of (.*)/.exec(error.message)?.[1].split(', ') ?? [];
      }
    }
    return this.any();
  }

  change(value) {
    const { below, pick } = this.#random;
    if (below(8) === 0) return this.any();
    if (isContainer(value) && below(6) > 0) return this.#changePart(value);
    if (below(2) === 0) {
      for (let attempt = 0; attempt < 20; attempt++) {
        const other = this.any();
        if (sortOf(other) === sortOf(value)) return other;
      }
    }
    if (typeof value === 'number') return pick([value + 1, value - 1, value * 2, -value, value * 1024, value >> 1]);
    if (typeof value === 'boolean') return !value;
    if (typeof value === 'string') return this.#changeText(value);
    return value instanceof Uint8Array ? this.#changeBytes(value) : this.any();
  }

  #changePart(container) {
    const { below, pick } = this.#random;
    const copy = Array.isArray(container) ? container.slice() : { ...container };
    const keys = Object.keys(copy);
    if (keys.length === 0 || below(5) === 0) {
      setOwn(copy, Array.isArray(copy) ? copy.length : pick(this.#keys), this.any());
      return copy;
    }
    const key = pick(keys);
    if (below(8) > 0) setOwn(copy, key, this.change(copy[key]));
    else if (Array.isArray(copy)) copy.splice(key, 1);
    else delete copy[key];
    return copy;
  }

  #changeText(text) {
    const { below, pick } = this.#random;
    const at = below(text.length + 1);
    const [before, after] = [text.slice(0, at), text.slice(at)];
    const stretched = () => before + after.slice(0, 1 + below(4)).repeat(pick([2, 100, 5000])) + after;
    const swapped = () => before + pick([...'\0\r\n/\\"([{<*:-9Aé\ud800']) + after.slice(below(2));
    return pick([() => before, () => after, stretched, swapped, swapped])();
  }

  #changeBytes(bytes) {
    const { below, pick } = this.#random;
    if (below(4) === 0) return bytes.slice(below(2), below(bytes.length + 1));
    const copy = new Uint8Array(bytes.length + below(2));
    copy.set(bytes);
    const at = below(copy.length);
    return copy.fill(pick([0, 1, 0x7f, 0x80, 0xff, below(256)]), at, at + pick([1, 1, 1, 4, 64]));
  }
}
