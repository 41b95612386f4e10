// The numbers of V8's serialization format.

const VERSION = 15;

/** @template {string} Name @param {Record<Name, string>} characters @returns {Record<Name, number>} */
const codesOf = (characters) =>
  /** @type {Record<Name, number>} */ (
    Object.fromEntries(Object.entries(characters).map(([name, character]) => [name, character.charCodeAt(0)]))
  );

const Tag = codesOf({
  version: '\xff',
  padding: '\0',
  hole: '-',
  undefined: '_',
  null: '0',
  true: 'T',
  false: 'F',
  int32: 'I',
  uint32: 'U',
  double: 'N',
  bigint: 'Z',
  utf8: 'S',
  latin1: '"',
  utf16: 'c',
  reference: '^',
  object: 'o',
  objectEnd: '{',
  sparseArray: 'a',
  sparseArrayEnd: '@',
  denseArray: 'A',
  denseArrayEnd: '$',
  date: 'D',
  trueObject: 'y',
  falseObject: 'x',
  numberObject: 'n',
  bigintObject: 'z',
  stringObject: 's',
  regExp: 'R',
  map: ';',
  mapEnd: ':',
  set: "'",
  setEnd: ',',
  buffer: 'B',
  resizableBuffer: '~',
  transferredBuffer: 't',
  sharedBuffer: 'u',
  view: 'V',
  hostObject: '\\',
  error: 'r',
});

const ErrorTag = codesOf({ message: 'm', stack: 's', cause: 'c', end: '.' });
const ERROR_TAGS = codesOf({
  EvalError: 'E',
  RangeError: 'R',
  ReferenceError: 'F',
  SyntaxError: 'S',
  TypeError: 'T',
  URIError: 'U',
});

const VIEW_TAGS = codesOf({
  Int8Array: 'b',
  Uint8Array: 'B',
  Uint8ClampedArray: 'C',
  Int16Array: 'w',
  Uint16Array: 'W',
  Int32Array: 'd',
  Uint32Array: 'D',
  Float16Array: 'h',
  Float32Array: 'f',
  Float64Array: 'F',
  BigInt64Array: 'q',
  BigUint64Array: 'Q',
  DataView: '?',
});

/** By the place of each one's bit. */
const REGEXP_FLAGS = 'gimyusldv';

/** Node writes a view as its place in this list and its own bytes alone. */
const NODE_VIEWS = `Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array
  Float64Array DataView Buffer BigInt64Array BigUint64Array Float16Array`.split(/\s+/);

module.exports = { ERROR_TAGS, ErrorTag, NODE_VIEWS, REGEXP_FLAGS, Tag, VERSION, VIEW_TAGS };
