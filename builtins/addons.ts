/**
 * Native addons run in the host. Data crosses to them by copy, like any host function's. Their functions, instances
 * and externals stay in the host, and cross as tokens: functions that do nothing, which a table keeps for as long as
 * the guest has them. `lib/internal/process/addons.js` is the other end.
 */

import { t } from '../runtime/core/codecs.ts';
import { asHalt, codedError, isThenable, thrownByHost } from '../runtime/core/errors.ts';
import { FunctionTable } from '../runtime/core/function-table.ts';
import type { Resource } from '../runtime/core/resources.ts';
import { followNativeWork, isExternal, type NativeWork, openAddon } from '../runtime/platform/machine.ts';
import { type AnyFunction, MAX_DEPTH, setOwn } from '../runtime/values/objects.ts';
import { tooDeep } from '../runtime/values/refusals.ts';
import { type Env, op } from './env.ts';

const COPIED_KINDS = /^\[object (Array|Date|RegExp|Map|Set|Error|(Shared)?ArrayBuffer)\]$/;
/** Keeps the numbers of tokens apart from those of the embedder's functions. `lib/internal/embed/functions.js` knows it. */
const FIRST_TOKEN = 2 ** 30;
const FUNCTION_OWN_KEYS = ['arguments', 'caller'];

const isObject = (value: unknown): value is object => Object(value) === value;
const isPlain = (value: object): boolean => [Object.prototype, null].includes(Object.getPrototypeOf(value));

/** An object with methods or accessors may have native state, which a copy would lose. */
function staysInHost(value: object): boolean {
  if (typeof value === 'function' || isExternal(value)) return true;
  if (!isPlain(value)) return !ArrayBuffer.isView(value) && !COPIED_KINDS.test(Object.prototype.toString.call(value));
  const fields = Object.values(Object.getOwnPropertyDescriptors(value));
  return fields.some((field) => !('value' in field) || typeof field.value === 'function');
}

/** A copy of the arrays and plain objects in `value`, with each object that `swap` has an answer for replaced. */
function swapIn(value: unknown, swap: (object: object) => unknown, seen = new Map<object, object>(), depth = 0): any {
  if (!isObject(value)) return value;
  const known = seen.get(value) ?? swap(value);
  if (known !== undefined || !(Array.isArray(value) || isPlain(value))) return known ?? value;
  if (depth > MAX_DEPTH) throw tooDeep();
  const copy = Array.isArray(value) ? [] : {};
  seen.set(value, copy);
  for (const [key, field] of Object.entries(value)) setOwn(copy, key, swapIn(field, swap, seen, depth + 1));
  return copy;
}

/** One guest's link to the addons it has loaded. As a resource it also rules out a snapshot. */
class Addons implements Resource {
  readonly endsWithHostLoop = true;
  readonly #env: Env;
  readonly #work: NativeWork;
  /** Host object to token, and callback to the guest's function. */
  readonly #forGuest = new WeakMap<object, AnyFunction>();
  /** The reverse. */
  readonly #forHost = new WeakMap<object, any>();
  /** Results that were promises, by number, until the guest takes them. */
  readonly #promised = new Map<number, { settled: Promise<void>; take?: () => unknown }>();
  #lastPromise = 0;
  #depth = 0;

  constructor(env: Env) {
    const id = env.resources.add(this);
    this.#env = env;
    this.#work = followNativeWork((isPending) => env.resources.keepAlive(id, isPending));
  }

  close(): void {
    this.#work.close();
  }

