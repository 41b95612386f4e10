import type { Codec, GuestType, HostType } from './codecs.ts';

type Codecs = readonly Codec[];
type HostArguments<A extends Codecs> = { -readonly [K in keyof A]: HostType<A[K]> };
type GuestArguments<A extends Codecs> = A extends readonly [...infer Head extends Codecs, infer Last]
  ? undefined extends GuestType<Last>
    ? Partial<{ -readonly [K in keyof A]: GuestType<A[K]> }>
    : [...{ -readonly [K in keyof Head]: GuestType<Head[K]> }, GuestType<Last>]
  : [];

/**
 * What an op has to do with the world outside its guest.
 * - `pure`: nothing. Its answer follows from its arguments and the guest's earlier ops.
 * - `guest`: nothing either, but it reads or writes the guest's own heap or loop.
 * - `reads`: its answer can come from the world, such as a clock, entropy or a file.
 * - `acts`: it can change the world as well, or hold a part of it open.
 */
export type Effect = 'pure' | 'guest' | 'reads' | 'acts';

type Handler<Env, A extends Codecs, T> = (env: Env, ...args: HostArguments<A>) => T;

/** A grant that is all or nothing. Files and addresses are granted one by one, by policies that the op cannot go round. */
export type Grant = 'Addon' | 'ChildProcess' | 'Inspector' | 'Signal' | 'System' | 'WorkerThreads';

/** One host function that `lib` can call, at once or as a request that completes on a later turn of the loop. */
export interface Op<Env, A extends Codecs = Codecs, R extends Codec = Codec> {
  /** `binding.key`, from the registry. */
  name: string;
  readonly effect: Effect;
  readonly args: A;
  readonly result: R;
  readonly grant: Grant | undefined;
  /** The places of the arguments whose bytes it writes to. */
  readonly filled: readonly number[];
  readonly run: ((env: Env, ...args: unknown[]) => unknown) | undefined;
  readonly start: ((env: Env, ...args: unknown[]) => Promise<unknown> | undefined) | undefined;
}

/** A binding as `lib` sees it. */
export type GuestBinding<B> = {
  [K in keyof B]: B[K] extends Op<never, infer A, infer R> ? (...args: GuestArguments<A>) => GuestType<R> : never;
};

/** `requireGrant` throws unless the guest has the grant. */
export function opsFor<Env>(requireGrant: (env: Env, grant: Grant, resource: string) => void) {
  class Declared<A extends Codecs, R extends Codec> implements Op<Env, A, R> {
    name = '';
    readonly effect: Effect;
    readonly args: A;
    readonly result: R;
    grant: Grant | undefined;
    filled: readonly number[] = [];
    run: Op<Env>['run'];
    start: Op<Env>['start'];

    constructor(effect: Effect, args: A, result: R, run: unknown, start: unknown) {
      this.effect = effect;
      this.args = args;
      this.result = result;
      this.run = run as Op<Env>['run'];
      this.start = start as Op<Env>['start'];
    }

    /** No form of the op begins without `grant`. `resource` is what a refusal says was asked for. */
    needs(grant: Grant, resource: (...args: HostArguments<A>) => string): this {
      const guarded =
        <T>(handler: (env: Env, ...args: unknown[]) => T) =>
        (env: Env, ...args: unknown[]) => {
          requireGrant(env, grant, resource(...(args as HostArguments<A>)));
          return handler(env, ...args);
        };
      this.grant = grant;
      this.run &&= guarded(this.run);
      this.start &&= guarded(this.start);
      return this;
    }

    fills(...places: number[]): this {
      this.filled = places;
      return this;
    }
  }

  /**
   * `run` serves the synchronous, callback and promise forms alike. Where it could block for long, `start` may take
   * over the asynchronous forms by returning a promise. With no `run`, the op has no synchronous form.
   */
  const declare =
    (effect: Effect) =>
    <const A extends Codecs, R extends Codec>(
      args: A,
      result: R,
      run: Handler<Env, A, HostType<R>> | undefined,
      start?: Handler<Env, A, Promise<HostType<R>> | undefined>,
    ) =>
      new Declared(effect, args, result, run, start);

  return { pure: declare('pure'), guest: declare('guest'), reads: declare('reads'), acts: declare('acts') };
}
