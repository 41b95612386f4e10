// What an object is called when it is printed.

const { classOf } = require('internal/class_of');

/** @typedef {InstanceType<typeof import('./printer').Printer>} Printer */

/** The language's own classes, whose prototypes hold nothing that a reader wants to see. */
const BUILT_IN_NAME =
  /^(Object|Function|Array|Number|Boolean|String|Symbol|Date|Promise|RegExp|(Aggregate|Eval|Range|Reference|Syntax|Type|URI)?Error|(Shared)?ArrayBuffer|(Big)?(Ui|I)nt\d+(Clamped)?Array|Float\d+Array|DataView|(Weak)?(Map|Set)|BigInt|WeakRef|FinalizationRegistry|Iterator|Proxy)$/;

/** @param {unknown} name */
const isBuiltInName = (name) => typeof name === 'string' && BUILT_IN_NAME.test(name);

/** @param {unknown} value @param {Function} Class */
function isInstance(value, Class) {
  try {
    return value instanceof Class;
  } catch {
    return false;
  }
}

/** @param {object} value */
function engineName(value) {
  const kind = classOf(value);
  if (kind === 'NativeFunction' || kind === 'BoundFunction') return 'Function';
  return kind === 'Global' || kind === 'Arguments' ? 'Object' : kind;
}

/**
 * The name of the nearest class that the value is an instance of, or null if it has no prototype.
 * @param {Printer} printer
 * @param {object} value
 * @param {number} level
 * @returns {string | null}
 */
function classNameOf(printer, value, level) {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype && !Object.hasOwn(value, 'constructor')) return 'Object';
  for (let holder = value; holder !== null; holder = Object.getPrototypeOf(holder)) {
    const Class = Object.getOwnPropertyDescriptor(holder, 'constructor')?.value;
    if (typeof Class === 'function' && Class.name !== '' && isInstance(value, Class)) return String(Class.name);
  }
  if (prototype === null) return null;
  if (level > printer.depth) return `${engineName(value)} <Complex prototype>`;
  const inherited = classNameOf(printer, prototype, level + 1);
  return `${engineName(value)} <${inherited ?? printer.fork({ customInspect: false, depth: -1 }).print(prototype, 0)}>`;
}

/** `Symbol.toStringTag`, unless it says nothing new. @param {Printer} printer @param {Fields} value @param {string | null} name */
function tagOf(printer, value, name) {
  let tag;
  try {
    tag = value[Symbol.toStringTag];
  } catch {
    return '';
  }
  if (typeof tag !== 'string' || tag === name) return '';
  const own = Object.getOwnPropertyDescriptor(value, Symbol.toStringTag);
  return own !== undefined && (own.enumerable || printer.options.showHidden) ? '' : tag;
}

/**
 * Such as `Foo(2) [tag]` or `[Map(2): null prototype]`.
 * @param {{ name: string | null, tag: string }} identity
 * @param {string} kind
 * @param {string} [size]
 */
function titleOf({ name, tag }, kind, size = '') {
  const title = name === null ? `[${kind}${size}: null prototype]` : name + size;
  if (tag === '' || (name === null ? tag === kind : isPartOf(name, tag))) return title;
  return `${title} [${tag}]`;
}

/** Whether `word` is one of the capitalised words of `name`. @param {string} name @param {string} word */
function isPartOf(name, word) {
  const start = name.indexOf(word);
  const next = name.charAt(start + word.length);
  return start !== -1 && (next === '' || next !== next.toLowerCase());
}

module.exports = { classNameOf, engineName, isBuiltInName, isInstance, tagOf, titleOf };
