const { File, isBlob } = require('internal/blob');
const { definePairIteration, requireArguments } = require('internal/fetch/headers');
const { defineInterface, forbidCloning, inspectAs, kInspect, toUSVString } = require('internal/webidl');

/** @typedef {[name: string, value: string | InstanceType<typeof File>]} Entry */

/** @param {string} method @param {unknown[]} args @returns {Entry} */
function toEntry(method, args) {
  requireArguments(args.length, 2, `FormData.${method}`);
  const [name, value, filename] = args;
  if (!isBlob(value)) {
    if (args.length === 2) return [toUSVString(name), toUSVString(value)];
    throw new TypeError(`Failed to execute '${method}' on 'FormData': parameter 2 is not of type 'Blob'`);
  }
  if (value instanceof File && filename === undefined) return [toUSVString(name), value];
  const options = { type: value.type, lastModified: /** @type {{ lastModified?: number }} */ (value).lastModified };
  return [toUSVString(name), new File([value], filename === undefined ? 'blob' : filename, options)];
}

class FormData {
  /** @type {Entry[]} */
  #entries = [];

  static {
    definePairIteration(FormData, (form) => form.#entries);
  }

  /** @param {undefined} [form] */
  constructor(form = undefined) {
    if (form !== undefined)
      throw new TypeError('FormData constructor: Argument 1 could not be converted to: undefined.');
  }

  /** @param {...unknown} args a name, a value and perhaps a file name */
  append(...args) {
    this.#entries.push(toEntry('append', args));
  }

  /** @param {string} name */
  delete(name) {
    requireArguments(arguments.length, 1, 'FormData.delete');
    const key = toUSVString(name);
    this.#entries = this.#entries.filter((entry) => entry[0] !== key);
  }

  /** @param {string} name */
  get(name) {
    requireArguments(arguments.length, 1, 'FormData.get');
    return this.#entries[this.#indexOf(name)]?.[1] ?? null;
  }

  /** @param {string} name */
  getAll(name) {
    requireArguments(arguments.length, 1, 'FormData.getAll');
    const key = toUSVString(name);
    return this.#entries.filter((entry) => entry[0] === key).map((entry) => entry[1]);
  }

  /** @param {string} name */
  has(name) {
    requireArguments(arguments.length, 1, 'FormData.has');
    return this.#indexOf(name) >= 0;
  }

  /** @param {...unknown} args as for `append` */
  set(...args) {
    const entry = toEntry('set', args);
    const first = this.#indexOf(entry[0]);
    if (first >= 0) this.#entries = this.#entries.filter((each) => each[0] !== entry[0]);
    this.#entries.splice(first < 0 ? this.#entries.length : first, 0, entry);
  }

  /** @param {string} name */
  #indexOf(name) {
    const key = toUSVString(name);
    return this.#entries.findIndex((entry) => entry[0] === key);
  }

  /** @param {number} depth @param {object} options */
  [kInspect](depth, options) {
    const groups = Array.from(Map.groupBy(this.#entries, (entry) => entry[0]));
    const shown = groups.map(([name, all]) => [name, all.length > 1 ? all.map((entry) => entry[1]) : all[0][1]]);
    return inspectAs('FormData', Object.fromEntries(shown), depth, options);
  }
}

forbidCloning(FormData);
defineInterface(FormData);

module.exports = { FormData };
