import { builtin } from './builtin.ts';

/** What `AsyncLocalStorage` held at some moment. */
export interface AsyncContext {
  runInAsyncScope<This, Args extends unknown[], Result>(
    callback: (this: This, ...args: Args) => Result,
    receiver?: This,
    ...args: Args
  ): Result;
}

let Resource: typeof import('node:async_hooks').AsyncResource | undefined;

export function currentContext(): AsyncContext {
  Resource ??= builtin('async_hooks').AsyncResource;
  return new Resource('minirt');
}
