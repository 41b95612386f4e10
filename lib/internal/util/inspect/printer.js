// One run of `inspect`: walks a value, keeping track of depth, indentation and cycles.

const { classOf } = require('internal/class_of');
const { arrange } = require('internal/util/inspect/layout');
const { classNameOf, engineName, isBuiltInName, tagOf, titleOf } = require('internal/util/inspect/names');
const { escapeText, primitiveText, quote } = require('internal/util/inspect/primitives');
const { shapeOf } = require('internal/util/inspect/shapes');

const { proxyDetails } = internalBinding('engine');

const CUSTOM = Symbol.for('nodejs.util.inspect.custom');
const IDENTIFIER = /^[a-zA-Z_][a-zA-Z_0-9]*$/;
/** Past this many characters at one indentation, the rest of the value is printed without its contents. */
const MAX_OUTPUT = 2 ** 27;
const MAX_PROTOTYPES_SHOWN = 3;
const PROXY = { label: '', open: 'Proxy [', close: ']' };

/** @param {string} text */
const unstyled = (text) => text;

/** @param {string} text @param {string} style */
function colored(text, style) {
  const { colors, styles } =
    /** @type {typeof import('internal/util/inspect').inspect & { colors: Record<string, number[] | undefined>, styles: Record<string, string> }} */ (
      require('internal/util/inspect').inspect
    );
  const codes = colors[styles[style]];
  return codes === undefined ? text : `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m`;
}

class Printer {
  indent = 0;
  /** The level of the object that was opened last, which tells how deep the contents of an outer one go. */
  lastLevel = 0;
  /** The objects being printed, outermost first. @type {object[]} */
  ancestors = [];
  /** The number of each object that a cycle leads back to. @type {Map<object, number> | undefined} */
  references;
  /** By indentation. @type {number[]} */
  printed = [];

  /** @param {InspectOptions} options all of them */
  constructor(options) {
    this.options = options;
    /** @type {number} */
    this.depth = options.depth === null ? Infinity : options.depth;
    /** @type {(text: string, style: string) => string} */
    this.stylize = options.colors ? colored : (options.stylize ?? unstyled);
  }

  /** @param {object} changes */
  fork(changes) {
    return new Printer({ ...this.options, ...changes });
  }

  /** @param {string} text */
  indented(text) {
    return this.indent === 0 ? text : text.replaceAll('\n', `\n${' '.repeat(this.indent)}`);
  }

  /** @param {unknown} value @param {number} level @param {boolean} [isBrief] */
  nested(value, level, isBrief) {
    this.indent += 2;
    const text = this.print(value, level, isBrief);
    this.indent -= 2;
    return text;
  }

  /**
   * @param {unknown} value
   * @param {number} level
   * @param {boolean} [isBrief] leaves out the bytes of a buffer whose view has shown them
   * @returns {string}
   */
  print(value, level, isBrief) {
    if (typeof value === 'object' ? value === null : typeof value !== 'function') {
      return primitiveText(this, value, this.stylize);
    }
    let target = /** @type {Inspected} */ (value);
    let kind = classOf(value);
    while (kind === 'Proxy') {
      const details = proxyDetails(target);
      if (details.target === null) return this.stylize('<Revoked Proxy>', 'special');
      if (this.options.showProxy) return this.#proxy(details, level);
      target = details.target;
      kind = classOf(target);
    }
    const custom = this.options.customInspect ? target[CUSTOM] : undefined;
    if (typeof custom === 'function') {
      const text = this.#custom(custom, value, level);
      if (text !== undefined) return text;
    }
    if (!this.ancestors.includes(target)) return this.#object(target, kind, level, isBrief);
    this.references ??= new Map();
    if (!this.references.has(target)) this.references.set(target, this.references.size + 1);
    return this.stylize(`[Circular *${this.references.get(target)}]`, 'special');
  }

  /** @param {string | symbol} key @param {boolean | undefined} isEnumerable */
  keyText(key, isEnumerable) {
    let text;
    if (typeof key === 'symbol') text = this.stylize(escapeText(String(key)), 'symbol');
    else if (!IDENTIFIER.test(key)) text = this.stylize(quote(key), 'string');
    else text = key === '__proto__' ? "['__proto__']" : this.stylize(key, 'name');
    return isEnumerable ? text : `[${text}]`;
  }

  /**
   * The value of a property or an element.
   * @param {object} owner
   * @param {PropertyKey} key
   * @param {PropertyDescriptor | undefined} descriptor
   * @param {number} level
   * @param {number} step how much further it is indented
   */
  member(owner, key, descriptor, level, step) {
    if (descriptor?.get !== undefined || descriptor?.set !== undefined) return this.#accessor(owner, descriptor, level);
    this.indent += step;
    const text = this.print(descriptor === undefined ? /** @type {Fields} */ (owner)[key] : descriptor.value, level);
    this.indent -= step;
    return text;
  }

  /** @param {object} owner @param {string | symbol} key @param {number} level @param {boolean | undefined} isInList @param {object} [holder] */
  property(owner, key, level, isInList, holder = owner) {
    const descriptor = Object.getOwnPropertyDescriptor(holder, key);
    const name = this.keyText(key, descriptor?.enumerable ?? true);
    const label = `${name}: `;
    if (this.options.compact !== true || isInList) return label + this.member(owner, key, descriptor, level, 2);
    const text = this.member(owner, key, descriptor, level, 3);
    const width = require('internal/util/string_width').getStringWidth(text, this.options.colors);
    return `${name}:${width > this.options.breakLength ? `\n${' '.repeat(this.indent + 3)}` : ' '}${text}`;
  }