  #pair(hostSide: object, guestSide: AnyFunction): void {
    this.#forGuest.set(hostSide, guestSide);
    this.#forHost.set(guestSide, hostSide);
  }

  tokenFor(object: object): AnyFunction {
    if (!this.#forGuest.has(object)) this.#pair(object, () => {});
    return this.#forGuest.get(object) as AnyFunction;
  }

  #toGuest(value: unknown): unknown {
    return swapIn(value, (object) =>
      this.#forGuest.has(object) || staysInHost(object) ? this.tokenFor(object) : undefined,
    );
  }

  #fromGuest(value: unknown): any {
    return swapIn(value, (object) => {
      if (typeof object !== 'function') return undefined;
      if (!this.#forHost.has(object)) this.#pair(this.#callbackFor(object), object as AnyFunction);
      return this.#forHost.get(object);
    });
  }

  #callbackFor(guestFunction: object): AnyFunction {
    const callBack = (receiver: unknown, args: unknown[]) => {
      const env = this.#env;
      const call = this.#toGuest([receiver === globalThis ? undefined : receiver, args]);
      const send = () => env.send(['callback', guestFunction, call, this.#depth > 0], 'callback', 'value');
      const [succeeded, value] = (this.#work.run(false, () => env.runTurn(send)) ?? [true]) as [boolean, unknown];
      if (!succeeded) throw value;
      return this.#fromGuest(value);
    };
    return function (this: unknown, ...args) {
      return callBack(this, args);
    };
  }

  /** Returns the result, and the arguments that are bytes, which the addon may have written to; or a promise's number. */
  call(sent: unknown, isNew: boolean): unknown {
    const [callee, receiver, args] = this.#fromGuest(sent) as [AnyFunction, unknown, unknown[]];
    this.#depth++;
    try {
      const result = this.#work.run(true, () =>
        isNew ? Reflect.construct(callee, args) : Reflect.apply(callee, receiver, args),
      );
      const bytes = args.map((value) =>
        ArrayBuffer.isView(value) || value instanceof ArrayBuffer ? value : undefined,
      );
      const outcome = (value: unknown) => [isNew ? this.tokenFor(value as object) : this.#toGuest(value), bytes];
      const isPromise = !this.#forGuest.has(result as object) && isThenable(result);
      return isPromise ? this.#promise(result.then(outcome)) : outcome(result);
    } catch (error) {
      throw asHalt(error) ?? thrownByHost(error);
    } finally {
      this.#depth--;
    }
  }

  #promise(outcome: PromiseLike<unknown>): number {
    const entry: { settled: Promise<void>; take?: () => unknown } = {
      settled: Promise.resolve(outcome).then(
        (value) => {
          entry.take = () => value;
        },
        (error) => {
          entry.take = () => {
            throw thrownByHost(error);
          };
        },
      ),
    };
    this.#promised.set(++this.#lastPromise, entry);
    return this.#lastPromise;
  }

  async wait(promise: number): Promise<void> {
    await this.#promised.get(promise)?.settled;
  }

  take(promise: number): unknown {
    const entry = this.#promised.get(promise);
    this.#promised.delete(promise);
    return entry?.take?.();
  }

  /** An object whose properties are those of a guest's proxy, which `ask` reads. */
  lendProxy(ask: unknown): AnyFunction {
    const answer = this.#fromGuest(ask) as (trap: string, key?: string) => never;
    const has = (_: object, key: string | symbol) => typeof key === 'string' && answer('has', key);
    const get = (_: object, key: string | symbol) => (typeof key === 'string' ? answer('get', key) : undefined);
    const getOwnPropertyDescriptor = (target: object, key: string | symbol) =>
      has(target, key) ? { get: () => get(target, key), enumerable: true, configurable: true } : undefined;
    return this.tokenFor(new Proxy({}, { has, get, getOwnPropertyDescriptor, ownKeys: () => answer('ownKeys') }));
  }

  /** A promise that follows a guest's from its first `then`, so that a rejection that the addon ignores stays unhandled. */
  lendPromise(subscribe: unknown): AnyFunction {
    let followed: Promise<unknown> | undefined;
    const then = (...handlers: []) => {
      followed ??= new Promise(this.#fromGuest(subscribe));
      return followed.then(...handlers);
    };
    return this.tokenFor(Object.assign(new Promise(() => {}), { then }));
  }

  /** What the guest needs to make its own likeness of a host object. */
  describe(token: object): unknown {
    const object = this.#forHost.get(token);
    const isFunction = typeof object === 'function';
    const prototype = Object.getPrototypeOf(object);
    const isOrdinary = prototype === Function.prototype || isPlain(object);
    const fields = Object.entries(Object.getOwnPropertyDescriptors(object))
      .filter(([key]) => !(isFunction && FUNCTION_OWN_KEYS.includes(key)))
      .map(([key, field]) => {
        if (isFunction && key === 'prototype' && isObject(field.value)) this.tokenFor(field.value);
        return [key, Object.entries(field)];
      });
    return { isFunction, prototype: isOrdinary ? undefined : this.tokenFor(prototype), fields: this.#toGuest(fields) };
  }

  load(path: string, flags: number | undefined): unknown {
    const hostPath = this.#env.fs.hostPathOf(path);
    try {
      return this.#toGuest(openAddon(hostPath, flags));
    } catch (error) {
      const { code = 'ERR_DLOPEN_FAILED', message } = error as NodeJS.ErrnoException;
      throw codedError(Error, code, String(message).replaceAll(hostPath, path));
    }
  }
}

const createAddons = (env: Env): Addons => new Addons(env);

/** A guest's function only stands for itself here: `Addons` makes the callback that runs it. */
const createFunctions = (env: Env): FunctionTable =>
  new FunctionTable(
    { makeStub: () => () => {}, release: (id, count) => env.loop.post(['message', ['release', id, count], 0]) },
    FIRST_TOKEN,
  );

/** The functions of the `value` wire, which stay on the guest's thread. */
export const addonFunctions = (env: Env): FunctionTable => env.state(createFunctions);

const linkOf = (env: Env): Addons => env.state(createAddons);
const anyAddon = (): string => 'an addon';

export const addons = {
  load: op
    .acts([t.path, t.optional(t.int32)], t.value, (env, path, flags) => linkOf(env).load(path, flags))
    .needs('Addon', (path) => path),
  call: op
    .acts([t.value, t.boolean], t.value, (env, sent, isNew) => linkOf(env).call(sent, isNew))
    .needs('Addon', anyAddon),
  wait: op.acts([t.uint32], t.void, undefined, (env, promise) => linkOf(env).wait(promise)).needs('Addon', anyAddon),
  take: op.acts([t.uint32], t.value, (env, promise) => linkOf(env).take(promise)).needs('Addon', anyAddon),
  describe: op.acts([t.value], t.value, (env, token) => linkOf(env).describe(token as object)).needs('Addon', anyAddon),
  lendProxy: op.acts([t.value], t.value, (env, ask) => linkOf(env).lendProxy(ask)).needs('Addon', anyAddon),
  lendPromise: op.acts([t.value], t.value, (env, then) => linkOf(env).lendPromise(then)).needs('Addon', anyAddon),
  release: op.guest([t.int32, t.uint32], t.void, (env, id, count) => addonFunctions(env).release(id, count)),
};
