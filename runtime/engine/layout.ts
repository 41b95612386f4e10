/**
 * Where QuickJS `f1139494` keeps things in wasm32 memory. The engine build refuses any other input binary, which is
 * what keeps these numbers true.
 */

/** A value is 64 bits: the payload in the low word and one of these in the high word. Any other tag is a float. */
export const Tag = {
  bigInt: -9,
  symbol: -8,
  string: -7,
  rope: -6,
  module: -3,
  bytecode: -2,
  object: -1,
  int: 0,
  boolean: 1,
  null: 2,
  undefined: 3,
  uninitialized: 4,
  catchOffset: 5,
  exception: 6,
  shortBigInt: 7,
  /** A float's, like any other that is not listed. */
  notANumber: -10,
} as const;

/** What the engine subtracts from a float's high word so that no float collides with a tag. */
export const FLOAT_TAG_BIAS = 0x7ff8000a;
export const VALUE_SIZE = 8;

export const ClassId = {
  object: 1,
  array: 2,
  error: 3,
  string: 5,
  arguments: 8,
  nativeFunction: 12,
  function: 13,
  boundFunction: 14,
  nativeClosure: 15,
  generatorFunction: 16,
  regexp: 18,
  forInIterator: 17,
  arrayBuffer: 19,
  sharedArrayBuffer: 20,
  firstTypedArray: 21,
  dataView: 33,
  map: 35,
  set: 36,
  weakMap: 37,
  weakSet: 38,
  mapIterator: 43,
  setIterator: 44,
  arrayIterator: 45,
  generator: 48,
  global: 49,
  proxy: 50,
  promise: 51,
  promiseResolver: 52,
  asyncFunction: 54,
  asyncGeneratorFunction: 58,
} as const;

export const BoundFunction = { target: 0, receiver: 8, argumentCount: 16 } as const;

export const Runtime = {
  usableSize: 12,
  mallocSize: 20,
  mallocLimit: 24,
  atoms: 56,
  classes: 68,
  objects: 80,
  unreachable: 96,
  collectorPhase: 104,
  gcThreshold: 108,
  stackSize: 120,
  stackTop: 124,
  stackLimit: 128,
  exception: 136,
  uncatchable: 144,
  frame: 148,
  interruptHandler: 152,
  rejectionTracker: 160,
  jobs: 168,
  stripFlags: 228,
} as const;

export const Context = {
  runtime: 16,
  arrayShape: 36,
  prototypes: 56,
  promise: 96,
  global: 208,
  /** An object with the global `let`, `const` and `class` variables. */
  lexicals: 216,
  randomState: 224,
} as const;
export const Text = { length: 4, hash: 8, symbolAtom: 12, characters: 16 } as const;
export const Rope = { left: 16, right: 24 } as const;
export const BigInteger = { length: 4, limbs: 8 } as const;

export const JSObject = {
  bits: 4,
  flags: 5,
  classId: 6,
  link: 8,
  weakCount: 16,
  shape: 20,
  properties: 24,
  payload: 32,
  elements: 36,
  elementCount: 40,
  elementCapacity: 32,
  /** A function's references to the variables that it has captured. */
  captured: 36,
  home: 40,
  size: 48,
} as const;
/** In the 16 bits at `bits`. The first two are padding in the original: a cache depends on the object's layout, and an array has holes for good. */
export const ObjectBit = {
  watched: 0x20,
  staysSparse: 0x40,
  plainArrayPrototype: 0x80,
  extensible: 0x100,
  exotic: 0x400,
  fastArray: 0x800,
  constructor: 0x1000,
} as const;
export const NativeFunction = { pointer: 36, length: 40, kind: 41, magic: 42 } as const;
export const ArrayIterator = { kind: 8, index: 12 } as const;
export const EXTENSIBLE_FLAG = 1;
export const FAST_ARRAY_FLAG = 8;
export const CONSTRUCTOR_FLAG = 16;

export const Shape = {
  isHashed: 16,
  hash: 20,
  hashMask: 24,
  capacity: 28,
  count: 32,
  prototype: 44,
  properties: 48,
} as const;
export const Property = {
  all: 7,
  writable: 2,
  enumerable: 4,
  length: 8,
  kindMask: 0x30,
  accessor: 0x10,
  variable: 0x20,
  lazy: 0x30,
  flagShift: 26,
} as const;
export const INDEX_ATOM_FLAG = 1 << 31;
export const PREDEFINED_ATOMS = 238;
export const KnownAtom = {
  function: 27,
  empty: 47,
  length: 50,
  name: 58,
  constructor: 64,
  undefined: 73,
  number: 74,
  boolean: 75,
  string: 76,
  object: 77,
  asyncIterator: 237,
} as const;

