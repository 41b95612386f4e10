const { defineHidden, defineInterface, forbidCloning, inspectAs, kInspect } = require('internal/webidl');

/** By lower-case name: the name as first given, and every value. @typedef {Map<string, { name: string, values: string[] }>} Fields */

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const NEEDS_A_LOOK = /^[\t ]|[\t ]$|[\0\r\n\u0100-\uffff]/;

/** @param {unknown} value */
function toByteString(value) {
  const text = `${value}`;
  const index = text.search(/[\u0100-\uffff]/);
  if (index < 0) return text;
  throw new TypeError(
    `Cannot convert argument to a ByteString because the character at index ${index} has a value of ` +
      `${text.charCodeAt(index)} which is greater than 255.`,
  );
}

/** @param {unknown} name @param {string} method */
function checkedName(name, method) {
  const text = `${name}`;
  if (TOKEN.test(text)) return text;
  throw new TypeError(`Headers.${method}: "${toByteString(text)}" is an invalid header name.`);
}

/** @param {unknown} value @param {string} method */
function checkedValue(value, method) {
  const text = `${value}`;
  if (!NEEDS_A_LOOK.test(text)) return text;
  const trimmed = toByteString(text).replace(/^[\t\n\r ]+|(?<![\t\n\r ])[\t\n\r ]+$/g, '');
  if (/[\0\r\n]/.test(trimmed)) throw new TypeError(`Headers.${method}: "${trimmed}" is an invalid header value.`);
  return trimmed;
}

/** @param {number} given @param {number} wanted @param {string} subject */
function requireArguments(given, wanted, subject) {
  if (given >= wanted) return;
  throw new TypeError(
    `${subject}: ${wanted} argument${wanted > 1 ? 's' : ''} required, but${given ? ' only' : ''} ${given} found.`,
  );
}

/** @param {Fields} fields @param {string} name @param {string} value */
function addField(fields, name, value) {
  const key = name.toLowerCase();
  const field = fields.get(key);
  if (field === undefined) fields.set(key, { name, values: [value] });
  else field.values.push(value);
}

/** @param {string} key @param {string[]} values */
const combine = (key, values) => values.join(key === 'cookie' ? '; ' : ', ');

/**
 * Gives a class the iteration methods of a list of pairs.
 * @template Self
 * @param {{ prototype: Self } & Function} Class
 * @param {(self: Self) => unknown[][]} pairsOf asked at every step, since the list may change
 */
function definePairIteration(Class, pairsOf) {
  const prototype = Object.create(Object.getPrototypeOf(Object.getPrototypeOf([].values())), {
    [Symbol.toStringTag]: { value: `${Class.name} Iterator`, configurable: true },
  });
  /** @param {object} self @param {(pair: unknown[]) => unknown} pick */
  function iterate(self, pick) {
    let index = 0;
    const iterator = Object.create(prototype);
    defineHidden(iterator, 'next', () => {
      const pair = pairsOf(/** @type {Self} */ (self))[index];
      if (pair === undefined) return { value: undefined, done: true };
      index++;
      return { value: pick(pair), done: false };
    });
    return iterator;
  }
  Object.assign(Class.prototype, {
    keys() {
      return iterate(this, (pair) => pair[0]);
    },
    values() {
      return iterate(this, (pair) => pair[1]);
    },
    entries() {
      return iterate(this, (pair) => [pair[0], pair[1]]);
    },
    /** @param {Function} callback @param {unknown} [receiver] */
    forEach(callback, receiver = undefined) {
      void require('internal/validators').validateFunction(callback, 'callback');
      for (const pair of iterate(this, (each) => each)) callback.call(receiver, pair[1], pair[0], this);
    },
  });
  defineHidden(Class.prototype, Symbol.iterator, Class.prototype.entries);
}

/** @type {(value: object) => value is Headers} */
let isHeaders;
/** @type {(headers: Headers) => Fields} */
let fieldsOf;
/** @type {(headers: Headers) => Headers} */
let makeImmutable;
/** @type {(headers: Headers) => Headers} */
let copyWithGuard;

class Headers {
  /** @type {Fields} */
  #fields = new Map();
  /** @type {string[][] | undefined} */
  #sorted;
  #isImmutable = false;

