// Who may read and write a database. The host keeps the locks, so they go when a guest ends, however it ends.

const { allocate, c, heap } = require('internal/sqlite/engine');
const { Status } = require('internal/sqlite/status');

const binding = internalBinding('sqlite');

/** SQLite's exclusive lock is a pending one that has no rival left. */
const Level = { none: 0, shared: 1, reserved: 2, pending: 3, exclusive: 4 };
/** The least that a rival must have in order to stand in the way of each level. */
const BLOCKERS = [Infinity, Level.pending, Level.reserved, Level.reserved, Level.shared];
const IndexLock = { unlock: 1, exclusive: 8 };

class Lock {
  #folder;
  /** @type {number | undefined} */
  #id;
  #level = Level.none;

  /** @param {string} folder */
  constructor(folder) {
    this.#folder = folder;
  }

  get #resource() {
    this.#id ??= binding.openLock(this.#folder);
    return this.#id;
  }

  get highest() {
    return Math.max(this.#level, binding.rivalLevel(this.#resource));
  }

  /** @param {number} level */
  raise(level) {
    if (level <= this.#level) return Status.ok;
    if (!this.#claim(level) && level > Level.shared) return Status.readOnly;
    if (binding.rivalLevel(this.#resource) < BLOCKERS[level]) {
      this.#level = level;
      return Status.ok;
    }
    // A writer that waits for readers to leave keeps new ones out.
    if (this.#level >= Level.reserved) this.#level = Level.pending;
    this.#claim(this.#level);
    return Status.busy;
  }

  /** @param {number} level */
  lower(level) {
    if (level >= this.#level) return;
    this.#claim(level);
    this.#level = level;
  }

  close() {
    if (this.#id !== undefined) binding.closeLock(this.#id);
  }

  /** @param {number} level */
  #claim(level) {
    return binding.claim(this.#resource, /** @type {0} */ (Math.min(level, Level.pending)));
  }
}

/** The index of a write-ahead log. It is in this guest's memory, so no other may use the log meanwhile. */
class SharedIndex {
  /** @type {Map<string, SharedIndex>} */
  static #byPath = new Map();
  #path;
  #lock;
  /** @type {number[]} */
  #regions = [];
  /** The slots that each connection holds, as bits. @type {Map<object, { shared: number, exclusive: number }>} */
  #users = new Map();

  /** @param {string} path @param {Lock} lock */
  constructor(path, lock) {
    this.#path = path;
    this.#lock = lock;
  }

  /** Undefined if another guest has it. @param {string} path @param {object} user */
  static join(path, user) {
    let index = SharedIndex.#byPath.get(path);
    if (index === undefined) {
      const lock = new Lock(`${path}-wal-locks`);
      const status = lock.raise(Level.reserved);
      if (status === Status.busy || (status === Status.readOnly && lock.highest > Level.none)) return void lock.close();
      index = new SharedIndex(path, lock);
      SharedIndex.#byPath.set(path, index);
    }
    index.#users.set(user, { shared: 0, exclusive: 0 });
    return index;
  }

  /** @param {number} number @param {number} size */
  region(number, size) {
    while (this.#regions.length <= number) {
      const address = allocate(size);
      heap.bytes.fill(0, address, address + size);
      this.#regions.push(address);
    }
    return this.#regions[number];
  }

  /** @param {object} user @param {number} first @param {number} count @param {number} flags */
  lock(user, first, count, flags) {
    const slots = ((1 << count) - 1) << first;
    const own = /** @type {{ shared: number, exclusive: number }} */ (this.#users.get(user));
    if (flags & IndexLock.unlock) {
      own.shared &= ~slots;
      own.exclusive &= ~slots;
      return Status.ok;
    }
    const isExclusive = (flags & IndexLock.exclusive) !== 0;
    for (const other of this.#users.values())
      if (other !== own && (other.exclusive | (isExclusive ? other.shared : 0)) & slots) return Status.busy;
    own[isExclusive ? 'exclusive' : 'shared'] |= slots;
    return Status.ok;
  }

  /** @param {object} user */
  leave(user) {
    this.#users.delete(user);
    if (this.#users.size > 0) return;
    SharedIndex.#byPath.delete(this.#path);
    for (const address of this.#regions) c.free(address);
    this.#lock.close();
  }
}

module.exports = { Level, Lock, SharedIndex };
