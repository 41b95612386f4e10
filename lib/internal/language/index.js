// What Node's language has and this engine's lacks. The image holds only the stubs; the rest loads on first use.

const { replaceDate } = require('internal/language/date');
const { defineMembers } = require('internal/language/members');
const { defineLazy } = require('internal/lazy');

const compiler = internalBinding('compiler');

const lookUpGetter = Reflect.get(Object.prototype, '__lookupGetter__');
const dispose = Symbol('Symbol.dispose');
const asyncDispose = Symbol('Symbol.asyncDispose');

/** @type {Record<string, string[]>} */
const LAZY_BUILT_INS = {
  'internal/intl/index': ['Intl'],
  'internal/language/atomics': ['Atomics'],
  'internal/language/disposal': ['AsyncDisposableStack', 'DisposableStack', 'SuppressedError'],
};

/** @param {object} prototype @param {string} type @param {string[]} names */
function defineLocaleMethods(prototype, type, names) {
  for (const name of names) {
    /** @type {Function | undefined} */
    let method;
    defineMembers(prototype, {
      [name](/** @type {unknown} */ a, /** @type {unknown} */ b, /** @type {unknown} */ c) {
        method ??= /** @type {Function} */ (require('internal/intl/methods').methods[type][name]);
        return method(this, a, b, c);
      },
    });
    Object.defineProperty(/** @type {Fields} */ (prototype)[name], 'length', {
      value: name === 'localeCompare' ? 1 : 0,
    });
  }
}

/** An array that contains itself joins as an empty element, where the engine would overflow its stack.
 * @param {unknown[]} prototype */
function guardJoin(prototype) {
  const join = Function.prototype.call.bind(prototype.join);
  /** The outermost array has a variable to itself, as nearly every join is of that alone. @type {unknown} */
  let outermost;
  const inner = new Set();
  defineMembers(prototype, {
    /** @param {unknown} separator */
    join(separator) {
      if (outermost === undefined) {
        outermost = this;
        try {
          return join(this, separator);
        } finally {
          outermost = undefined;
        }
      }
      if (outermost === this || inner.has(this)) return '';
      inner.add(this);
      try {
        return join(this, separator);
      } finally {
        inner.delete(this);
      }
    },
  });
}

/** @param {Realm} global */
function completeRealm(global) {
  // No global leads to the prototypes of async iterators.
  const sample = compiler.compile('(async function* () {})', { filename: '' }, global.Object);
  const asyncGenerator = compiler.evaluate(sample, global.Object);
  Object.defineProperties(global.Symbol, { dispose: { value: dispose }, asyncDispose: { value: asyncDispose } });
  defineMembers(global.Iterator.prototype, {
    /** @this {{ return?(): unknown }} */
    [dispose]() {
      this.return?.();
    },
  });
  defineMembers(Object.getPrototypeOf(Object.getPrototypeOf(asyncGenerator.prototype)), {
    /** @this {{ return?(): unknown }} */
    async [asyncDispose]() {
      await this.return?.();
    },
  });

  for (const [id, names] of Object.entries(LAZY_BUILT_INS)) {
    for (const name of names) defineLazy(global, name, () => require(id)[name], false);
  }
  defineMembers(global.Array, {
    /** @param {never} items */
    fromAsync(items, map = undefined, thisArg = undefined) {
      return require('internal/language/from_async').fromAsync(this, items, map, thisArg);
    },
  });

  const realm = { parse: global.JSON.parse, concat: global.String.prototype.concat, Refusal: global.SyntaxError };
  defineMembers(global.JSON, {
    rawJSON: (/** @type {unknown} */ text) => require('internal/language/json').rawJSON(text, realm),
    isRawJSON: (/** @type {unknown} */ value) => require('internal/language/json').rawText(value) !== undefined,
  });

  defineLocaleMethods(global.String.prototype, 'String', ['localeCompare', 'toLocaleLowerCase', 'toLocaleUpperCase']);
  defineLocaleMethods(global.Date.prototype, 'Date', ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString']);
  for (const type of /** @type {const} */ (['Number', 'BigInt', 'Array']))
    defineLocaleMethods(global[type].prototype, type, ['toLocaleString']);
  defineLocaleMethods(Object.getPrototypeOf(global.Uint8Array.prototype), 'TypedArray', ['toLocaleString']);
  guardJoin(global.Array.prototype);
  replaceDate(global);
}

completeRealm(globalThis);
/** @type {Record<string, Function> | undefined} */
let engineCalls;
/** @param {string} name @param {unknown} a @param {unknown} b @param {unknown} c */
function answerEngine(name, a, b, c) {
  engineCalls ??= require('internal/language/engine_calls').calls;
  return engineCalls[name](a, b, c);
}
internalBinding('engine').setHook('language', answerEngine);

/** @param {object} global @param {string} name */
function settleGlobal(global, name) {
  if (!Object.values(LAZY_BUILT_INS).some((names) => names.includes(name))) return;
  const getter = lookUpGetter.call(global, name);
  // A getter of the program's own is not native, and is left alone.
  if (getter && Function.prototype.toString.call(getter).endsWith('{ [native code] }')) getter.call(global);
}

module.exports = { completeRealm, settleGlobal };
