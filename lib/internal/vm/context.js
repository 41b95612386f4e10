// A context is a realm with built-ins of its own, and usually an object that holds its global variables.

const { protectRealm } = require('internal/bootstrap/loaders');
const { invalidArgType } = require('internal/errors');
const { completeRealm } = require('internal/language/index');
const { defineLazy } = require('internal/lazy');
const { getFlag } = require('internal/process/start');
const { captureStackTrace } = require('internal/stack_trace');
const { validateBoolean, validateObject, validateOneOf, validateString } = require('internal/validators');
const { importTag } = require('internal/vm/dynamic_import');
const { Interceptor } = require('internal/vm/interceptor');

const compiler = internalBinding('compiler');
const { collectGarbage } = internalBinding('engine');

const DONT_CONTEXTIFY = Symbol('vm_context_no_contextify');

/**
 * @typedef {object} Context
 * @property {unknown} realm names it to the compiler
 * @property {Realm} global the `this` of its scripts
 * @property {InstanceType<typeof Interceptor> | undefined} interceptor
 * @property {boolean} hasOwnJobs
 * @property {WeakMap<object, unknown>} compiled by `Script`, because code belongs to the realm that it was compiled for
 */

/** By the contextified object. @type {WeakMap<object, Context>} */
const contexts = new WeakMap();

let hasMadeContext = false;

/** @param {unknown} value */
const findContext = (value) => contexts.get(/** @type {object} */ (value));

/** @param {object} target @param {PropertyKey} key @param {unknown} value */
const defineHidden = (target, key, value) =>
  Object.defineProperty(target, key, { value, writable: true, configurable: true, enumerable: false });

/** @param {Realm} global */
function forbidCodeFromStrings(global) {
  const { EvalError: RealmEvalError } = global;
  const refuse = () => {
    throw new RealmEvalError('Code generation from strings disallowed for this context');
  };
  const samples = '[function () {}, async function () {}, function* () {}, async function* () {}]';
  for (const sample of compiler.evaluate(compiler.compile(samples, { filename: '' }, global.Object), global.Object)) {
    const prototype = Object.getPrototypeOf(sample);
    const maker = new Proxy(prototype.constructor, { apply: refuse, construct: refuse });
    Object.defineProperty(prototype, 'constructor', { value: maker });
    // The other three inherit from `Function`, which would be a way back to it.
    if (prototype === global.Function.prototype) global.Function = maker;
    else Object.setPrototypeOf(maker, global.Function);
  }
  global.eval = new Proxy(global.eval, { apply: refuse });
}

/** @param {boolean} mayCompileWasm */
function createRealm(mayCompileWasm) {
  const global = compiler.newRealm();
  protectRealm(global);
  delete global[Symbol.toStringTag];
  delete global.InternalError;
  defineHidden(global.Error, 'captureStackTrace', captureStackTrace);
  global.Error.stackTraceLimit = 10;
  completeRealm(global);
  if (getFlag('durable')) require('internal/embed/weak_targets').holdWeakTargets(global);
  // As in Node, where a context's own console speaks only to a debugger.
  const silentConsole = () => Object.fromEntries(Object.keys(require('console')).map((name) => [name, () => {}]));
  defineLazy(global, 'console', silentConsole, false);
  defineLazy(global, 'WebAssembly', () => require('internal/vm/webassembly').namespaceFor(mayCompileWasm), false);
  if (require('internal/v8/flags').exposed.gc || getFlag('expose-gc'))
    defineHidden(global, 'gc', () => collectGarbage());
  return global;
}

/** @param {unknown} object */
function isContext(object) {
  validateObject(object, 'object', { allowArray: true });
  return findContext(object) !== undefined;
}

/** @param {unknown} [object] @param {Fields} [options] */
function createContext(object = {}, options = {}) {
  if (object !== DONT_CONTEXTIFY && isContext(object)) return object;
  validateObject(options, 'options');
  const { name = '', origin = '', codeGeneration = {}, microtaskMode } = options;
  validateString(name, 'options.name');
  validateString(origin, 'options.origin');
  validateObject(codeGeneration, 'options.codeGeneration');
  const { strings = true, wasm = true } = codeGeneration;
  validateBoolean(strings, 'options.codeGeneration.strings');
  validateBoolean(wasm, 'options.codeGeneration.wasm');
  validateOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  importTag(options.importModuleDynamically);

  const global = createRealm(wasm);
  hasMadeContext = true;
  const realm = global.Object;
  if (!strings) forbidCodeFromStrings(global);
  const interceptor = object === DONT_CONTEXTIFY ? undefined : new Interceptor(/** @type {Fields} */ (object), global);
  const handle = interceptor ? object : global;
  contexts.set(handle, {
    realm,
    global: interceptor?.global ?? global,
    interceptor,
    hasOwnJobs: microtaskMode !== undefined,
    compiled: new WeakMap(),
  });
  return handle;
}

/** @param {unknown} object */
function contextOf(object) {
  if (!isContext(object)) throw invalidArgType('contextifiedObject', 'vm.Context', object);
  return /** @type {Context} */ (findContext(object));
}

module.exports = {
  DONT_CONTEXTIFY,
  contextOf,
  createContext,
  findContext,
  hasContexts: () => hasMadeContext,
  isContext,
};