  /** @param {object} owner @param {PropertyDescriptor} descriptor @param {number} level */
  #accessor(owner, { get, set }, level) {
    const { stylize } = this;
    const label = get === undefined ? 'Setter' : set === undefined ? 'Getter' : 'Getter/Setter';
    const { getters } = this.options;
    const isWanted = getters === true || getters === (set === undefined ? 'get' : 'set');
    if (get === undefined || !isWanted) return stylize(`[${label}]`, 'special');
    let text;
    try {
      const value = Reflect.apply(get, owner, []);
      if (Object(value) === value) return `${stylize(`[${label}]`, 'special')} ${this.nested(value, level)}`;
      text = this.nested(value, level);
    } catch (error) {
      text = `<Inspection threw (${this.nested(error, level)})>`;
    }
    return `${stylize(`[${label}:`, 'special')} ${text}${stylize(']', 'special')}`;
  }

  /** @param {{ target: unknown, handler: unknown }} details @param {number} level */
  #proxy({ target, handler }, level) {
    if (level > this.depth) return this.stylize('Proxy [Array]', 'special');
    return arrange(this, [this.nested(target, level + 1), this.nested(handler, level + 1)], PROXY, level + 1);
  }

  /** @param {Function} custom @param {unknown} value @param {number} level @returns {string | undefined} */
  #custom(custom, value, level) {
    const { inspect } = require('internal/util/inspect');
    const isPrototype =
      classOf(value) !== 'Proxy' && Object.getOwnPropertyDescriptor(value, 'constructor')?.value?.prototype === value;
    if (custom === inspect || isPrototype) return undefined;
    const depth = this.options.depth === null ? null : this.depth - level;
    const options = { stylize: this.stylize, ...this.options };
    const result = Reflect.apply(custom, value, [depth, options, inspect]);
    if (result === value) return undefined;
    return typeof result === 'string' ? this.indented(result) : this.print(result, level);
  }

  /** The data that a program's own prototypes hold. @param {object} value @param {number} level */
  #inherited(value, level) {
    const parts = [];
    const shadowed = Reflect.ownKeys(value);
    let holder = Object.getPrototypeOf(value);
    for (let step = 0; holder !== null && step < MAX_PROTOTYPES_SHOWN; step++) {
      if (isBuiltInName(Object.getOwnPropertyDescriptor(holder, 'constructor')?.value?.name)) break;
      for (const key of Reflect.ownKeys(holder)) {
        if (key === 'constructor' || shadowed.includes(key)) continue;
        shadowed.push(key);
        if (typeof Object.getOwnPropertyDescriptor(holder, key)?.value === 'function') continue;
        const text = this.property(value, key, level, false, holder);
        parts.push(this.options.colors ? `\x1b[2m${text}\x1b[22m` : text);
      }
      holder = Object.getPrototypeOf(holder);
    }
    return parts;
  }

  /** @param {object} value @param {string} kind @param {number} level @param {boolean} [isBrief] */
  #object(value, kind, level, isBrief) {
    const { options, ancestors, indent } = this;
    const name = classNameOf(this, value, level);
    const identity = { name, tag: tagOf(this, /** @type {Inspected} */ (value), name), kind, level, isBrief };
    const shape = shapeOf(this, /** @type {Inspected} */ (value), identity);
    const { keys = [], items } = shape;
    const count = ancestors.length;
    /** @type {string[] | undefined} */
    let inherited;
    if (options.showHidden && level <= this.depth) {
      ancestors.push(value);
      inherited = this.#inherited(value, level);
      ancestors.pop();
    }
    if (keys.length === 0 && items === undefined && !inherited?.length) {
      if (shape.label === '') return shape.open + shape.close;
      return shape.style === undefined ? shape.label : this.stylize(shape.label, shape.style);
    }
    if (level > this.depth) {
      if (kind === 'RegExp') return this.stylize(shape.label, 'regexp');
      const title = titleOf(identity, engineName(value));
      return this.stylize(name === null ? title : `[${title}]`, 'special');
    }

    ancestors[count] = value;
    this.lastLevel = level;
    let parts;
    try {
      parts = items === undefined ? [] : items(this, /** @type {Inspected} */ (value), level + 1);
      for (let index = 0; index < keys.length; index++)
        parts.push(this.property(value, keys[index], level + 1, shape.isList));
    } catch (error) {
      if (!(error instanceof RangeError && error.message === 'Maximum call stack size exceeded')) throw error;
      this.indent = indent;
      const title = titleOf(identity, engineName(value));
      return this.stylize(
        `[${title}: Inspection interrupted prematurely. Maximum call stack size exceeded.]`,
        'special',
      );
    } finally {
      ancestors.length = count;
    }
    if (inherited !== undefined) parts.push(...inherited);
    if (options.sorted) {
      const unsorted = parts.splice(shape.isList ? parts.length - keys.length : 0);
      parts = parts.concat(unsorted.sort(options.sorted === true ? undefined : options.sorted));
    }
    const reference = this.references?.get(value);
    if (reference !== undefined) {
      const mark = this.stylize(`<ref *${reference}>`, 'special');
      if (options.compact === true) shape.open = `${mark} ${shape.open}`;
      else shape.label = shape.label === '' ? mark : `${mark} ${shape.label}`;
    }
    const text = arrange(this, parts, shape, level, shape.isList ? value : undefined);
    this.printed[indent] = (this.printed[indent] ?? 0) + text.length;
    if (this.printed[indent] > MAX_OUTPUT) this.depth = -1;
    return text;
  }
}

module.exports = { CUSTOM, Printer };
