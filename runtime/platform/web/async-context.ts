import type { AsyncContext } from '../node/async-context.ts';

export type { AsyncContext };

const NONE: AsyncContext = {
  runInAsyncScope: (callback, receiver, ...args) => Reflect.apply(callback, receiver, args),
};

/** A browser has no `AsyncLocalStorage`. */
export const currentContext = (): AsyncContext => NONE;
