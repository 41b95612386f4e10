// A module knows a JavaScript value by a number. Instances, tables and globals that can hand each other references
// share a store, which keeps those values, and each other, alive. It is collected as a whole like any object, and from
// time to time it lets go of the values whose numbers are in no table, global or running frame.

const binding = internalBinding('webassembly');

const conventions = binding.conventions();
const { MAX_ROOM, ROOM_PER_ROOT_BYTE } = conventions;
const ROOM_PER_ROOT = ROOM_PER_ROOT_BYTE * Int32Array.BYTES_PER_ELEMENT;
const VALUES_BETWEEN_SWEEPS = 1024;

/** Where running frames note their references. @type {Int32Array<ArrayBuffer> | undefined} */
let roots;
let lastNumber = 0;

function rootsAddress() {
  roots ??= new Int32Array(MAX_ROOM / ROOM_PER_ROOT + 1);
  return binding.addressOf(roots.buffer);
}

/** @typedef {import('internal/webassembly/values').Owner} Owner */
/** @typedef {{ heldNumbers(): Iterable<number> }} Member */

class Store {
  /** The store that this one has become a part of. @type {Store | undefined} */
  #parent;
  /** @type {Member[]} */
  #members;
  /** @type {Map<number, unknown>} */
  #values = new Map();
  /** The instances whose functions it may hold. @type {Map<number, Owner>} */
  #owners = new Map();
  #sweepAt = VALUES_BETWEEN_SWEEPS;

  /** @param {Member} member */
  constructor(member) {
    this.#members = [member];
  }

  /** @returns {Store} */
  get #whole() {
    return this.#parent === undefined ? this : this.#parent.#whole;
  }

  /** @param {Store} other */
  join(other) {
    let [larger, smaller] = [this.#whole, other.#whole];
    if (larger === smaller) return;
    if (larger.#members.length < smaller.#members.length) [larger, smaller] = [smaller, larger];
    for (const member of smaller.#members.splice(0)) larger.#members.push(member);
    for (const [number, value] of smaller.#values) larger.#values.set(number, value);
    for (const [number, owner] of smaller.#owners) larger.#owners.set(number, owner);
    smaller.#values.clear();
    smaller.#owners.clear();
    smaller.#parent = larger;
  }

  /** @param {Owner} owner */
  addOwner(owner) {
    this.#whole.#owners.set(owner.number, owner);
  }

  /** @param {number} number */
  ownerOf(number) {
    return /** @type {Owner} */ (this.#whole.#owners.get(number));
  }

  /** @param {unknown} value */
  numberFor(value) {
    if (value === null) return 0;
    const values = this.#whole.#values;
    do lastNumber = (lastNumber % 0x7fffffff) + 1;
    while (values.has(lastNumber));
    values.set(lastNumber, value);
    return lastNumber;
  }

  /** @param {number} number */
  valueAt(number) {
    return number === 0 ? null : this.#whole.#values.get(number);
  }

  /** Call it before `numberFor`, never after: a number that is still on its way to a module would be lost. */
  tidy() {
    const whole = this.#whole;
    if (whole.#values.size >= whole.#sweepAt) whole.#sweep();
  }

  #sweep() {
    const [from, to] = binding.frames();
    const running = roots?.subarray(Math.floor(from / ROOM_PER_ROOT), Math.ceil(to / ROOM_PER_ROOT)) ?? [];
    const kept = new Map();
    let work = this.#members.length;
    for (const numbers of [running, ...this.#members.map((member) => member.heldNumbers())]) {
      for (const number of numbers) {
        if (this.#values.has(number)) kept.set(number, this.#values.get(number));
        work++;
      }
    }
    this.#values = kept;
    this.#sweepAt = kept.size + work + VALUES_BETWEEN_SWEEPS;
  }
}

module.exports = { conventions, rootsAddress, Store };
