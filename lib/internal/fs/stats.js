const TYPE_BITS = 0o170000;

/** The type bits of a mode. */
const Kind = {
  fifo: 0o010000,
  characterDevice: 0o020000,
  directory: 0o040000,
  blockDevice: 0o060000,
  file: 0o100000,
  link: 0o120000,
  socket: 0o140000,
};

/** @param {{ mode?: unknown }} stats */
const kindOf = (stats) => Number(stats.mode) & TYPE_BITS;

class StatsBase {
  /** @param {unknown[]} values */
  constructor(values) {
    this.dev = values[0];
    this.mode = values[1];
    this.nlink = values[2];
    this.uid = values[3];
    this.gid = values[4];
    this.rdev = values[5];
    this.blksize = values[6];
    this.ino = values[7];
    this.size = values[8];
    this.blocks = values[9];
  }

  isDirectory() {
    return kindOf(this) === Kind.directory;
  }

  isFile() {
    return kindOf(this) === Kind.file;
  }

  isBlockDevice() {
    return kindOf(this) === Kind.blockDevice;
  }

  isCharacterDevice() {
    return kindOf(this) === Kind.characterDevice;
  }

  isSymbolicLink() {
    return kindOf(this) === Kind.link;
  }

  isFIFO() {
    return kindOf(this) === Kind.fifo;
  }

  isSocket() {
    return kindOf(this) === Kind.socket;
  }
}

class Stats extends StatsBase {
  /** @param {number[]} values as the binding gives them */
  constructor(values) {
    super(values);
    this.atimeMs = values[10];
    this.mtimeMs = values[11];
    this.ctimeMs = values[12];
    this.birthtimeMs = values[13];
  }
}

class BigIntStats extends StatsBase {
  /** @param {bigint[]} values */
  constructor(values) {
    super(values);
    this.atimeMs = values[10] / 1_000_000n;
    this.mtimeMs = values[11] / 1_000_000n;
    this.ctimeMs = values[12] / 1_000_000n;
    this.birthtimeMs = values[13] / 1_000_000n;
    this.atimeNs = values[10];
    this.mtimeNs = values[11];
    this.ctimeNs = values[12];
    this.birthtimeNs = values[13];
  }
}

// Most programs never read the dates, so each is made on first use.
for (const name of ['atime', 'mtime', 'ctime', 'birthtime']) {
  /** @this {unknown} @param {unknown} value */
  const set = function (value) {
    Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
  };
  /** @this {Fields} */
  const get = function () {
    const date = new Date(Math.round(Number(this[`${name}Ms`])));
    if (this instanceof StatsBase && 'mode' in this) Reflect.apply(set, this, [date]);
    return date;
  };
  for (const { prototype } of [Stats, BigIntStats])
    Object.defineProperty(prototype, name, { get, set, enumerable: true, configurable: true });
}

/** @param {(number | bigint)[]} values */
const toStats = (values) =>
  typeof values[0] === 'bigint'
    ? new BigIntStats(/** @type {bigint[]} */ (values))
    : new Stats(/** @type {number[]} */ (values));

/** What `watchFile` reports of a file that is not there. @param {boolean} [bigint] */
const emptyStats = (bigint) => toStats(new Array(14).fill(bigint ? 0n : 0));

/** `fs.Stats`, which takes each value as an argument. */
function publicStats() {
  const Public = function Stats(/** @type {number[]} */ ...values) {
    return toStats(values);
  };
  Public.prototype = Stats.prototype;
  return require('internal/util/deprecate').deprecate(Public, 'fs.Stats constructor is deprecated.', 'DEP0180');
}

class StatFs {
  /** @param {Record<string, number>} volume @param {boolean} [bigint] */
  constructor(volume, bigint) {
    const as = bigint ? BigInt : Number;
    this.type = as(volume.type);
    this.bsize = as(volume.bsize);
    this.frsize = as(volume.bsize);
    this.blocks = as(volume.blocks);
    this.bfree = as(volume.bfree);
    this.bavail = as(volume.bavail);
    this.files = as(volume.files);
    this.ffree = as(volume.ffree);
  }
}

/** Each kind at the index of its `UV_DIRENT_*` constant. */
const KINDS = [0, Kind.file, Kind.directory, Kind.link, Kind.fifo, Kind.socket, Kind.characterDevice, Kind.blockDevice];
const kType = Symbol('type');

/** @param {object} entry */
const kindOfEntry = (entry) => KINDS[/** @type {Record<symbol, number>} */ (entry)[kType]];

class Dirent {
  /** @param {unknown} name @param {number} type @param {unknown} parentPath */
  constructor(name, type, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    /** @type {Fields} */ (/** @type {object} */ (this))[kType] = type;
  }

  isDirectory() {
    return kindOfEntry(this) === Kind.directory;
  }

  isFile() {
    return kindOfEntry(this) === Kind.file;
  }

  isBlockDevice() {
    return kindOfEntry(this) === Kind.blockDevice;
  }

  isCharacterDevice() {
    return kindOfEntry(this) === Kind.characterDevice;
  }

  isSymbolicLink() {
    return kindOfEntry(this) === Kind.link;
  }

  isFIFO() {
    return kindOfEntry(this) === Kind.fifo;
  }

  isSocket() {
    return kindOfEntry(this) === Kind.socket;
  }
}

/** @param {unknown} name @param {number} kind @param {unknown} parentPath */
const toDirent = (name, kind, parentPath) => new Dirent(name, KINDS.indexOf(kind), parentPath);

module.exports = { Dirent, Kind, StatFs, emptyStats, kindOf, publicStats, toDirent, toStats };