export const ArrayBufferData = { length: 0, data: 12, isPinned: 24 } as const;
export const ViewData = { buffer: 12, offset: 16, length: 20, tracksBuffer: 24 } as const;
export const PromiseData = { state: 0, handled: 20, result: 24 } as const;
export const ProxyData = { target: 0, handler: 8, revoked: 17 } as const;
export const MapData = { records: 4 } as const;
export const MapRecord = { empty: 4, link: 8, key: 24, value: 32 } as const;
export const MapIterator = { collection: 0, kind: 8, current: 12 } as const;

/**
 * `receiver` and `newTarget` are padding in the original, which the engine build fills in. `site` is compiled code's, and
 * in a built-in's frame the count of its arguments.
 */
export const Frame = {
  previous: 0,
  receiver: 4,
  function: 8,
  arguments: 16,
  variables: 20,
  references: 24,
  pc: 28,
  site: 32,
  mode: 36,
  stackTop: 40,
  newTarget: 44,
  size: 48,
} as const;
export const VariableReference = { isLexical: 6, isConstant: 7, place: 16 } as const;
export const VariableDefinition = { flags: 8, reference: 10, size: 12, constant: 1, captured: 4, hasScope: 8 } as const;
/** A generator or async function keeps its frame inside a larger record, after its `this`. */
export const SUSPENDED_RECEIVER = -40;
export const SUSPENDED_FRAME = 56;
export const BytecodeFlag = { hasPrototype: 1, derived: 4, generator: 0x10, async: 0x20 } as const;
/** `wasWarm`, `profile`, `calls` and `compiled` are padding in the original. */
export const Bytecode = {
  wasWarm: 5,
  profile: 6,
  mode: 16,
  flags: 17,
  calls: 19,
  code: 20,
  codeLength: 24,
  name: 28,
  variables: 32,
  argumentCount: 40,
  variableCount: 42,
  length: 44,
  stackSize: 46,
  referenceCount: 48,
  compiled: 50,
  realm: 52,
  constants: 56,
  filename: 68,
  sourceLength: 72,
  positionsLength: 76,
  positions: 80,
  source: 84,
} as const;

export const Module = {
  link: 20,
  requests: 28,
  requestCount: 32,
  function: 88,
  hasTopLevelAwait: 100,
  status: 103,
  pendingDependencies: 128,
  meta: 192,
  /** The value of a snippet. */
  result: 200,
} as const;
/** Among the flags for compiling: see `tools/engine/edits/35-compile-snippets.ts`. */
export const SNIPPET_FLAG = 1 << 8;
export const ModuleRequest = { size: 16, specifier: 0, module: 4, attributes: 8 } as const;

/** Where a module keeps its other arrays, and the fields of their items. */
export const Export = { list: 40, size: 20, isIndirect: 8, importedName: 12 } as const;
export const StarExport = { list: 52, size: 4 } as const;
export const Import = { list: 64, size: 16, variable: 0, isNamespace: 4, name: 8, request: 12 } as const;

/** Guest functions that the engine or the host calls. They live in guest memory, so an image carries them. */
export const HOOKS = [
  'backtrace',
  'rejection',
  'dynamicImport',
  'promiseReaction',
  'promiseEvent',
  'language',
  'makeError',
  'describe',
  'revive',
  'fill',
  'start',
  'timers',
  'immediates',
  'closers',
  'complete',
  'event',
  'idle',
  'message',
  'pending',
  'owner',
  'awaitContext',
  'inspector',
] as const;
export type Hook = (typeof HOOKS)[number];

/** The ring in which the engine notes where values other than errors were thrown. */
export const Throws = { count: 16, size: 16, value: 0, bytecode: 8, pc: 12 } as const;

/** Each call and jump counts one or more. */
export const COUNTS_PER_POLL = 10_000;
/** The top frame's `pc` is then that of the instruction to come, where otherwise it is past the one that is running. */
export const AT_JUMP = 1;

/** What the engine tells a debugger. */
export const DebugEvent = { trapped: 0, thrown: 1, compiled: 2 } as const;

const STATIC_END = 90208;

/** Linear memory, from the bottom: static data, our anchor, data that edits add, scratch slots, the C stack, the heap. */
export const Address = {
  heapEnd: 86864,
  runtime: STATIC_END,
  context: STATIC_END + 4,
  firstStoredAtom: STATIC_END + 8,
  rethrowCode: STATIC_END + 12,
  result: STATIC_END + 16,
  hooks: STATIC_END + 24,
  lastThrow: STATIC_END + 248,
  isDebugging: STATIC_END + 252,
  throws: STATIC_END + 256,
  compiler: STATIC_END + 512,
  /** During a poll: the function that is being called and has no frame yet, `AT_JUMP`, or 0. */
  polled: STATIC_END + 640,
  /** Whether a profile is being taken. */
  isSampling: STATIC_END + 644,
  addedData: STATIC_END + 648,
  scratch: STATIC_END + 16384,
  scratchEnd: 1 << 20,
  heap: 5333088,
} as const;

export const hookAddress = (hook: Hook): number => Address.hooks + HOOKS.indexOf(hook) * VALUE_SIZE;
