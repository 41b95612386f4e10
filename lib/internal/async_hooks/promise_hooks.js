// `v8.promiseHooks`, on which `async_hooks` follows promises too. The engine reports nothing while no hook is set.

const { Role, followPromises, inCurrentFrame } = require('internal/async_hooks/frames');
const { classOf } = require('internal/class_of');
const { invalidArgType } = require('internal/errors');
const { invoke } = require('internal/loop/callbacks');
const context = require('internal/loop/context');

const { setHook } = internalBinding('engine');

/** @typedef {'init' | 'before' | 'after' | 'settled'} HookName */
/** @typedef {Partial<Record<HookName, Function>>} Hooks */
/** @type {HookName[]} */
const HOOK_NAMES = ['init', 'before', 'after', 'settled'];
/** As `tools/engine/edits.ts` numbers them. `deriving` comes just before `then` creates its result. */
const PromiseEvent = { created: 0, settled: 1, deriving: 2 };

/** Replaced, never changed, so that a hook may stop itself. @type {Hooks[]} */
let active = [];
/** The promise that the next one to be created derives from. @type {object | undefined} */
let parent;
/** The promise whose handlers the engine is about to offer. @type {object | undefined} */
let derived;

/** @param {HookName} name @param {...unknown} args */
function notify(name, ...args) {
  for (const hooks of active) if (hooks[name] !== undefined) invoke(hooks[name], undefined, args, context.current);
}

/** @param {number} event @param {object} promise */
function onEvent(event, promise) {
  if (event === PromiseEvent.deriving) parent = promise;
  else if (event === PromiseEvent.settled) notify('settled', promise);
  else {
    const source = parent;
    parent = undefined;
    notify('init', promise, source);
    if (source !== undefined) derived = promise;
  }
}

const pass = (/** @type {unknown} */ value) => value;
const rethrow = (/** @type {unknown} */ reason) => {
  throw reason;
};

/** @param {unknown} handler @param {number} role @param {object} promise */
function observed(handler, role, promise) {
  if (role === Role.adopt) return inCurrentFrame(handler, role);
  if (derived === undefined) {
    // `await` makes no promise of its own, but hooks need one to know its continuation by.
    parent = promise;
    new Promise(pass);
  }
  const owner = derived;
  if (role === Role.reject) derived = undefined;
  const callee = typeof handler === 'function' ? handler : role === Role.fulfil ? pass : rethrow;
  return inCurrentFrame((/** @type {unknown} */ value) => {
    notify('before', owner);
    try {
      return callee(value);
    } finally {
      notify('after', owner);
    }
  }, role);
}

/** @param {Hooks[]} hooks */
function activate(hooks) {
  active = hooks;
  setHook('promiseEvent', hooks.length > 0 ? onEvent : undefined);
  followPromises(hooks.length > 0 ? observed : inCurrentFrame);
}

/** @param {Hooks} [given] @returns {() => void} stops the hooks */
function createHook(given = {}) {
  /** @type {Hooks} */
  const hooks = {};
  for (const name of HOOK_NAMES) {
    const hook = given[name];
    // An asynchronous hook would make promises, and so call itself for ever.
    if (hook !== undefined && (typeof hook !== 'function' || classOf(hook).startsWith('Async')))
      throw invalidArgType(`${name}Hook`, 'function', hook);
    hooks[name] = hook;
  }
  activate([...active, hooks]);
  return () => activate(active.filter((each) => each !== hooks));
}

/** @param {HookName} name @returns {(hook: Function) => () => void} */
const single = (name) => (hook) => createHook({ [name]: hook ?? null });

module.exports = {
  createHook,
  onInit: single('init'),
  onBefore: single('before'),
  onAfter: single('after'),
  onSettled: single('settled'),
};
