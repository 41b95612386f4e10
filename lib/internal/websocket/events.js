const { Event } = require('internal/events/event');
const { defineInterface, forbidCloning, toDictionary, toUSVString } = require('internal/webidl');

/** @param {string} subject */
const needsArgument = (subject) => new TypeError(`${subject}: 1 argument required, but 0 found.`);

class CloseEvent extends Event {
  #fields;

  /** @param {string} type @param {unknown} [init] */
  constructor(type, init = undefined) {
    if (arguments.length === 0) throw needsArgument('CloseEvent constructor');
    super(type, init);
    const { wasClean = false, code = 0, reason = '' } = toDictionary(init, 'init');
    this.#fields = { wasClean: Boolean(wasClean), code: Number(code) & 0xffff, reason: toUSVString(reason) };
  }

  get wasClean() {
    return this.#fields.wasClean;
  }

  get code() {
    return this.#fields.code;
  }

  get reason() {
    return this.#fields.reason;
  }
}

/** Node 24 fires it, but has no global of this name. */
class ErrorEvent extends Event {
  #error;

  /** @param {Error} error */
  constructor(error) {
    super('error');
    this.#error = error;
  }

  get message() {
    return this.#error.message;
  }

  get filename() {
    return '';
  }

  get lineno() {
    return 0;
  }

  get colno() {
    return 0;
  }

  get error() {
    return this.#error;
  }
}

for (const Class of [CloseEvent, ErrorEvent]) {
  forbidCloning(Class);
  defineInterface(Class);
}

module.exports = { CloseEvent, ErrorEvent, needsArgument };
