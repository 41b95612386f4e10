const { keyOf, localeTags } = require('internal/intl/keys');
const { defineMembers, ensurePrototype } = require('internal/language/members');

const binding = internalBinding('intl');
const { fields: FIELDS, topics: TOPICS } = binding.localeMembers();

class Locale {
  /** @type {Fields & { tag: string }} */
  #fields;

  /** @param {unknown} tag @param {unknown} [options] */
  constructor(tag, options = undefined) {
    ensurePrototype(this, new.target, Locale);
    if (typeof tag !== 'string' && Object(tag) !== tag) {
      throw new TypeError("First argument to Intl.Locale constructor can't be empty or missing");
    }
    this.#fields = binding.locale(keyOf('Locale', [tag], options));
    localeTags.set(this, this.#fields.tag);
  }

  static {
    for (const field of FIELDS) {
      defineMembers(Locale.prototype, {
        get [field]() {
          return /** @type {Locale} */ (this).#fields[field];
        },
      });
    }
    for (const topic of TOPICS) {
      const read = (/** @type {Locale} */ locale) => binding.localeInfo(keyOf('Locale', locale.#fields.tag), topic);
      defineMembers(Locale.prototype, {
        [`get${topic}`]() {
          return read(/** @type {Locale} */ (this));
        },
        get [topic[0].toLowerCase() + topic.slice(1)]() {
          return read(/** @type {Locale} */ (this));
        },
      });
    }
    defineMembers(Locale.prototype, { [Symbol.toStringTag]: 'Intl.Locale' });
  }

  toString() {
    return this.#fields.tag;
  }

  maximize() {
    return new Locale(binding.locale(keyOf('Locale', this.#fields.tag), 'maximize').tag);
  }

  minimize() {
    return new Locale(binding.locale(keyOf('Locale', this.#fields.tag), 'minimize').tag);
  }
}

module.exports = { Locale };
