// `MIMEType` and `MIMEParams`, by the WHATWG MIME Sniffing standard.

const { codedError } = require('internal/errors');

const NOT_TOKEN = /[^!#$%&'*+\-.^_`|~A-Za-z0-9]/;
const NOT_QUOTABLE = /[^\t -~\x80-\xff]/;
const WHITESPACE = '\t\n\r ';
/** A name, then perhaps a quoted or a bare value. What follows a closing quote is dropped. */
const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\[\s\S]?)*)[^;]*|([^;]*)))?/y;

/** @param {string} text */
function trimEnd(text) {
  let end = text.length;
  while (end > 0 && WHITESPACE.includes(text[end - 1])) end--;
  return text.slice(0, end);
}

/** @param {string} part @param {string} text @param {number} index */
function syntaxError(part, text, index) {
  const message = `The MIME syntax for a ${part} in "${text}" is invalid${index === -1 ? '' : ` at ${index}`}`;
  return codedError(TypeError, 'ERR_INVALID_MIME_SYNTAX', message);
}

/** @param {string} part @param {string} text @param {string} [whole] what an error shows */
function checkedToken(part, text, whole = text) {
  if (text === '' || NOT_TOKEN.test(text)) throw syntaxError(part, whole, text.search(NOT_TOKEN));
  return text;
}

class MIMEParams {
  /** @type {Map<string, string>} */
  #values = new Map();

  /** @param {string} name */
  delete(name) {
    this.#values.delete(name);
  }

  /** @param {string} name */
  get(name) {
    return this.#values.get(name) ?? null;
  }

  /** @param {string} name */
  has(name) {
    return this.#values.has(name);
  }

  /** @param {unknown} name @param {unknown} value */
  set(name, value) {
    const [key, text] = [checkedToken('parameter name', `${name}`), `${value}`];
    if (NOT_QUOTABLE.test(text)) throw syntaxError('parameter value', text, text.search(NOT_QUOTABLE));
    this.#values.set(key, text);
  }

  *entries() {
    yield* this.#values.entries();
  }

  *keys() {
    yield* this.#values.keys();
  }

  *values() {
    yield* this.#values.values();
  }

  toString() {
    return Array.from(this.#values, ([name, value]) => {
      const needsQuotes = value === '' || NOT_TOKEN.test(value);
      return `${name}=${needsQuotes ? `"${value.replace(/["\\]/g, '\\$&')}"` : value}`;
    }).join(';');
  }
}

class MIMEType {
  #type;
  #subtype;
  #params = new MIMEParams();

  /** @param {unknown} input */
  constructor(input) {
    const whole = `${input}`;
    const text = trimEnd(whole.replace(/^[\t\n\r ]+/, ''));
    const slash = text.indexOf('/');
    this.#type = checkedToken('type', slash === -1 ? text : text.slice(0, slash), whole).toLowerCase();
    if (slash === -1) throw syntaxError('type', whole, -1);
    const end = `${text};`.indexOf(';', slash);
    this.#subtype = checkedToken('subtype', trimEnd(text.slice(slash + 1, end)), whole).toLowerCase();
    PARAMETER.lastIndex = end;
    for (let match = PARAMETER.exec(text); match !== null; match = PARAMETER.exec(text)) {
      const [, name, quoted, bare = ''] = match;
      const value = quoted?.replace(/\\([\s\S])/g, '$1') ?? (trimEnd(bare) || undefined);
      if (name === '' || NOT_TOKEN.test(name) || value === undefined || NOT_QUOTABLE.test(value)) continue;
      if (!this.#params.has(name.toLowerCase())) this.#params.set(name.toLowerCase(), value);
    }
  }

  get type() {
    return this.#type;
  }

  set type(value) {
    this.#type = checkedToken('type', `${value}`).toLowerCase();
  }

  get subtype() {
    return this.#subtype;
  }

  set subtype(value) {
    this.#subtype = checkedToken('subtype', `${value}`).toLowerCase();
  }

  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }

  get params() {
    return this.#params;
  }

  toString() {
    const params = `${this.#params}`;
    return params === '' ? this.essence : `${this.essence};${params}`;
  }
}

/** @param {object} prototype @param {PropertyKey} key @param {string} original */
const alias = (prototype, key, original) =>
  Object.defineProperty(prototype, key, {
    value: /** @type {Fields} */ (prototype)[original],
    writable: true,
    configurable: true,
  });
alias(MIMEParams.prototype, Symbol.iterator, 'entries');
alias(MIMEParams.prototype, 'toJSON', 'toString');
alias(MIMEType.prototype, 'toJSON', 'toString');

module.exports = { MIMEParams, MIMEType };
