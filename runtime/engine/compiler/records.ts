/** What the compiler, the code that it writes and the engine's edits keep in guest memory, and agree on. */
import { Address, Tag } from '../layout.ts';

/** The kinds of value, as bits of a set. `internal` is an uninitialised variable or the mark of a `try`. */
export const Kind = {
  int: 1,
  float: 2,
  boolean: 4,
  nullish: 8,
  string: 16,
  rope: 32,
  object: 64,
  other: 128,
  internal: 256,
} as const;
export const NUMBER: number = Kind.int | Kind.float;
export const TEXT: number = Kind.string | Kind.rope;
export const COUNTED: number = TEXT | Kind.object | Kind.other;
/** All that a program can see. */
export const ANY = 255;
export const UNKNOWN: number = ANY | Kind.internal;

export const FIRST_TAG: number = Tag.bigInt;
const KINDS_BY_TAG: Record<number, number> = {
  [Tag.string]: Kind.string,
  [Tag.rope]: Kind.rope,
  [Tag.object]: Kind.object,
  [Tag.int]: Kind.int,
  [Tag.boolean]: Kind.boolean,
  [Tag.null]: Kind.nullish,
  [Tag.undefined]: Kind.nullish,
  [Tag.uninitialized]: Kind.internal,
  [Tag.catchOffset]: Kind.internal,
  [Tag.exception]: Kind.internal,
};
/** From `FIRST_TAG` on. Any tag past these is a float's. */
export const TAG_KINDS: readonly number[] = /* @__PURE__ */ Array.from(
  { length: Tag.shortBigInt - FIRST_TAG + 1 },
  (_, index) => KINDS_BY_TAG[FIRST_TAG + index] ?? Kind.other,
);

/** The addresses of the compiler's own words. */
export const Root = {
  /** How many calls make a function warm. With 0, none does. */
  warmAfter: Address.compiler,
  /** The address of each profile, by its number. */
  profiles: Address.compiler + 4,
  lastProfile: Address.compiler + 8,
  /** The address of a string for each Latin-1 character. */
  characters: Address.compiler + 12,
  /** The caches that have been filled since the last collection, each with the shape that is held for it. */
  log: Address.compiler + 16,
  logSize: Address.compiler + 20,
  /** The caches in the log below this are empty already. */
  logCleared: Address.compiler + 24,
  misses: Address.compiler + 28,
  /** An `undefined`, where a cache finds a property that is absent. */
  absent: Address.compiler + 32,
  /** How a note names each of `NATIVES`, in 16 bits. */
  natives: Address.compiler + 40,
  /** No profile has had a number as high as this. */
  profileCount: Address.compiler + 124,
} as const;
export const MAX_PROFILES = 16_384;
export const LOG_BYTES = 131_072;
/**
 * A call's own note has no room for its callee, so a table after the log has them, by the call's address. The bytecode
 * is 0 once there has been a second.
 */
export const CalleeNote = { table: LOG_BYTES, count: 4093, call: 0, bytecode: 4, size: 8 } as const;
export const STRICT_MODE = 1;

/** What a warm function has beside its bytecode. One allocation holds this and all that it points to. */
export const Profile = {
  bytecode: 0,
  /** Each instruction that the interpreter runs takes one, and at zero the host is asked to compile. */
  patience: 4,
  /** With less patience than this, the function joins a module that is being made for another. */
  joinsBelow: 8,
  versions: 12,
  /** Of the notes, as they were when it was last compiled. */
  checksum: 16,
  /** How much C stack stands for the frame that compiled code takes on the thread's stack. */
  padding: 20,
  /** Nonzero once it will not be compiled again, so that notes are of no use. */
  isSettled: 24,
  /** One `Note` for each byte of bytecode. */
  notes: 28,
  /** A byte for each byte of bytecode: the number of the entry into compiled code there, or 0. */
  entries: 32,
  /** For each loop, which are the first entries, the kinds that each variable had at its head, in 16 bits. */
  loops: 36,
  loopCount: 40,
  /** Nonzero if other code knows the function by its profile's number, which is then never given out again. */
  isInlined: 44,
  /** If its code calls a small function that had no notes yet: after how many more polls in it to compile it again. */
  pollsToRetry: 48,
  /** A bit for each entry that the compiled code has. */
  openEntries: 56,
  size: 88,
} as const;
/** Variables past these are treated as if closures shared them. */
export const MAX_TRACKED_VARIABLES = 250;
/** An instruction's first run adds this much patience, so a function is compiled once it has shown its paths. */
export const PATIENCE_PER_INSTRUCTION = 24;

/**
 * What the interpreter saw as an instruction began: the kinds of the top two operands, and flags. The operand of a
 * field's instruction leaves room for the first two shapes and the first index, plus one, of the property.
 */
export const Note = { top: 0, second: 1, flags: 2, shape: 4, otherShape: 8, index: 12, size: 4 } as const;
export const Seen = {
  ran: 0x8000,
  /** Compiled code sets this when a guess fails in a way that the interpreter would not note. */
  misguessed: 0x4000,
  /** A field or an element was written that held a reference. */
  freed: 0x400,
  // Fields
  own: 1,
  inherited: 2,
  added: 4,
  /** An accessor, a proxy or a failure: whatever may run code. */
  effect: 8,
  twoShapes: 0x10,
  manyShapes: 0x20,
  manyIndexes: 0x40,
  // Elements, above the class of the object
  classMask: 0xff,
  outside: 0x100,
  /** Anything but a name or a symbol that leads to plain data. */
  otherKey: 0x200,
  /** Compiled code sets this when a typed array has given it one. */
  notANumber: 0x800,
  // Variables that are added to
  overflowed: 1,
  // Calls: these three, or a C function's pointer with its magic number above it
  calleeMask: 0x3fff,
  bytecode: 1,
  manyCallees: 2,
  manyNatives: 3,
} as const;
export const MANY_CLASSES = 0xff;
export const POINTER_BITS = 10;

/**
 * Two shapes with the offset of an own property, and two with the address of an inherited one. Where a property is
 * added, the last two pairs are the shapes before and after.
 */
export const Cache = { own: 0, inherited: 16, pair: 8, size: 32 } as const;
/** A cache that several instructions share. Its list has an atom and a word for each property, and ends with 0. */
export const ShapeCheck = { fields: 20, size: Cache.size } as const;
/** The key that stands for a shape when the receiver is a string. */
export const STRING_KEY = 1;
/** An object with a larger shape is used as a dictionary, and holding its shape would make each addition copy it. */
export const MAX_CACHED_PROPERTIES = 1000;
/** The cache of an object literal is followed by the number of its fields, and their atoms. */
export const LITERAL_FIELDS: number = Cache.size;

/**
 * Compiled code keeps a site in its frame, so that the interpreter can take over: the depth of the operand stack, and
 * above that a bit for each operand that is there without a reference of its own.
 */
export const SITE_DEPTH_BITS = 10;
export const MAX_BORROWED_DEPTH: number = 32 - SITE_DEPTH_BITS;

/** Bits of a frame's mode, for a debugger. Compiled code sets both, and the first is cleared as the interpreter takes over. */
export const FrameMark = { isCompiled: 0x10, wasCompiled: 0x20, both: 0x30 } as const;

/** Why compiled code gives a frame to the interpreter. */
export const Exit = { step: 0, threw: 1, returned: 2, poll: 3 } as const;
/** Compiled code takes a number below this, in place of a callee, as the entry at which to take over the top frame. */
export const ENTRY_LIMIT = 256;