  static {
    isHeaders = (value) => #fields in value;
    fieldsOf = (headers) => headers.#fields;
    makeImmutable = (headers) => {
      headers.#isImmutable = true;
      return headers;
    };
    copyWithGuard = (headers) => (headers.#isImmutable ? makeImmutable(new Headers(headers)) : new Headers(headers));
    definePairIteration(Headers, (headers) => headers.#pairs());
  }

  /** @param {unknown} [init] */
  constructor(init = undefined) {
    if (init === undefined) return;
    if (Object(init) !== init) {
      const forms = 'sequence<sequence<ByteString>>, record<ByteString, ByteString>';
      throw new TypeError(`Headers constructor: Argument 1 could not be converted to one of: ${forms}.`);
    }
    if (#fields in /** @type {object} */ (init)) {
      for (const [key, { name, values }] of /** @type {Headers} */ (init).#fields)
        this.#fields.set(key, { name, values: values.slice() });
      return;
    }
    for (const item of typeof (/** @type {Iterable<unknown>} */ (init)[Symbol.iterator]) === 'function'
      ? Array.from(/** @type {Iterable<unknown>} */ (init))
      : Object.entries(/** @type {object} */ (init))) {
      const pair = Object(item) === item ? Array.from(/** @type {Iterable<unknown>} */ (item)) : [];
      if (pair.length !== 2) {
        throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`);
      }
      addField(this.#fields, checkedName(pair[0], 'append'), checkedValue(pair[1], 'append'));
    }
  }

  #pairs() {
    this.#sorted ??= Array.from(this.#fields)
      .sort((a, b) => (a[0] < b[0] ? -1 : 1))
      .flatMap(([key, { values }]) =>
        (key === 'set-cookie' ? values : [combine(key, values)]).map((value) => [key, value]),
      );
    return this.#sorted;
  }

  #toChange() {
    if (this.#isImmutable) throw new TypeError('immutable');
    this.#sorted = undefined;
    return this.#fields;
  }

  /** @param {string} name @param {string} value */
  append(name, value) {
    requireArguments(arguments.length, 2, 'Headers.append');
    addField(this.#toChange(), checkedName(name, 'append'), checkedValue(value, 'append'));
  }

  /** @param {string} name */
  delete(name) {
    requireArguments(arguments.length, 1, 'Headers.delete');
    this.#toChange().delete(checkedName(name, 'delete').toLowerCase());
  }

  /** @param {string} name */
  get(name) {
    requireArguments(arguments.length, 1, 'Headers.get');
    const key = checkedName(name, 'get').toLowerCase();
    const field = this.#fields.get(key);
    return field === undefined ? null : combine(key, field.values);
  }

  /** @param {string} name */
  has(name) {
    requireArguments(arguments.length, 1, 'Headers.has');
    return this.#fields.has(checkedName(name, 'has').toLowerCase());
  }

  /** @param {string} name @param {string} value */
  set(name, value) {
    requireArguments(arguments.length, 2, 'Headers.set');
    const field = { name: checkedName(name, 'set'), values: [checkedValue(value, 'set')] };
    this.#toChange().set(field.name.toLowerCase(), field);
  }

  getSetCookie() {
    return this.#fields.get('set-cookie')?.values.slice() ?? [];
  }

  /** @param {number} depth @param {object} options */
  [kInspect](depth, options) {
    return inspectAs('Headers', Object.fromEntries(linesOf(this)), depth, options);
  }
}

forbidCloning(Headers);
defineInterface(Headers);

/** As they are sent: in the order and case given. @param {Headers} headers */
const linesOf = (headers) => Array.from(fieldsOf(headers), ([key, { name, values }]) => [name, combine(key, values)]);

/** @param {string[]} raw names and values that a parser has checked, alternating */
function receivedHeaders(raw) {
  const headers = new Headers();
  const fields = fieldsOf(headers);
  for (let index = 0; index < raw.length; index += 2) addField(fields, raw[index].toLowerCase(), raw[index + 1]);
  return makeImmutable(headers);
}

/** Each name and each value ends with a newline, which neither can hold. @param {Iterable<string[]> | Headers} headers */
function textOfHeaders(headers) {
  let text = '';
  if (!isHeaders(headers)) for (const [name, value] of headers) text += `${name}\n${value}\n`;
  else
    fieldsOf(headers).forEach(({ values }, key) => {
      for (let index = 0; index < values.length; index++) text += `${key}\n${values[index]}\n`;
    });
  return text;
}

/** @param {string} text from the host, whose own class has checked it */
function headersOfText(text) {
  const headers = new Headers();
  const fields = fieldsOf(headers);
  const lines = text.split('\n');
  for (let index = 1; index < lines.length; index += 2) addField(fields, lines[index - 1], lines[index]);
  return headers;
}

module.exports = {
  Headers,
  TOKEN,
  copyWithGuard,
  definePairIteration,
  headersOfText,
  linesOf,
  makeImmutable,
  receivedHeaders,
  requireArguments,
  textOfHeaders,
  toByteString,
};
