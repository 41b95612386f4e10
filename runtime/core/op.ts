import type { Codec, GuestType, HostType } from './codecs.ts';

type Codecs = readonly Codec[];
type HostArguments<A extends Codecs> = { -readonly [K in keyof A]: HostType<A[K]> };
type GuestArguments<A extends Codecs> = A extends readonly [...infer Head extends Codecs, infer Last]
  ? undefined extends GuestType<Last>
    ? Partial<{ -readonly [K in keyof A]: GuestType<A[K]> }>
    : [...{ -readonly [K in keyof Head]: GuestType<Head[K]> }, GuestType<Last>]
  : [];

/** One host function that `lib` can call, at once or as a request that completes on a later turn of the loop. */
export interface Op<Env, A extends Codecs = Codecs, R extends Codec = Codec> {
  readonly args: A;
  readonly result: R;
  readonly run: ((env: Env, ...args: any[]) => unknown) | undefined;
  readonly start: ((env: Env, ...args: any[]) => Promise<unknown> | undefined) | undefined;
}

/** A binding as `lib` sees it. */
export type GuestBinding<B> = {
  [K in keyof B]: B[K] extends Op<any, infer A, infer R> ? (...args: GuestArguments<A>) => GuestType<R> : never;
};

export function opsFor<Env>() {
  return {
    /**
     * `run` serves the synchronous, callback and promise forms alike. Where it could block for long, `start` may take
     * over the asynchronous forms by returning a promise.
     */
    op: <const A extends Codecs, R extends Codec>(
      args: A,
      result: R,
      run: (env: Env, ...args: HostArguments<A>) => HostType<R>,
      start?: (env: Env, ...args: HostArguments<A>) => Promise<HostType<R>> | undefined,
    ): Op<Env, A, R> => ({ args, result, run, start }) as Op<Env, A, R>,

    /** An op that has no synchronous form. */
    asyncOp: <const A extends Codecs, R extends Codec>(
      args: A,
      result: R,
      start: (env: Env, ...args: HostArguments<A>) => Promise<HostType<R>>,
    ): Op<Env, A, R> => ({ args, result, run: undefined, start }) as Op<Env, A, R>,
  };
}
