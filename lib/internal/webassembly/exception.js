// What a module throws is a JavaScript exception like any other. Its handlers ask here whether it has their tag.

const { captureStackTrace } = require('internal/stack_trace');
const { Interface, isObject, toUnsigned } = require('internal/webassembly/errors');
const { toValueType } = require('internal/webassembly/global');
const { conventions } = require('internal/webassembly/store');
const { convert, crossing, incompatible, isReference, read, write } = require('internal/webassembly/values');

/** @typedef {import('internal/webassembly/values').ValueType} ValueType */
/** @typedef {import('internal/webassembly/values').Store} Store */
/** @typedef {{ object?: object, params: readonly ValueType[] }} TagState */
/** Numbers are kept as their bits, and references as values. */
/** @typedef {{ object?: object, tag: TagState, bits: DataView, references: unknown[] }} ExceptionState */

const { VALUE_ROOM } = conventions;
const MAX_PARAMETERS = 1000;
const crossingBytes = new Uint8Array(crossing.buffer);

class Tag {
  /** @param {unknown} type */
  constructor(type) {
    const api = 'WebAssembly.Tag(): Argument 0';
    const parameters = isObject(type) ? type.parameters : undefined;
    if (!isObject(parameters)) throw new TypeError(`${api} must be a tag type with 'parameters'`);
    if (Number(parameters.length) > MAX_PARAMETERS) throw new TypeError(`${api} contains too many parameters`);
    const params = Array.from(/** @type {Iterable<unknown>} */ (/** @type {unknown} */ (parameters)), (name, index) => {
      const param = toValueType(name);
      if (param === undefined) throw new TypeError(`${api} parameter type at index #${index} must be a value type`);
      return param;
    });
    tags.attach(this, { params });
  }
}

/** @type {InstanceType<typeof Interface<TagState>>} */
const tags = new Interface(Tag);
/** The tag of whatever is not a `WebAssembly.Exception`. @type {TagState} */
const javaScriptTag = { params: ['externref'] };

/** @param {unknown} value @param {string} api */
function toTag(value, api) {
  const tag = tags.find(value);
  if (tag === undefined) throw new TypeError(`${api}: Argument 0 must be a WebAssembly tag`);
  return tag;
}

class Exception {
  /** @param {unknown} given @param {unknown[]} rest the payload and the options */
  constructor(given, ...rest) {
    const api = 'WebAssembly.Exception()';
    const [payload, options] = rest;
    const tag = toTag(given, api);
    if (tag === javaScriptTag) throw new TypeError(`${api}: Argument 0 cannot be WebAssembly.JSTag`);
    if (!isObject(payload)) throw new TypeError(`${api}: Exception values must be an iterable object`);
    if (payload.length !== tag.params.length)
      throw new TypeError(`${api}: Number of exception values does not match signature length`);
    const bits = new DataView(new ArrayBuffer(tag.params.length * VALUE_ROOM));
    const references = tag.params.map((type, index) => {
      const value = convert(type, payload[index]);
      if (isReference(type)) return value;
      return write(type, bits, index * VALUE_ROOM, value, /** @type {never} */ (undefined));
    });
    exceptions.attach(this, { tag, bits, references });
    if (options !== undefined && options !== null && !isObject(options))
      throw new TypeError(`${api}: Third argument is not a WebAssembly ExceptionOptions`);
    if (options?.traceStack) captureStackTrace(this, Exception);
  }

  /** @param {unknown} given @param {unknown} position */
  getArg(given, position) {
    const api = 'WebAssembly.Exception.getArg()';
    const { tag, bits, references } = exceptions.stateOf(this, 'getArg()');
    if (toTag(given, api) !== tag) throw new TypeError(`${api}: First argument does not match the exception tag`);
    const index = toUnsigned(position, `${api}: Index`);
    if (index >= tag.params.length) throw new RangeError(`${api}: Index out of range`);
    const type = tag.params[index];
    if (type === 'v128' || type === 'exnref') throw incompatible();
    if (isReference(type)) return references[index];
    return read(type, bits, index * VALUE_ROOM, /** @type {never} */ (undefined));
  }

  /** @param {unknown} given */
  is(given) {
    return exceptions.stateOf(this, 'is()').tag === toTag(given, 'WebAssembly.Exception.is()');
  }
}

/** @type {InstanceType<typeof Interface<ExceptionState>>} */
const exceptions = new Interface(Exception);

/** An `exnref` stands for one of these, since null too can be thrown. */
class Thrown {
  /** @param {unknown} value */
  constructor(value) {
    this.value = value;
  }
}

/** What the `exnref` that has just crossed stands for. @param {Store} store */
const crossedException = (store) => /** @type {Thrown} */ (read('exnref', crossing, 0, store)).value;

/** The two callbacks of a tag: to throw it, and to match it. @param {TagState} tag @param {Store} store */
function callbacksOf(tag, store) {
  const { params } = tag;
  const raise = () => {
    const references = params.map((type, index) =>
      isReference(type) ? read(type, crossing, index * VALUE_ROOM, store) : undefined,
    );
    if (tag === javaScriptTag) throw references[0];
    const bits = new DataView(crossing.buffer.slice(0, params.length * VALUE_ROOM));
    throw exceptions.objectOf({ tag, bits, references });
  };
  const match = () => {
    const value = crossedException(store);
    const state = exceptions.find(value);
    const matches = (state?.tag ?? javaScriptTag) === tag;
    crossing.setInt32(0, matches ? 1 : 0, true);
    if (!matches) return;
    if (state !== undefined) crossingBytes.set(new Uint8Array(state.bits.buffer), VALUE_ROOM);
    params.forEach((type, index) => {
      if (isReference(type))
        write(type, crossing, (index + 1) * VALUE_ROOM, state === undefined ? value : state.references[index], store);
    });
  };
  return [raise, match];
}

module.exports = { callbacksOf, crossedException, Exception, javaScriptTag, Tag, Thrown, tags };
